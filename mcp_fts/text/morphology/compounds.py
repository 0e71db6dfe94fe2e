"""German compounds to their parts: Arbeitsvertrag is Arbeit, a linking s, and Vertrag."""

import re
from functools import lru_cache
from typing import NamedTuple

from mcp_fts.text.morphology.dictionary import Dictionary
from mcp_fts.text.stopwords import ANY_STOP_WORD

_SHORTEST = 2  # Öl
_SHORT = 3  # up to this length, most of the dictionary's entries are abbreviations and names
_SHORTEST_COMPOUND = 2 * _SHORT + 2  # as a part of another
_LINKS = ("s", "es", "n", "en")  # the dictionary knows most as case endings, but not Kündigung-s

# The dictionary has these as words, but at the end or the start of another they are affixes.
_SUFFIXES = frozenset(
    """ade age ant ante as bar chen ei elle ende ent ern ette gen haft ieren iert ine innen ion ionen isch
    ismus ist isten lein lich ling los ren sam schaft schaften sen ten ter tum
    able ation ations ings ized less ment ments ness ting tion""".split()
)
_VERB_ENDING = re.compile(".ier(?:en|end|t|ung|bar|er)")  # a lemma that ends so has no Tier or vier in it
_PREFIXES = frozenset("ver ent zer ein aus auf vor mit bei ans miss dis pro per sub pre con com".split())
# A part that no dictionary knows is believed only beside a long one that is known.
_LONG_PART = 5
_PARTICLE_HEAD = 6  # Vorvertrag is a Vertrag, but Vorschlag is hardly a Schlag


class Part(NamedTuple):
    text: str
    lemmas: tuple[str, ...]
    pieces: int = 1  # how many dictionary words it is made of


class Splitter:
    """Splits lower-case words. With `english`, its parts count too: for words that no dictionary knows."""

    def __init__(
        self, german: Dictionary, english: Dictionary = lambda _: None, *, of_lemmas: bool = False
    ) -> None:
        self._of_lemmas = of_lemmas
        self._german = german
        self._english = english
        # The same parts come up again and again, within a word and between words.
        self.splits = lru_cache(20_000)(self._splits)
        self._head = lru_cache(50_000)(self._read_head)
        self._modifier = lru_cache(50_000)(self._read_modifier)

    def parts(self, word: str) -> list[str]:
        """The lemmas of all parts, and of their parts in turn. The first two make up the word."""
        if not (splits := self.splits(word)):
            return []
        found: list[str] = []
        for modifier, head in splits:
            found += (*modifier.lemmas[:1], *head.lemmas, *modifier.lemmas[1:])
        for lemma in dict.fromkeys(found):
            if len(lemma) < len(word):
                found += self.parts(lemma)
        return [lemma for lemma in dict.fromkeys(found) if lemma not in ANY_STOP_WORD]

    def guess(self, word: str) -> list[str]:
        """The parts of a name or new word beside a known noun: Kubernetes-cluster, Projekt-zorblax."""
        for cut in range(_SHORT, len(word) - _SHORT):
            name, rest = word[:cut], word[cut:]
            if name in _PREFIXES or rest in _SUFFIXES or not (noun := self._german(rest.capitalize())):
                continue
            if len(rest) > _LONG_PART or (cut >= _LONG_PART and self._inflects(noun)):
                return [name, noun.lower(), name.removesuffix("s")]
        for cut in range(len(word) - _LONG_PART, _LONG_PART, -1):
            if modifier := self._modifier(word[:cut]):
                return [modifier.lemmas[0], word[cut:]]
        return []

    def _splits(self, word: str) -> list[tuple[Part, Part]]:
        """The ways to cut a word in two that need the fewest dictionary words, the most even first."""
        found = []
        for cut in range(_SHORTEST, len(word) - _SHORTEST + 1):
            left, right = word[:cut], word[cut:]
            if left in _PREFIXES and (left not in ANY_STOP_WORD or len(right) <= _PARTICLE_HEAD):
                continue
            # A short side is looked up first: it recurs in many words, and mostly rules the cut out.
            if cut < _SHORTEST_COMPOUND and not self._modifier(left):
                continue
            if head := self._head(right):
                if modifier := self._modifier(left) or self._compound_modifier(left):
                    found.append((modifier, head))
            elif cut > _SHORT and len(right) >= _SHORTEST_COMPOUND:
                modifier = self._modifier(left)
                if modifier and (head := self._compound(right)):
                    found.append((modifier, head))
        if len(found) < 2:
            return found
        fewest = min(map(_cost, found))
        best = [split for split in found if _cost(split) == fewest]
        return sorted(best, key=lambda split: -min(len(part.text) for part in split))

    def _compound(self, text: str) -> Part | None:
        if len(text) < _SHORTEST_COMPOUND or not (splits := self.splits(text)):
            return None
        modifier, head = splits[0]
        return Part(text, (modifier.text + head.lemmas[0],), modifier.pieces + head.pieces)

    def _compound_modifier(self, text: str) -> Part | None:
        return self._compound(text) or (self._compound(text[:-1]) if text.endswith("s") else None)

    def _read_head(self, text: str) -> Part | None:
        """The last part: a noun, or a longer word of another kind."""
        if text in _SUFFIXES or text in ANY_STOP_WORD or (self._of_lemmas and _VERB_ENDING.fullmatch(text)):
            return None
        lemma = self._noun(text)
        if not lemma and len(text) > _SHORT:
            lemma = self._english(text) or self._german(text)
            if lemma and len(text) < _LONG_PART and lemma != text:  # Bei-trag, Kauf-test
                return None
        return Part(text, (lemma.lower(),)) if lemma else None

    def _read_modifier(self, text: str) -> Part | None:
        """A first part: a word, its stem (Miet-, Wohn-), or a noun and a link."""
        if len(text) <= _SHORT:
            lemmas = [self._noun(text), text if text in _PREFIXES or self._is_adjective(text) else None]
        else:
            lemmas = [self._noun(text), self._german(text), self._english(text)]
        if not any(lemmas) and text.endswith(_LINKS):
            stems = [text.removesuffix(link) for link in _LINKS if text.endswith(link)]
            lemmas = [self._noun(stem) for stem in stems if len(stem) > _SHORT]
        if len(text) > _SHORT and not any(lemmas[:1]):
            lemmas.insert(0, self._german(text.capitalize() + "e"))
        if not any(lemmas):
            return None
        return Part(text, tuple({lemma.lower(): None for lemma in lemmas if lemma}))

    def _noun(self, text: str) -> str | None:
        noun = self._german(text.capitalize())
        return (
            noun if len(text) > _SHORT or (noun and len(noun) == len(text) and self._inflects(noun)) else None
        )

    def _is_adjective(self, text: str) -> bool:
        return len(text) == _SHORT and self._german(text + "er") == text

    def _inflects(self, noun: str) -> bool:
        """Amt, Tür and Ehe have case endings; names and abbreviations have an s at most."""
        return any(self._german(noun + ending) == noun for ending in ("es", "en", "n", "se"))


def _cost(split: tuple[Part, Part]) -> tuple[int, bool]:
    """Few pieces are likelier than many, and long ones likelier than those of three letters."""
    return sum(part.pieces for part in split), any(len(part.text) <= _SHORT for part in split)
