"""What an engine reads: words with their places."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple


class Box(NamedTuple):
    """A word or a run of words, in the pixels of a level picture."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    sure: bool = True  # the engine is confident of the text

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return (self.right - self.left) * self.height

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )


def print_height(boxes: Sequence[Box]) -> float:
    return median(box.height for box in boxes)
