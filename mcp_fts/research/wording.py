"""What two near-identical texts are to each other: the same, two drafts, or two bills from one template."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from mcp_fts.text.dates import MONTHS
from mcp_fts.text.tokens import tokens

_MONTHS = frozenset(name for names in MONTHS for name in names) - {"may"}
_PAGE_NUMBER = re.compile(r"(?im)^\W*(?:page|seite) \d+(?: ?(?:of|von|/) ?\d+)?\W*$")
_MINUS = re.compile(r"(?<!\w)[-−](?=\d)|(?<=[.,]\d\d)-(?!\w)")
_DRAFT = re.compile(
    r"(?i)(?<![^\W_])(?:entwurf|draft|final|fassung|version|rev|korr\w*|überarbeitet|revised|v)(?![^\W\d_])"
)


class Wording(NamedTuple):
    words: Counter[str]
    figures: tuple[str, ...]  # in order: two amounts may have changed places

    @property
    def key(self) -> int:
        """Equal for the same text in another layout or format."""
        return hash((frozenset(self.words.items()), self.figures))


def of(pieces: Iterable[str]) -> Wording:
    words: Counter[str] = Counter()
    figures: list[str] = []
    for text in pieces:
        for word in tokens(_MINUS.sub(" 0minus ", _PAGE_NUMBER.sub("", text))):
            if word.isalpha() and word not in _MONTHS:
                words[word] += 1
            else:
                figures.append(word)
    return Wording(words, tuple(figures))


def are_versions(first: Wording, second: Wording, names: Iterable[str]) -> bool:
    """Drafts differ mostly in their words, or are named as drafts. A series differs mostly in its figures."""
    words = _changed(first.words, second.words)
    figures = _changed(Counter(first.figures), Counter(second.figures))
    return words > figures or any(map(_DRAFT.search, names))


def _changed(first: Counter[str], second: Counter[str]) -> int:
    return (first - second).total() + (second - first).total()
