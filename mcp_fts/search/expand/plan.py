"""The second stage: a query's leaves become terms, with the forms that they have in this index."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import assert_never

import apsw

from mcp_fts.model.search import Match
from mcp_fts.query.signs import ASKED_FOR
from mcp_fts.query.terms import bare
from mcp_fts.query.tree import FieldTest, Fuzzy, Group, Leaf, Node, Or, Phrase, Query, Regex, Wildcard, Word
from mcp_fts.search.expand import german, notations, signs
from mcp_fts.search.expand.lexicon import Lexicon
from mcp_fts.search.expand.patterns import words_for
from mcp_fts.search.expand.terms import Form, Forms, Literal, Sequence, Term, Tier
from mcp_fts.text import dates
from mcp_fts.text.normalise import UNSPACED, clean, normalise
from mcp_fts.text.respell import respellings, without_possessive
from mcp_fts.text.stopwords import stop_words_of
from mcp_fts.text.tokens import tokens

FEW_KEYWORDS = 4  # up to this many, documents with all of them come first
PHRASE_SLOP = 3
HALF_WEIGHT = 0.35  # of each half of a compound, in a query that is ranked by relevance

# A phrase is found across a cut only if it fits the chunks' overlap, so a longer one is matched in pieces.
_LONGEST_PHRASE = 140
_SHORTEST_JOINED = 3  # letters: "no table" is not notable
_LABEL_WORDS = 5  # more may stand between two sentences of a phrase: a transcript has time and speaker there
_INNER_STOP = re.compile(r"[.!?…](?<=[^\W\d]{2}.) +[A-ZÄÖÜ]")
_DIGIT = re.compile(r"\d")
_NUMBER_PAIR = re.compile(r"(?:0|\+?\d{3})\d+ \d+")
_GROUP = re.compile(r"\d+|[A-Z]{1,4}")
_IDENTIFIER = re.compile(r"[^\W\d]\w(?:_|\.|::)[^\W\d]")
_UNSPACED_SENTENCE = re.compile(f"[{UNSPACED}]{{5,}}")


@dataclass(frozen=True)
class Plan:
    root: Group  # the query as it is evaluated: without its stop words
    terms: dict[Leaf, Term]
    ranking: list[Term]  # those that count in the score, in the query's order
    keywords: list[Term]  # the bare words, of which `match` says how many must be there
    ignored: list[str]  # the stop words
    by_relevance: bool  # a document with all keywords has no precedence
    prose: bool  # it is scored as a sentence, and not as a few chosen keywords


def expand(expander: "Expander", query: Query, match: Match, *, broaden: bool = True) -> Plan:
    """Return the plan. `broaden` adds broader words, which suit a ranking but not a list that is added up."""
    words = [word for leaf in _keywords(query.root) for word in tokens(normalise(leaf.text))]
    stop_words = frozenset() if match == "all" else stop_words_of(words)
    ignored = [leaf for leaf in _keywords(query.root) if _is_stop_word(leaf, stop_words)]
    root = expander.group(_without(query.root, set(ignored)), ranks=True)
    keywords = list(dict.fromkeys(expander.terms[leaf] for leaf in _keywords(root)))
    expander.join_groups(list(_keywords(root)))
    expander.join_months(list(_keywords(root)))
    if broaden:
        expander.add_broader_words()
        expander.join_names(list(_keywords(root)))
    # A whole question is no list of keywords, however few it has beside its stop words.
    length = len(keywords) + (len(ignored) if query.prose else 0)
    by_relevance = match == "any" or (match == "auto" and length > FEW_KEYWORDS)
    ranking = [term for term in dict.fromkeys(expander.terms.values()) if term.weight]
    absent = [term for term in keywords if not term.forms and match == "auto"]
    ranking += expander.halves(keywords if by_relevance or query.prose else absent, stand_in=match == "auto")
    expander.name_collections(keywords)
    dropped = [leaf.text for leaf in ignored if leaf not in expander.terms]
    return Plan(
        root, dict(expander.terms), ranking, keywords, dropped, by_relevance, by_relevance or query.prose
    )


class Expander:
    """Rewrites a tree for evaluation, and collects a term for each of its leaves."""

    def __init__(self, connection: apsw.Connection, lexicon: Lexicon, exact: bool) -> None:
        self._connection = connection
        self._lexicon = lexicon
        self._exact = exact
        self.terms: dict[Leaf, Term] = {}

    def group(self, group: Group, *, ranks: bool) -> Group:
        return Group(
            tuple(self._node(node, ranks) for node in group.required),
            tuple(self._node(node, ranks) for keyword in group.keywords for node in self._keyword(keyword)),
            tuple(self._node(node, False) for node in group.excluded),
            tuple(self._node(node, ranks) for node in group.preferred),
        )

    def halves(self, terms: list[Term], *, stand_in: bool) -> list[Term]:
        """Terms for the parts of the compounds among these. They rank, and may stand in for an absent one."""
        made: dict[str, Term] = {}
        for term in () if self._exact else terms:
            halves = [half for word in _single(term.text) for half in self._lexicon.halves(word)]
            for half in halves:
                forms = self._lexicon.forms(half, Tier.PART)
                made.setdefault(half, Term(half, None, forms, weight=HALF_WEIGHT, implied=True))
            if stand_in and not term.forms and term.field is None and not term.shape:
                term.halves = tuple(made[half] for half in halves)
        return list(made.values())

    def join_groups(self, keywords: list[Leaf]) -> None:
        """221 884 7301 may be three numbers or one. Where a text has the one, it has each of the three."""
        for is_group, run in groupby(
            keywords, lambda it: isinstance(it, Word) and bool(_GROUP.fullmatch(it.text))
        ):
            if is_group and not self._exact and len(groups := list(run)) > 1:
                whole = tuple(notations.of_number(self._lexicon, " ".join(it.text for it in groups)))
                for group in groups:
                    self.terms[group].sequences += whole

    def join_months(self, keywords: list[Leaf]) -> None:
        """Let a text with a day of March 2023, in any notation, have both of the keywords March and 2023."""
        for name, year in () if self._exact else pairwise(keywords):
            if dates.whole_month(month := f"{name.text} {year.text}"):
                for term in (self.terms[name], self.terms[year]):
                    term.sequences += _possible(notations.of_month(self._lexicon, month))
                    term.periods = notations.periods(month)

    def add_broader_words(self) -> None:
        """Let Miller's find Miller, and FY2019 find 2019. A quotation or an exclusion means only itself."""
        for leaf, term in () if self._exact else self.terms.items():
            if not isinstance(leaf, Word) or not term.weight or term.shape:
                continue
            year = notations.year_of(term.text)
            broader, tier = (year, Tier.STEM) if year else (without_possessive(term.text), Tier.LEMMA)
            if broader != term.text:
                other = self._spelled_out(replace(leaf, text=broader), 0)
                forms = {word: it._replace(tier=max(it.tier, tier)) for word, it in other.forms.items()}
                term.forms = forms | term.forms
                term.sequences += tuple(replace(it, tier=max(it.tier, tier)) for it in other.sequences)

    def join_names(self, keywords: list[Leaf]) -> None:
        """Let a file that is called `NORTHSTAR_2021` have both of the keywords North and Star."""
        words = [(it, _single(without_possessive(it.text))) for it in keywords if isinstance(it, Word)]
        pairs = {
            left[0] + right[0]: (first, second)
            for (first, left), (second, right) in pairwise(words)
            if left and right and min(len(left[0]), len(right[0])) >= _SHORTEST_JOINED
        }
        for joined, form in self._lexicon.in_names(() if self._exact else filter(str.isalpha, pairs)).items():
            for leaf in pairs[joined]:
                self.terms[leaf].forms.setdefault(joined, form._replace(tier=Tier.PART))

    def name_collections(self, keywords: list[Term]) -> None:
        """Beside other keywords, one that names a collection need not be in the text."""
        if self._exact or len(keywords) < 2:
            return
        named = {
            term: self._lexicon.collections(term.text) for term in keywords if not (term.field or term.shape)
        }
        if not all(map(named.get, keywords)):
            for term, collections in named.items():
                term.collections = collections

    def _keyword(self, node: Node) -> list[Node]:
        """A sentence in a script without spaces is searched by its pairs of characters."""
        if isinstance(node, Word) and self._are_two_numbers(node.text):
            return [replace(node, text=number) for number in node.text.lstrip("+").split()]
        if self._exact or not isinstance(node, Word) or not _UNSPACED_SENTENCE.search(node.text):
            return [node]
        pieces: list[Node] = []
        for number, run in enumerate(re.split(f"([{UNSPACED}]{{2,}})", node.text)):
            texts = [run[i : i + 2] for i in range(len(run) - 1)] if number % 2 else [run]
            pieces += [replace(node, text=text) for text in texts if tokens(normalise(text))]
        return pieces

    def _are_two_numbers(self, text: str) -> bool:
        """0815 47110 looks like a telephone number, but this index may have only its two halves."""
        if not _NUMBER_PAIR.fullmatch(text) or any(notations.of_number(self._lexicon, text)):
            return False
        return len(self._lexicon.written(halves := set(tokens(text)))) == len(halves)

    def _node(self, node: Node, ranks: bool) -> Node:
        match node:
            case Group():
                return self.group(node, ranks=ranks)
            case Or():
                return Or(tuple(self._node(child, ranks) for child in node.children))
            case FieldTest():
                return node
            case Phrase() if len(node.text) > _LONGEST_PHRASE and len(pieces := _pieces(node.text)) > 1:
                return Group(tuple(self._leaf(replace(node, text=piece), ranks) for piece in pieces))
        return self._leaf(node, ranks)

    def _leaf(self, leaf: Leaf, ranks: bool) -> Leaf:
        if leaf not in self.terms:
            self.terms[leaf] = self._term(leaf)
        if ranks:
            self.terms[leaf].weight += leaf.boost  # a word that is repeated counts again
        return leaf

    def _term(self, leaf: Leaf) -> Term:
        match leaf:
            case Word():
                return self._spelled_out(leaf, 0)
            case Phrase():
                labels = _LABEL_WORDS * len(_INNER_STOP.findall(leaf.text))
                default = 0 if self._exact else PHRASE_SLOP + labels
                return self._spelled_out(leaf, default if leaf.slop is None else leaf.slop)
            case Wildcard() | Regex() | Fuzzy():
                typed = leaf.text.lower() if isinstance(leaf, Fuzzy) else None
                forms = {
                    word: Form(Tier.EXACT if typed in (None, word) else Tier.STEM, documents)
                    for word, documents in words_for(self._connection, leaf, exact=self._exact)
                }
                return Term(leaf.text, leaf.field, forms)
        assert_never(leaf)

    def _spelled_out(self, leaf: Word | Phrase, slop: int) -> Term:
        """A word or a phrase, as typed and in its other spellings."""
        text = clean(leaf.text)
        if signed := signs.signed(leaf, text, exact=self._exact):
            return self._signed(leaf, text, signed)
        forms: Forms = {}
        sequences = list(notations.of_amount(self._lexicon, text, exact=self._exact))
        if notations.is_only_amount(text):  # its mere words are also in a day, or in a larger amount
            return Term(text, leaf.field, {}, _possible(sequences), _literal(text))
        in_sequence = Tier.EXACT if self._exact else Tier.STEM
        alone = Tier.PART if isinstance(leaf, Word) and not self._exact else in_sequence
        for number, spelling in enumerate([text] if self._exact else [text, *respellings(text)]):
            closest = Tier.LEMMA if number else Tier.EXACT
            words = tokens(normalise(spelling))
            if len(words) == 1:
                for word, form in self._lexicon.forms(words[0], alone).items():
                    forms.setdefault(word, form._replace(tier=closest) if form.tier < closest else form)
            elif words:
                sequences.append(self._sequence(words, in_sequence, slop, closest))
        if isinstance(leaf, Phrase) and slop:
            sequences += [
                self._sequence(it, Tier.LEMMA, 0, Tier.PART) for it in self._with_a_pair_joined(text)
            ]
        if alone is Tier.PART:
            for word in _single(text):
                sequences += german.in_two_words(self._lexicon, word, text)
                for pair in () if forms else self._lexicon.cuts(word):  # Email, where all write E-Mail
                    sequences.append(self._sequence(pair, Tier.EXACT, 0, Tier.PART))
        if not self._exact and _DIGIT.search(text):
            for others in (notations.of_days, notations.of_month, notations.of_number):
                sequences += others(self._lexicon, text)
        has_signs = isinstance(leaf, Word) and not _single(text) and not re.search(f"[{UNSPACED}]", text)
        literal = _literal(text) if has_signs else None
        periods = notations.periods(text) if _DIGIT.search(text) and not self._exact else ()
        return Term(text, leaf.field, forms, _possible(sequences), literal, periods=periods)

    def _signed(self, leaf: Leaf, text: str, signed: signs.Signed) -> Term:
        term = Term(text, leaf.field, {}, shape=signed.shape, tag=signed.tag)
        for spelling in dict.fromkeys(signed.spellings):
            words = tokens(normalise(spelling))
            if not bare(spelling):
                term.signs = spelling
            elif len(words) == 1:
                term.forms |= self._lexicon.forms(words[0], Tier.EXACT)
            else:
                term.sequences += _possible([self._sequence(words, Tier.EXACT, 0, Tier.EXACT)])
        return term

    def _with_a_pair_joined(self, phrase: str) -> Iterator[list[str]]:
        """Where a line ended in long-term, the index has longterm."""
        words = tokens(normalise(phrase))
        for at, pair in enumerate(pairwise(words)):
            joined = "".join(pair)
            if (
                min(map(len, pair)) >= _SHORTEST_JOINED
                and joined.isalpha()
                and self._lexicon.forms(joined, Tier.EXACT)
            ):
                yield [*words[:at], joined, *words[at + 2 :]]

    def _sequence(self, words: list[str] | tuple[str, ...], loosest: Tier, slop: int, tier: Tier) -> Sequence:
        return Sequence(tuple(self._lexicon.forms(word, loosest) for word in words), slop, tier)


