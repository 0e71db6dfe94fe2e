"""How long the pictures that are left will take."""

from collections import Counter, defaultdict, deque
from statistics import fmean

_RECENT = 50  # pictures
_GUESSED_SECONDS = 2.0


class Pace:
    """Each type of file has its own: most photographs show no print, and take a fraction of a page's time."""

    def __init__(self) -> None:
        self.left: Counter[str] = Counter()  # pictures, by the type of their file
        self._recent: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_RECENT))

    def note(self, file_type: str, seconds: float) -> None:
        self._recent[file_type].append(seconds)

    def of(self, file_type: str) -> float:
        """Return the seconds that a worker takes for one picture."""
        return fmean(self._recent.get(file_type) or [_GUESSED_SECONDS])

    def seconds_left(self, workers: int) -> int | None:
        """Return None until a picture has been timed."""
        if not (self._recent and (pictures := self.left.total())):
            return None
        seconds = sum(count * self.of(file_type) for file_type, count in self.left.items())
        return round(seconds / min(workers, pictures))
