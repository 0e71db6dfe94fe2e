"""A word's keys: what it has in common with its other forms. Documents and queries get the same ones."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from threading import Lock
from typing import NamedTuple

from mcp_fts.text.morphology.compounds import Splitter
from mcp_fts.text.morphology.dictionary import dictionary
from mcp_fts.text.normalise import SIGN_MARKS

# Raise this when a word would get other keys: the word tables are then rebuilt, but no file is read again.
KEYS_VERSION = 1

_LONGEST_WORD = 64  # a longer one is data, not language
_SHORTEST_HUMP = 3  # of a word that a dictionary knows
_SHORTEST_RUN, _MOST_RUNS = 4, 4  # of letters or of digits, in a word that has both

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0655]")  # and Hebrew and Arabic vowel points
_DIGRAPH = re.compile("ae|oe|(?<![aeq])ue")
_RESTORED = {"ae": "ä", "oe": "ö", "ue": "ü"}
_RUN = re.compile(r"[0-9]+|[^0-9]+")
_SIGN_MARKS = tuple(SIGN_MARKS.values())
_LATIN_WORD = re.compile("[a-zß-öø-ž]+")


Word = tuple[int, str, str | None]  # its id, itself, and its camel-case parts
KeyRow = tuple[int, str, str | None, str, str, str, str, str, str, str]  # a `Word`, then its `Keys`


class Keys(NamedTuple):
    """Each field holds keys separated by spaces. A word that no dictionary knows has no lemma."""

    spelling: str
    lemma_de: str = ""
    stem_de: str = ""
    parts_de: str = ""
    lemma_en: str = ""
    stem_en: str = ""
    parts_en: str = ""


def spellings(word: str) -> tuple[str, ...]:
    """A lower-case word as it is typed without umlauts and accents: müller is mueller and muller."""
    if word.isascii():
        return (word,)
    word = word.casefold()
    written_out, plain = _unaccented(word.translate(_UMLAUTS)), _unaccented(word)
    return (written_out,) if written_out == plain else (written_out, plain)


def keys(word: str, camel_parts: str | None = None) -> Keys:
    """The keys of one lower-case word. `camel_parts` are its parts, if it was written in camel case."""
    spelling = " ".join(spellings(word))
    if word.isdecimal() and word.isascii():
        return Keys(spelling)
    if word.endswith(_SIGN_MARKS):  # Notepad finds Notepad++
        return Keys(spelling, parts_en=spellings(word[:-1])[0] if len(word) > 2 else "")
    if len(word) > _LONGEST_WORD or not _LATIN_WORD.fullmatch(word):
        return _with_digits(word, spelling, camel_parts)
    analyser = _analyser()
    with analyser.lock:
        return analyser.keys(word, spelling, camel_parts)


def key_rows(words: Sequence[Word]) -> list[KeyRow]:
    """`keys` for many words, as plain tuples, which are quickest to pickle."""
    return [word + keys(word[1], word[2]) for word in words]


def warm_up() -> None:
    """Load the dictionaries now, so that the first query does not wait for them."""
    _analyser()


def _with_digits(word: str, spelling: str, camel_parts: str | None) -> Keys:
    """20240612Impfpass is found by its number and by its word. A hash has too many runs to mean any."""
    runs = _RUN.findall(word) if len(word) <= _LONGEST_WORD else []
    runs = [run for run in runs if len(run) >= _SHORTEST_RUN] if 1 < len(runs) <= _MOST_RUNS else []
    inner = [keys(run) for run in runs if _LATIN_WORD.fullmatch(run)]
    german = [key for each in inner for key in f"{each.lemma_de} {each.parts_de}".split()]
    english = [*(camel_parts or "").split(), *runs, *(key for each in inner for key in each.lemma_en.split())]
    return Keys(spelling, parts_de=_joined(german), parts_en=_joined(english))


class _Analyser:
    def __init__(self) -> None:
        import Stemmer

        self.lock = Lock()  # a stemmer serves one thread at a time
        self._german, self._english = dictionary("de"), dictionary("en")
        self._known = Splitter(self._german, of_lemmas=True)
        self._unknown = Splitter(self._german, self._english)
        self._stem_de = Stemmer.Stemmer("german", 0).stemWords
        self._stem_en = Stemmer.Stemmer("english", 0).stemWords

    def keys(self, word: str, spelling: str, camel_parts: str | None) -> Keys:
        # Lemmatise before folding, and in both capitalisations: the index has lost the word's own.
        variants = _german_variants(word)
        german = _lower([self._german(cased) for each in variants for cased in (each.capitalize(), each)])
        english = _lower([self._english(word)])
        parts: list[str] = []
        if german:
            parts = [part for lemma in german for part in self._known.parts(lemma)]
        elif not english and not camel_parts:
            german, parts = self._new_compound(variants)
        # The other language's stemmer would only do harm: corner is not corn.
        stems_de = self._stem_de([word, *german]) if german or not english else []
        stems_en = self._stem_en([word, *english]) if english or not german else []
        parts_en = self._humps(camel_parts.split(), is_known=bool(german or english)) if camel_parts else []
        fields = german, stems_de, parts, english, stems_en, parts_en
        return Keys(spelling, *[_joined(field) if field else "" for field in fields])

    def _humps(self, pieces: list[str], *, is_known: bool) -> list[str]:
        if is_known and min(map(len, pieces)) < _SHORTEST_HUMP:
            return []  # one sTable must not make every stable a table
        return _lower([self._english(piece) or piece for piece in pieces])

    def _new_compound(self, variants: list[str]) -> tuple[list[str], list[str]]:
        """The lemma and the parts of a compound that the dictionary lacks. It inflects as its last part."""
        lemmas, parts, doubtful = [], [], True
        for variant in variants:
            if splits := self._unknown.splits(variant):
                modifier, head = splits[0]
                lemmas.append(modifier.text + head.lemmas[0])
                parts += self._unknown.parts(variant)
                doubtful = modifier.pieces + head.pieces > 2
        return lemmas, parts + (self._unknown.guess(variants[0]) if doubtful else [])


@cache
def _analyser() -> _Analyser:
    return _Analyser()


def _german_variants(word: str) -> list[str]:
    """The word, and what it may stand for on a keyboard without umlauts or ß."""
    restored = _DIGRAPH.sub(lambda digraph: _RESTORED[digraph[0]], word)
    if restored == word and "ss" not in word:
        return [word]
    return list(dict.fromkeys((word, restored, "ß".join(restored.rsplit("ss", 1)))))


def _unaccented(word: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word.translate(_LETTERS)))
    # Decomposing ½ and its like gives signs, which are not part of any key.
    bare = "".join(c for c in unicodedata.normalize("NFC", bare).lower() if c.isalnum() or not c.isascii())
    return bare or word


def _lower(lemmas: Iterable[str | None]) -> list[str]:
    """Some lemmas in the dictionaries are abbreviations or have hyphens; no word could equal those."""
    return [lemma.lower() for lemma in lemmas if lemma and lemma.isalpha()]


def _joined(words: list[str]) -> str:
    return " ".join({spellings(word)[0]: None for word in words if word.isalnum()})
