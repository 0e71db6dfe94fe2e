"""Terms whose signs count. Their words find the candidates, and a pattern says which of those match."""

import re
from typing import NamedTuple

from mcp_fts.query import signs
from mcp_fts.query.terms import bare
from mcp_fts.query.tree import Phrase, Word
from mcp_fts.text.normalise import MARKS

_MARKS = f"[{''.join(MARKS)}]*"  # which stored text has around some characters
_APOSTROPHES = "'’"
_BETWEEN_WORDS = r"[\W_]+"
_SIGN = re.compile(r"[^\w\s]")


class Signed(NamedTuple):
    shape: re.Pattern[str]
    spellings: tuple[str, ...]  # a match has the words of one of these
    tag: str | None = None  # a document with this tag matches, whatever its text


def signed(leaf: Word | Phrase, text: str, *, exact: bool) -> Signed | None:
    """Return what a leaf asks for beyond its words, if anything. `text` is its own, cleaned."""
    if link := signs.LINK.fullmatch(text):
        return _link(link["name"].strip())
    if signs.TAG.fullmatch(text):
        name = _written(text[1:])
        hashtag = re.compile(rf"#(?<![\w#&/]#)(?:{name}(?![\w-])|\[\[{name}\]\])", re.I)
        return Signed(hashtag, (text,), None if leaf.field == "content" else text[1:])
    if section := signs.SECTION.fullmatch(text):
        return _section(section["number"])
    if not bare(text):
        return Signed(re.compile(_MARKS.join(map(re.escape, text))), (text,))
    is_quoted = isinstance(leaf, Phrase) and leaf.slop is None and leaf.field in (None, "content")
    if is_quoted and exact and _SIGN.search(text):
        return Signed(re.compile(_whole(text)), (text,))
    if is_quoted and exact and text != text.lower():
        # No sign is asked for, so a comma or a table's bar may part the words.
        return Signed(re.compile(_BETWEEN_WORDS.join(map(_whole, text.split()))), (text,))
    if signs.TASK.match(text) or (is_quoted and signs.EMOJI.search(text)):
        return Signed(re.compile(_whole(text), re.I), (text,))
    if text.startswith("."):  # ASP.NET has .NET, and example.net has not
        name = _written(text)
        shape = rf"(?i:{name})\b" if text.islower() else rf"(?:{name}|(?<![\w.])(?i:{name}))\b"
        return Signed(re.compile(shape), (text,))
    return None


def _link(target: str) -> Signed:
    """Return the links to a note, with any folder, heading or alias, and as Markdown writes them."""
    folder, _, name = target.removesuffix(".md").rpartition("/")
    above = rf"(?:(?:[^\[\]|\n]*/)?{_written(folder)}/)?" if folder else r"(?:[^\[\]|\n]*/)?"
    wiki = rf"\[\[ *{above}{_written(name)}(?:\.md)? *(?:\\?[|¦#^][^\[\]\n]*)?\]\]"
    encoded = name.replace(" ", "%20")
    inline = rf"\]\(<?(?:[^():\n]*/)?(?:{_written(name)}|{_written(encoded)})\.md(?:#[^()\n]*)?>?\)"
    return Signed(re.compile(f"{wiki}|{inline}", re.I), (name, encoded))


def _section(number: str) -> Signed:
    """Return a section of a law, also in a list like `§§ 12, 13`, spelled out or with its letter apart."""
    spaced = re.sub(r"(?=[a-z])", " ", number)
    before = r"§§\s*(?:\d+[a-z]?(?:,| und| u\.| bis| ?[–-])\s*)+|§§?\s*|\bParagra(?:ph|f)(?:en)?\s+"
    letter = r"\w| [a-e]\b(?!\. ?\w\.)"  # which makes it another section, unlike that of "a. F."
    shape = rf"(?:{before})(?:{re.escape(number)}|{re.escape(spaced)})(?!{letter})"
    return Signed(re.compile(shape, re.I), (number, spaced))


def _whole(text: str) -> str:
    """Return a pattern for the text that does not begin or end inside a word."""
    start = r"(?<![^\W_])" if text[0].isalnum() else ""
    end = r"(?![^\W_])" if text[-1].isalnum() else ""
    return start + _written(text) + end


def _written(text: str) -> str:
    """Return a pattern for the text as it is stored, however its lines are broken."""
    return _MARKS.join(map(_character, text))


def _character(character: str) -> str:
    if character.isspace():
        return r"\s+"
    return f"[{_APOSTROPHES}]" if character in _APOSTROPHES else re.escape(character)