def _keywords(node: Node) -> Iterator[Leaf]:
    if isinstance(node, Or):
        for child in node.children:
            yield from _keywords(child)
    elif isinstance(node, Group):
        yield from (child for child in node.keywords if isinstance(child, Leaf))
        for child in node.required + node.keywords:
            yield from _keywords(child)


def _is_stop_word(leaf: Leaf, stop_words: frozenset[str]) -> bool:
    if not isinstance(leaf, Word) or leaf.boost != 1 or (len(leaf.text) > 1 and leaf.text.isupper()):
        return False  # capitals make IT, US and MIT names
    if ASKED_FOR.fullmatch(leaf.text):
        return False
    return all(word in stop_words for word in tokens(normalise(leaf.text)) or [""])


def _without(group: Group, stop_words: set[Leaf]) -> Group:
    """Leave the stop words out of each group that has other keywords."""

    def inner(node: Node) -> Node:
        if isinstance(node, Or):
            return Or(tuple(map(inner, node.children)))
        return _without(node, stop_words) if isinstance(node, Group) else node

    keywords = tuple(inner(node) for node in group.keywords if node not in stop_words)
    return replace(group, required=tuple(map(inner, group.required)), keywords=keywords or group.keywords)


def _possible(sequences: Iterable[Sequence]) -> tuple[Sequence, ...]:
    return tuple(sequence for sequence in sequences if all(sequence.slots))


def _literal(text: str) -> Literal:
    """The text, and not as a part of a longer name. An identifier's words in prose mean something else."""
    whole = re.compile(
        rf"(?<![\w-]){re.escape(text)}(?!\w|[.-]\w)|(?<=-)(?<!\w-){re.escape(text)}(?![\w-])", re.I
    )
    return Literal(whole, Tier.PART if _IDENTIFIER.search(text) else Tier.LEMMA)


def _single(text: str) -> list[str]:
    """The text's one word, if it is one."""
    words = tokens(normalise(text))
    return words if len(words) == 1 else []


def _pieces(text: str) -> list[str]:
    """Runs of whole words, each overlapping the next by half."""
    halves = re.findall(rf"\S.{{0,{_LONGEST_PHRASE // 2}}}(?=\s|$)|\S+", text, re.DOTALL)
    pieces = [f"{first} {second}" for first, second in pairwise(halves)]
    return [piece for piece in pieces if tokens(normalise(piece))]
