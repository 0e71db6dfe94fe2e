"""A document as it is shown to the user: a page's picture with boxes, and where a quote stands."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle on a picture, in fractions of its width and height, from its top left corner."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class BoxedPage:
    """A page's picture, and the boxes to lay over it. A scan without a text layer has none."""

    page: int
    pages: int  # of the whole file
    image: str  # a `data:` URL
    width: int  # pixels
    height: int
    boxes: list[Box]
