"""The numbers of headings, such as "2.1", "§ 3" and "Item 7A.", and what they say of one another."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# Smaller is further out. A filing's items count on through its parts, so a part adds nothing to a citation.
_DIVISIONS = {"teil": 0, "part": 0, "kapitel": 1, "chapter": 1, "anhang": 1, "appendix": 1, "anlage": 1}
_DIVISIONS |= {"annex": 1, "item": 0, "abschnitt": 2, "section": 2, "note": 2}
_DIVISIONS |= {"§": 3, "art.": 3, "artikel": 3, "article": 3}
_DIVISION = "|".join(map(re.escape, _DIVISIONS))
_NUMBER = re.compile(
    rf"""(?:
        (?P<word>(?i:{_DIVISION})) (?:\ |(?=\d)) (?P<named>\d+(?:\.\d+)*[a-zA-Z]?|[IVX]+|[A-Z])
        | (?P<decimal>(?:[1-9]\d?|[A-Z](?=\.\d))(?:\.\d\d?)*)
        | (?P<letter>[IVX]+(?=\.)|[A-H](?=\.|\ [A-Z]))
    ) (?:[.:]?\ | [.:]?$ | [.–—](?=[A-Z]))""",
    re.VERBOSE,
)
_PLACE = re.compile(r"\d+|[IVX]+|[A-Za-z]")
_ROMAN = {"I": 1, "V": 5, "X": 10}


class Number(NamedTuple):
    word: str  # such as "chapter"; empty for a bare number
    series: str  # of numbers that count on from one another
    places: tuple[int, ...]
    length: int  # in characters


def of(text: str) -> Number | None:
    """Return the number that a line begins with."""
    if not (found := _NUMBER.match(text)):
        return None
    word, written = (found["word"] or "").lower(), found["named"] or found["decimal"] or found["letter"]
    places = tuple(map(value, _PLACE.findall(written)))
    series = word or ("1" if found["decimal"] else "I" if written[0] in _ROMAN else "A")
    return Number(word, series, places, found.end())


def holds(outer: Number, inner: Number) -> bool | None:
    """Whether the second heading lies within the first one's section, or None if numbers do not tell."""
    if outer.series == inner.series:
        is_lettered = inner.places[-1] >= ord("A")  # Item 7A follows Item 7
        return not is_lettered and outer.places == inner.places[: len(outer.places)] != inner.places
    if outer.word and inner.word:
        return _DIVISIONS[outer.word] < _DIVISIONS[inner.word]
    if _DIVISIONS.get(outer.word) == 1 and len(inner.places) > 1:
        return outer.places == inner.places[:1]  # "Chapter 2" and "2.1"
    return False if inner.word and _DIVISIONS[inner.word] < 2 else None


def followed(numbers: Sequence[Number | None]) -> Iterator[int]:
    """Yield the places of those after which their series counts on, so that their section has a sure end."""
    last: dict[tuple[str, tuple[int, ...]], tuple[int, Number]] = {}
    for at, number in enumerate(numbers):
        if number is None:
            continue
        depth = 1 if number.word else len(number.places)
        key = number.series, number.places[: depth - 1]
        if key in last:
            place, (_, _, before, _) = last[key]
            if before < number.places and number.places[depth - 1] - before[depth - 1] <= 1:
                yield place
        last[key] = at, number


def value(place: str) -> int:
    """Return what figures, a Roman numeral in capitals or a letter count for."""
    if place.isdigit():
        return int(place)
    if place[0] not in _ROMAN:
        return ord(place.upper())
    values = [_ROMAN[letter] for letter in place]
    return sum(-value if value < max(values[at:]) else value for at, value in enumerate(values))
