"""One engine's reading of a picture, and how far it can be trusted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from PIL import Image, ImageDraw

from mcp_fts.extract.readers.ocr.boxes import Box, print_height
from mcp_fts.extract.readers.ocr.screening import printed_area

# Shares of a picture's print that were read with confidence:
_CLEAN = 0.97
_TRUSTED = 0.85
_LEGIBLE = 0.35
_MANY = 100  # characters
# Overlooked print, in squares of a line's height:
_A_WORD = 3
_A_LINE = 25


@dataclass(frozen=True)
class Reading:
    picture: Image.Image  # turned as it was read
    boxes: list[Box]
    smudged: float = 0  # pixels of lines that the engine found and gave up on

    @cached_property
    def characters(self) -> int:
        """The letters and digits that the engine is sure of."""
        return sum(sum(map(str.isalnum, box.text)) for box in self.boxes if box.sure)

    @cached_property
    def overlooked(self) -> float:
        """The pixels of print outside all boxes. An engine says nothing of what it misses."""
        rest = self.picture.copy()
        for box in self.boxes:
            margin = box.height / 4
            ImageDraw.Draw(rest).rectangle(
                (box.left - margin, box.top - margin, box.right + margin, box.bottom + margin), 255
            )
        return max(self.smudged, printed_area(rest))

    @cached_property
    def share(self) -> float:
        """Of the print, how much is read for sure."""
        found = sum(box.area for box in self.boxes)
        return self._sure_share(str.isalnum) * found / (found + self.overlooked) if self.characters else 0

    @property
    def clean(self) -> bool:
        """No further try is worth its time."""
        return self._reaches(_CLEAN, _A_WORD) and self._sure_share(str.isdigit) == 1

    @property
    def doubtful(self) -> bool:
        return not self._reaches(_TRUSTED, _A_LINE) or self._sure_share(str.isdigit) < _TRUSTED

    @property
    def legible(self) -> bool:
        return bool(self.characters) and self._sure_share(str.isalnum) >= _LEGIBLE

    @property
    def upright(self) -> bool:
        """A few letters on their side may pass for other signs."""
        return self.legible and (self.characters >= _MANY or not self.doubtful)

    def completed(self, other: "Reading") -> "Reading":
        """With what only another reading of the same picture has found."""
        added = [new for new in other.boxes if new.sure and not any(map(new.overlaps, self.boxes))]
        return Reading(self.picture, self.boxes + added)

    def _reaches(self, share: float, overlooked: float) -> bool:
        return self.share >= share and self.overlooked < overlooked * print_height(self.boxes) ** 2

    def _sure_share(self, counts: Callable[[str], bool]) -> float:
        sure = [box.sure for box in self.boxes for character in box.text if counts(character)]
        return sum(sure) / len(sure) if sure else 1
