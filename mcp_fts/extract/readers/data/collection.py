"""Data as it is written, in blocks that keep each of its records apart from the next."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise

from mcp_fts.document.blocks import Datum, Section, Settled

Extent = tuple[int, int]  # start and end

_LONGEST_WHOLE = 2000  # characters; in a longer record, those that it holds are kept apart too
_MOST_RECORDS = 500_000  # each costs memory, so what follows so many is left as running text
_WORD = re.compile(r"\w")
_AFTER_RECORD = re.compile(r"[ \t]*,?(?:[ \t]*\n)*")


def sections(
    text: str, records: Iterable[Extent], unescaped: Callable[[str], str], line: int | None = 1
) -> list[Section]:
    """Return a text with a block for each record, and for what lies between them. Records may be nested."""
    cuts = list(_cuts(text, sorted(islice(records, _MOST_RECORDS), key=lambda it: it[0])))
    if not cuts:
        return [Section.verbatim(unescaped(text), line=line)]
    blocks: list[Settled] = [
        Datum(unescaped(text[start:end]), "") for start, end in pairwise([0, *cuts, len(text)])
    ]
    return [Section(blocks, line=line)]


def _cuts(text: str, records: list[Extent]) -> Iterator[int]:
    """Yield the places at which one block ends and the next begins. Mere brackets make no block."""
    edges, whole_until = set[int](), 0
    for start, end in records:
        if start >= whole_until:
            after = _AFTER_RECORD.match(text, end)
            edges.update((_before_indentation(text, start), after.end() if after else end))
            whole_until = end if end - start <= _LONGEST_WHOLE else start
    is_first = True
    for start, end in pairwise([0, *sorted(edges), len(text)]):
        if _WORD.search(text, start, end):
            if not is_first:
                yield start
            is_first = False


def _before_indentation(text: str, start: int) -> int:
    while start and text[start - 1] in " \t":
        start -= 1
    return start
