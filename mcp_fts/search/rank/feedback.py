"""How much each of the best documents is like the very best.

Documents on one subject share more words than the query's. This gains what relevance feedback gains, but
runs no second query, and so never brings in a document that does not match.
"""

import math
from collections import Counter
from collections.abc import Sequence

from mcp_fts.text.stopwords import ANY_STOP_WORD

FEEDBACK = 2.5
LEADERS = 5
SHARPNESS = 8  # a leader with 90% of the best score has 43% of its say
ALIKE = 0.25  # a greater cosine counts as this, so that copies and versions cannot lift one another
_STEM = 6  # letters; rough, but it needs no look-up


def feedback(scores: Sequence[float], texts: Sequence[Sequence[str]]) -> list[float]:
    """What to add to each score, given the words of each document's best chunk."""
    best = max(scores, default=0)
    if best <= 0:
        return [0.0] * len(scores)
    vectors = _vectors(texts)
    leaders = sorted(range(len(scores)), key=lambda number: -scores[number])[:LEADERS]
    say = {leader: (scores[leader] / best) ** SHARPNESS for leader in leaders}
    scale = FEEDBACK * best / sum(say.values())
    return [
        scale
        * sum(
            share * (ALIKE if leader == number else min(ALIKE, _cosine(vector, vectors[leader])))
            for leader, share in say.items()
        )
        for number, vector in enumerate(vectors)
    ]


def _vectors(texts: Sequence[Sequence[str]]) -> list[dict[str, float]]:
    """Unit vectors, weighted by rarity among these texts: the words that all hits share tell none apart."""
    counts = [Counter([word[:_STEM] for word in words if word not in ANY_STOP_WORD]) for words in texts]
    doc_freq = Counter([stem for count in counts for stem in count])
    rarity = {stem: math.log((len(texts) + 1) / number) for stem, number in doc_freq.items()}
    vectors = []
    for count in counts:
        weights = {stem: (1 + math.log(number)) * rarity[stem] for stem, number in count.items()}
        length = math.hypot(*weights.values())
        vectors.append({stem: weight / length for stem, weight in weights.items() if doc_freq[stem] > 1})
    return vectors


def _cosine(first: dict[str, float], second: dict[str, float]) -> float:
    return math.fsum([first[stem] * second[stem] for stem in first.keys() & second.keys()])
