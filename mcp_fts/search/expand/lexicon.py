"""A word's forms in this index, found through the word tables."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

import apsw

from mcp_fts.search.expand.patterns import counted
from mcp_fts.search.expand.terms import Form, Forms, Tier
from mcp_fts.store.functions import phrase
from mcp_fts.store.queries import load
from mcp_fts.text import dates
from mcp_fts.text.morphology import keys as analyser
from mcp_fts.text.morphology.dictionary import LANGUAGES
from mcp_fts.text.morphology.keys import Keys
from mcp_fts.text.stopwords import ANY_STOP_WORD

NAME_COLUMNS = "{file_name title path}"  # of `metadata`, as an FTS5 query chooses them

_SQL = load("search")
_SHORTEST_OWN_PART = 4
_LONGEST_CUT = 30
_ENDING = 3  # letters, of an inflection
_SHORTEST_NAME, _NAME_SHARE = 5, 0.75  # of a collection's name that stands for all of it
_REMEMBERED_TEXTS = 4096


class Lexicon:
    """Serves one search, and remembers what it has looked up for it."""

    def __init__(self, connection: apsw.Connection, languages: Iterable[str] = LANGUAGES) -> None:
        self._connection = connection
        self._languages = set(languages)
        self._entries: dict[str, tuple[int, Keys | None]] = {}
        self._forms: dict[tuple[str, Tier], Forms] = {}
        # Each notation of each day in a query is checked against much the same chunks.
        self.days_in = lru_cache(_REMEMBERED_TEXTS)(lambda text: tuple(dates.find(text)))

    def forms(self, word: str, loosest: Tier) -> Forms:
        """The words of this index that a lower-case word finds, down to the given tier."""
        if (word, loosest) not in self._forms:
            self._forms[word, loosest] = self._look_up(word, loosest)
        return self._forms[word, loosest]

    def halves(self, word: str) -> tuple[str, ...]:
        """The two parts of a German compound, or nothing."""
        keys = self._keys(word)
        parts = keys.parts_de.split()[:2]
        whole = word.isalpha() and len(parts) == 2 and keys.spelling.startswith(parts[0][:2])
        return tuple(parts) if whole and "de" in self._languages and not keys.lemma_en else ()

    def splits(self, word: str) -> list[tuple[str, str]]:
        """Each way in which a compound is a modifier and a head: Einkommen-steuerbescheid, and -bescheid."""
        if not (halves := self.halves(word)):
            return []
        keys, found = self._keys(word), {halves[1]: halves[0]}
        whole = (keys.lemma_de or keys.spelling).split()[0]
        for head in keys.parts_de.split():
            if whole.endswith(head) and len(head) < len(halves[1]):
                modifier = whole.removesuffix(head)
                found.setdefault(head, modifier if self._entry(modifier)[0] else modifier.removesuffix("s"))
        return [(modifier, head) for head, modifier in found.items()]

    def with_compounds(self, word: str) -> Forms:
        """A word's forms, and the compounds that are a kind of it: Jahresrechnung, but not Rechnungsjahr."""
        return {
            other: form
            for other, form in self.forms(word, Tier.PART).items()
            if form.tier <= Tier.LEMMA or (form.tier is Tier.PART and _ends_in(other, word))
        }

    def lemmas(self, word: str) -> list[str]:
        """The German ones."""
        return self._keys(word).lemma_de.split()

    def written(self, words: Iterable[str]) -> Forms:
        """Those of the words that this index has."""
        return {word: Form(Tier.EXACT, documents) for word, documents in counted(self._connection, words)}

    def in_names(self, words: Iterable[str]) -> Forms:
        """Those of the words that the name, title or folder of some document has."""
        return {
            word: form
            for word, form in self.written(words).items()
            if self._connection.execute(_SQL["metadata_matches"], (f'{NAME_COLUMNS}:"{word}"',)).get
        }

    def ending_in(self, end: str, most: int) -> Forms:
        """The words that have up to `most` characters before an end in ASCII."""
        rows = self._connection.execute(_SQL["ending_in"], (end, end[::-1], most))
        return {word: Form(Tier.EXACT, documents) for word, documents in rows}

    def occurs(self, slots: Iterable[Forms]) -> bool:
        """Whether some text has these words side by side."""
        return bool(self._connection.execute(_SQL["occurs"], (phrase([list(it) for it in slots]),)).get)

    def cuts(self, word: str) -> list[tuple[str, str]]:
        """The ways in which a word is two of this index: email is e and mail."""
        pairs = ((word[:cut], word[cut:]) for cut in range(1, len(word) - 1) if len(word) <= _LONGEST_CUT)
        return [
            pair for pair in pairs if _may_be_joined(*pair) and all(self._entry(half)[0] for half in pair)
        ]

    def collections(self, word: str) -> tuple[str, ...]:
        """Those that are called so, or nearly: postgres is short for postgresql."""
        word = word.casefold()
        return tuple(
            name
            for name, first in self._collections
            if word in (name.casefold(), first)
            or (len(word) >= max(_SHORTEST_NAME, _NAME_SHARE * len(first)) and first.startswith(word))
        )

    @cached_property
    def _collections(self) -> list[tuple[str, str]]:
        """Each with its first word, as in libreoffice-de."""
        names = self._connection.execute(_SQL["collections"])
        return [(name, re.split(r"[\W_]", name.casefold())[0]) for (name,) in names]

    def _entry(self, word: str) -> tuple[int, Keys | None]:
        if word not in self._entries:
            row = self._connection.execute(_SQL["word"], (word,)).fetchone()
            self._entries[word] = (row[0], Keys(*row[2:]) if row[1] else None) if row else (0, None)
        return self._entries[word]

    def _keys(self, word: str) -> Keys:
        # An indexed word has its keys in the file, so that most searches need no dictionary.
        if stored := self._entry(word)[1]:
            return stored
        # On a new computer the dictionaries take seconds to build, and no word has keys until then.
        return analyser.keys(word) if self._has_keys else Keys(" ".join(analyser.spellings(word)))

    @cached_property
    def _has_keys(self) -> bool:
        return bool(self._connection.execute(_SQL["has_keys"]).get)

    def _look_up(self, word: str, loosest: Tier) -> Forms:
        documents = self._entry(word)[0]
        forms = {word: Form(Tier.EXACT, documents)} if documents else {}
        if loosest is Tier.EXACT:
            return forms
        keys = self._keys(word)
        for tier, language, statement, expression in self._look_ups(keys, word not in ANY_STOP_WORD):
            if tier > loosest:
                break
            for other, documents in self._connection.execute(_SQL[statement], (expression,)):
                if tier >= Tier.STEM and other in ANY_STOP_WORD:  # the stem of ändern is "and"
                    continue
                if (known := forms.get(other)) is None:
                    # English "war" is a form of German "sein", and must not lead with "ist".
                    faint = language and other in ANY_STOP_WORD
                    forms[other] = Form(Tier.PART if faint else tier, documents, language)
                elif known.language not in (None, language) and tier <= Tier.STEM:
                    forms[other] = known._replace(language=None)
        if loosest is Tier.PART and len(word) >= _SHORTEST_OWN_PART and _is_new_word(word, keys):
            suffix = f'"{keys.spelling.split()[0][::-1]}"*'
            for other, documents in self._connection.execute(
                _SQL["own_compounds"], (word, suffix, _SHORTEST_OWN_PART)
            ):
                forms.setdefault(other, Form(Tier.PART, documents))
        return forms

    def _look_ups(self, keys: Keys, has_compounds: bool) -> list[tuple[Tier, str | None, str, str]]:
        """What to ask of the word tables, closest first: the tier, its language, the table and the query."""
        spelling = keys.spelling.split()[0]
        found: list[tuple[Tier, str | None, str, str]] = [
            (Tier.LEMMA, None, "forms_de", _any("spelling", keys.spelling))
        ]
        for language, lemmas, stems in (
            ("de", keys.lemma_de, keys.stem_de),
            ("en", keys.lemma_en, keys.stem_en),
        ):
            if language not in self._languages:
                continue
            table = f"forms_{language}"
            found.append((Tier.LEMMA, language, table, _any("lemma", f"{spelling} {lemmas}")))
            if lemmas and lemmas != spelling:  # a lemma may be a form of another: saws, saw, see
                found.append((Tier.LEMMA, language, "forms_de", _any("spelling", lemmas)))
            if stems:
                found.append((Tier.STEM, language, table, _any("stem", stems)))
            if has_compounds:
                found.append((Tier.PART, None, table, _any("parts", f"{spelling} {lemmas}")))
        return sorted(found, key=lambda look_up: look_up[0])


def _may_be_joined(left: str, right: str) -> bool:
    """Not "no table" for notable, nor 123,45 for 12345: `notations.py` finds the groups of a number."""
    if left[-1].isdigit() and right[0].isdigit():
        return False
    return not any(len(half) > 1 and half in ANY_STOP_WORD for half in (left, right))


def _ends_in(compound: str, head: str) -> bool:
    spelling, head = analyser.spellings(compound)[-1], analyser.spellings(head)[-1]
    return spelling != head and head in spelling[1:][-len(head) - _ENDING :]


def _is_new_word(word: str, keys: Keys) -> bool:
    """Perhaps a name that no dictionary knows: only the index's own words can show where it is a part."""
    return word.isalpha() and not keys.lemma_en and bool(keys.parts_de or not keys.lemma_de)


def _any(column: str, keys: str) -> str:
    return column + ':("' + '" OR "'.join(dict.fromkeys(keys.split())) + '")'
