"""What a query's leaves become in this index: the forms of their words."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple


class Tier(IntEnum):
    """How close a match is to what was typed, closest first."""

    EXACT = 0
    LEMMA = 1  # another form or spelling of the word
    STEM = 2  # a relative: housing, house
    PART = 3  # a compound that holds it, or a phrase's words near one another


class Form(NamedTuple):
    tier: Tier
    documents: int  # how many hold it
    language: str | None = None  # if only one language's keys lead to it


Forms = dict[str, Form]
# Gives the offsets in a text at which a true match has a word: 3 3 24 is a day only in some notations.
Check = Callable[[str], Iterable[int]]


@dataclass(frozen=True, eq=False)
class Sequence:
    """Words side by side, each in any of its forms."""

    slots: tuple[Forms, ...]
    slop: int = 0  # if not 0, so many other words may stand among them, and their order is free
    tier: Tier = Tier.EXACT  # the closest that a match of it can be
    check: Check | None = None  # where its words could also be something else


class Literal(NamedTuple):
    """How a term with signs was typed. A match is exact only where the text has just that."""

    pattern: re.Pattern[str]
    otherwise: Tier


@dataclass(eq=False)
class Term:
    """One thing to look for. It occurs where any of its forms or sequences does."""

    text: str  # as typed
    field: str | None
    forms: Forms
    sequences: tuple[Sequence, ...] = ()
    literal: Literal | None = None
    shape: re.Pattern[str] | None = None  # if its signs count, what a match is. Its words only lead to one
    signs: str | None = None  # if it has no word, what the text is scanned for
    tag: str | None = None  # a document with this tag matches too
    periods: tuple[tuple[str, str], ...] = ()  # the first and last day of each that it may name
    collections: tuple[str, ...] = ()  # those that it names; all their documents match it
    weight: float = 0.0  # in the score; a term that is only excluded has none
    implied: bool = False  # not typed, but half of a compound that was
    halves: tuple["Term", ...] = ()  # in a partial match, they stand in for a compound that is absent
