"""German words that a text may write as two: compounds, separable verbs, and the Straße of an address."""

import re
from collections.abc import Iterator
from functools import partial

from mcp_fts.search.expand.lexicon import Lexicon
from mcp_fts.search.expand.terms import Forms, Sequence, Tier

COMPOUND_SLOP = 3  # Einkommensteuerbescheid finds "Bescheid für 2021 über Einkommensteuer"
VERB_SLOP = 14  # words between a verb and its particle

_PARTICLES = (
    "ab an auf aus bei bereit dar durch ein fest fort frei her herunter hin hinzu hoch los mit nach statt "
    "teil um vor weg weiter zu zurück zusammen"
).split()
_SHORTEST_VERB = 4
_SHORT_STREET = re.compile(r"(?<=\w[ -])Str\.")
# Not "1. April" or "z. B.". Each branch starts with a literal, which `re` finds quickly.
_SENTENCE_END = re.compile(r"!|\?|;|\n\n|\.(?<=[^\W\d]{3}.)\s+(?=[A-ZÄÖÜ])")


def in_two_words(lexicon: Lexicon, word: str, typed: str) -> Iterator[Sequence]:
    """`word` is `typed` as the index has it."""
    for modifier, head in lexicon.splits(word):
        heads, modifiers = lexicon.with_compounds(head), lexicon.forms(modifier, Tier.LEMMA)
        others = {other: form for other, form in heads.items() if other not in modifiers}
        yield Sequence((modifiers, others), COMPOUND_SLOP, Tier.PART)
    if word in ("straße", "strasse"):
        yield Sequence((lexicon.written(["str"]),), 0, Tier.LEMMA, _short_streets)
    lemmas = lexicon.lemmas(word)
    for lemma in lemmas if typed.islower() or len(lemmas) == 1 else ():  # Ausgaben is a noun
        for particle in _PARTICLES if lemma.endswith("n") else ():
            verb = lemma.removeprefix(particle.replace("ü", "ue"))
            if verb != lemma and len(verb) >= _SHORTEST_VERB and verb in lexicon.lemmas(verb):
                forms = lexicon.forms(verb, Tier.LEMMA)
                check = partial(_particles, forms, particle)
                yield Sequence((forms, lexicon.written([particle])), VERB_SLOP, Tier.PART, check)


def _short_streets(text: str) -> Iterator[int]:
    return (found.start() for found in _SHORT_STREET.finditer(text))


def _particles(verb: Forms, particle: str, text: str) -> Iterator[int]:
    """A particle ends its clause, and a preposition does not: "heben sie an", not "heben an der Bank"."""
    for found in re.finditer(rf"{particle}(?<=\s{particle})(?=[.,;:!?)]|\s+(?:und|oder)\b|\s*$|\n\n)", text):
        backwards = text[max(found.start() - 20 * VERB_SLOP, 0) : found.start()]
        clause = _SENTENCE_END.split(backwards)[-1]
        if not verb.keys().isdisjoint(re.findall(r"\w+", clause.lower())[-VERB_SLOP - 1 :]):
            yield found.start()
