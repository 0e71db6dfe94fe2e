"""Where two sequences differ."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rapidfuzz.distance import Indel


def hunks(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[slice, slice]]:
    """Each run of items that only the first has, with the run that the second has in its place."""
    for equal, run in groupby(Indel.opcodes(before, after), key=lambda step: step.tag == "equal"):
        if not equal:
            steps = list(run)
            yield slice(steps[0].src_start, steps[-1].src_end), slice(steps[0].dest_start, steps[-1].dest_end)
