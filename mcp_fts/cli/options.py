"""The options and arguments that several commands take."""

import os
import re
from collections.abc import Callable
from typing import Any, get_args

import click

from mcp_fts.model.fields import RANGE_FIELDS
from mcp_fts.model.search import Filter, Match, Mode, SortBy, SortOrder

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def located(path: str) -> str:
    """A file of the working folder, if there is one. Anything else is for the index to recognise."""
    return os.path.abspath(path) if os.path.isfile(path) else path


def limit_option(default: int, what: str) -> Decorator:
    return click.option("--limit", "-n", type=click.IntRange(1), default=default, help=what)


def choice_option(name: str, choices: object, what: str) -> Decorator:
    """The first of a `Literal`'s choices is the default."""
    return click.option(name, type=click.Choice(get_args(choices)), default=get_args(choices)[0], help=what)


def _together(*options: Decorator) -> Decorator:
    def declare(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    return declare


def _filter(text: str) -> Filter:
    if not (found := re.fullmatch(r"\s*(\w+)\s*(!?=)(.+)", text, re.DOTALL)):
        raise ValueError(f"{text!r} is not FIELD=VALUE, FIELD!=VALUE or FIELD=FROM..TO")
    field, sign, value = found.groups()
    if sign == "=" and field.lower() in RANGE_FIELDS and ".." in value:
        start, _, end = value.partition("..")
        return Filter(field, "range", start=start.strip() or None, end=end.strip() or None)
    return Filter(field, "eq" if sign == "=" else "not", value.strip())


FILTER_OPTION = click.option(
    "--filter",
    "-f",
    "filters",
    type=_filter,
    multiple=True,
    metavar="FIELD=VALUE",
    help="Also FIELD!=VALUE and FIELD=FROM..TO. Several values for one field are alternatives.",
)
MEMBER_OPTION = click.option(
    "--member", default="", metavar="NAME", help="A document in a ZIP file or mailbox."
)
matching = _together(
    choice_option("--match", Match, "How many words must occur."),
    click.option("--exact", is_flag=True, help="Words only as written, phrases with nothing between."),
    choice_option("--mode", Mode, "By words, meaning or both."),
)
sorting = _together(
    choice_option("--sort-by", SortBy, "What orders the hits."),
    choice_option("--sort-order", SortOrder, "Which way."),
)
