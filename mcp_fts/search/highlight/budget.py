"""How much text each hit of a page gets: much where the answer is likely, a line or two for the last."""

from collections.abc import Sequence
from typing import NamedTuple

from mcp_fts.model.search import SearchRequest

SNIPPET_LENGTH = 220  # characters, where all get the same
PAGE_LENGTH = 2600  # of all passages of ten hits
LONGEST, SHORTEST = 1400, 90  # of one hit
# A hit is far behind below this share of the first one's score. The second and third must be further.
FAR_BEHIND, RUNNER_UP_BEHIND = 0.6, 0.35
_USUAL_PASSAGES = 2
_LAST_RUNNER_UP = 3


class Budget(NamedTuple):
    passages: int  # the most
    length: int  # characters to aim for, in all
    is_fixed: bool = False  # each passage gets an equal share, however little it adds

    @property
    def is_ample(self) -> bool:
        """Whether it has room for two passages."""
        return self.length >= _USUAL_PASSAGES * SNIPPET_LENGTH


def even(passages: int) -> Budget:
    return Budget(passages, passages * SNIPPET_LENGTH, is_fixed=True)


def budgets(request: SearchRequest, scores: Sequence[float]) -> list[Budget]:
    """A hit's share falls with its rank and its score. Whoever asks for more passages gets them for all."""
    if request.passages > _USUAL_PASSAGES:
        return [even(request.passages)] * len(scores)
    by_rank = _is_by_rank(request, scores)
    shares = [(score / scores[0]) / rank if by_rank else 1 for rank, score in enumerate(scores, 1)]
    total = PAGE_LENGTH * max(request.page_size, 5) / 10 / (sum(shares) or 1)
    longest = LONGEST if by_rank else _USUAL_PASSAGES * SNIPPET_LENGTH
    lengths = [int(min(max(total * share, SHORTEST), longest)) for share in shares]
    ahead = len(scores) - far_behind(request, scores)
    return [Budget(request.passages, it) if rank < ahead else even(0) for rank, it in enumerate(lengths)]


def far_behind(request: SearchRequest, scores: Sequence[float]) -> int:
    """Return how many of the last hits are so far behind the first that they get no passage."""
    if not (
        request.by_confidence and 0 < request.passages <= _USUAL_PASSAGES and _is_by_rank(request, scores)
    ):
        return 0
    if len(scores) < request.page_size:  # a short list costs little, and may be all that there is to read
        return 0
    ahead = max(
        rank
        for rank, score in enumerate(scores, 1)
        if score >= (RUNNER_UP_BEHIND if rank <= _LAST_RUNNER_UP else FAR_BEHIND) * scores[0]
    )
    return len(scores) - ahead


def _is_by_rank(request: SearchRequest, scores: Sequence[float]) -> bool:
    return (request.page, request.sort_by, request.sort_order) == (1, "score", "desc") and any(scores)
