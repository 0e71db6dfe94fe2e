"""Query text to a tree: as syntax if it is valid, as plain words if it is not or if it is prose."""

import difflib
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.filter_fields import FIELDS
from mcp_fts.query import grammar
from mcp_fts.query.lexer import Lexer, Token
from mcp_fts.query.limits import MAX_CLAUSES, MAX_LENGTH, MAX_PATTERN_LENGTH, MAX_PATTERNS
from mcp_fts.query.terms import SPACED_VALUE, BadSyntax, bare, compile_regex, term
from mcp_fts.query.tree import FieldTest, Fuzzy, Group, Leaf, Node, Or, Phrase, Query, Regex, Wildcard, Word
from mcp_fts.text.normalise import clean
from mcp_fts.text.wording import some

PROSE_WORDS = 10  # a query of more words than this is prose, unless it has an operator or a field

_OPERATORS = ("AND", "OR", "NOT")
_PIECE = re.compile(rf"{SPACED_VALUE.pattern} | \S+", re.VERBOSE)
_NAMED = re.compile(r"([^\W\d][\w.-]{0,29}):(?![:/\\]|in(?:nen)?\b)(.?)")  # Sänger:innen is one word
_FOLDER = re.compile(r"[\w.-]+")
_SHORTEST_PATTERN = 4  # letters, in a question
_PROSE_NOTE = (
    "The query was read as a question or text, so quotes, + and - only affect the order. "
    "Join its parts with AND or NOT to make them binding."
)


def parse(text: str, custom_fields: Collection[str] = ()) -> Query:
    """Any text is a query. Only one past a limit is refused, with InvalidRequest."""
    _check(len(text), MAX_LENGTH, "characters")
    text = clean(text).strip()
    if text in ("", "*", "*:*"):
        return Query(Group())
    tokens = list(Lexer(text, custom_fields))
    if not bare(text) and not any(map(_is_clause_of_signs, tokens)):
        return Query(Group(keywords=(Word(text),)))  # it is searched as it is written
    words = _words(text)
    _check(max(len(words), sum(token.kind == "term" for token in tokens)), MAX_CLAUSES, "words")

    reads_as_prose = len(words) > PROSE_WORDS or (bool(words) and text.endswith("?"))
    hints = _field_hints(tokens, (*FIELDS, *custom_fields)) if len(words) <= PROSE_WORDS else ()
    if reads_as_prose and not _binds(tokens):
        query = _prose(tokens, words)
        return replace(query, notes=query.notes + hints)
    try:
        root = grammar.build(tokens)
    except BadSyntax as fault:
        note = f"The query was searched as plain words, because {fault}."
        return Query(Group(keywords=tuple(words or [Word(text)])), reads_as_prose, (note,))
    patterns = sum(isinstance(leaf, Wildcard | Fuzzy | Regex) for leaf in leaves(root))
    _check(patterns, MAX_PATTERNS, "wildcards, fuzzy words and regular expressions")
    return Query(root, notes=hints)


def leaves(node: Node) -> Iterator[Leaf | FieldTest]:
    if isinstance(node, Or):
        children = node.children
    elif isinstance(node, Group):
        children = node.required + node.keywords + node.excluded + node.preferred
    else:
        yield node
        return
    for child in children:
        yield from leaves(child)


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InvalidRequest(
            f"The query has {count:,} {what}; the limit is {limit:,}. Search for less at once."
        )


def _is_clause_of_signs(token: Token) -> bool:
    return token.kind in ("regex", "signs", "phrase") and bool(token.text.strip())


def _words(text: str) -> list[Word]:
    return [Word(word) for piece in _PIECE.findall(text) if (word := bare(piece))]


def _binds(tokens: list[Token]) -> bool:
    """Whether the text is meant as syntax, however long: it has an operator or a field, or is one clause."""
    if any(token.kind in _OPERATORS or token.field for token in tokens):
        return True
    if len(tokens) == 1:
        return tokens[0].kind == "phrase"
    *inside, last = accumulate((token.kind == "(") - (token.kind == ")") for token in tokens)
    return min(inside) > 0 and last == 0


def _prose(tokens: list[Token], words: list[Word]) -> Query:
    keywords: list[Node] = []
    quotations, patterns, as_words = [], 0, []
    for token in tokens:
        if token.kind == "phrase" and bare(token.text):
            quotations.append(Phrase(" ".join(token.text.split()), token.slop))
        pattern = _pattern(token)
        if pattern and _is_deliberate(pattern) and patterns < MAX_PATTERNS:
            keywords.append(pattern)
            patterns += 1
        elif token.kind == "signs" and (bare(token.text) or len(words) <= PROSE_WORDS):
            # An emoji in a pasted text is not worth a scan.
            keywords.append(Word(token.text))
        elif token.kind != "fault":
            keywords += _words(token.text)
            as_words += [token.text] if pattern else []
    notes = [_PROSE_NOTE] if quotations or any(token.sign for token in tokens) else []
    if as_words:
        notes.append(
            f"In a question or text, {some(as_words, 3)} was searched as plain words, not as a pattern."
        )
    return Query(Group(keywords=tuple(keywords or words), preferred=tuple(quotations)), True, tuple(notes))


def _pattern(token: Token) -> Wildcard | Fuzzy | Regex | None:
    if len(token.text) > MAX_PATTERN_LENGTH:
        return None
    if token.kind == "regex":
        with suppress(BadSyntax):
            compile_regex(token.text)
            return Regex(token.text)
    leaf = term(token.text, None) if token.kind == "term" else None
    return leaf if isinstance(leaf, Wildcard | Fuzzy) else None


def _is_deliberate(pattern: Wildcard | Fuzzy | Regex) -> bool:
    """`Kündig*` and `Meier~1` are patterns even in a question. `*bold*`, `*p` and `/a.b/` are text."""
    if isinstance(pattern, Regex):
        return not _FOLDER.fullmatch(pattern.text)
    return len(bare(pattern.text)) >= _SHORTEST_PATTERN and pattern.text.count("*") < 2


def _field_hints(tokens: list[Token], fields: tuple[str, ...]) -> tuple[str, ...]:
    """Notes on text that was probably meant as a field clause: `titel:Miete`, `ext:pdf`, `title: Miete`."""
    hints = {}
    for token in tokens[: 4 * PROSE_WORDS]:
        if token.kind != "term" or token.field or not (named := _NAMED.match(token.text)):
            continue
        name = named[1].lower()
        if named[1] in fields:
            hints[name] = f"{name}: was searched as text. To search the field, leave out the space after it."
        elif named[2]:
            hint = f" Did you mean {close}?" if (close := similar_fields(name, fields)) else ""
            hints[name] = f"There is no field {name}, so it was searched as text.{hint}"
    return tuple(hints.values())


def similar_fields(name: str, fields: Collection[str]) -> str:
    """The fields that a wrong name may stand for, for a message; empty if there are none."""
    shortened = [
        field for field in fields if len(name) > 2 and f"_{name}" in f"_{field}" and "." not in field
    ]
    return " or ".join(shortened or difflib.get_close_matches(name, fields, n=1, cutoff=0.75))
