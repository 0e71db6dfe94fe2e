"""Escaping: whatever comes from a document stays text in a reply."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")
# Controls, which a terminal would obey; line separators; and marks that reorder the text around them.
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# What a backslash must follow. Placed there, no backslash of the text's own can undo it.
_LIVE = re.compile(
    r"""
      \](?=\()                                               # the text of a link or picture
    | ^[ \t>*+\d.)-]*\[(?:\\.|[^\[\]\\]){0,999}\](?=:)       # the label of a link's definition
    | <(?=[!?]|[A-Za-z][\w.+-]*(?:[\s/:]|$)|(?i:script|style))  # a tag that may have attributes, or a link
    | ^[ \t>*+\d.)-]*<(?=[A-Za-z/])                          # the start of a block of HTML
    """,
    re.M | re.X,
)
_BACKTICK = re.compile(r"(\\*)`")  # one could pair with that of a path, and expose it
_ASTERISKS = re.compile(r"\*{2,}|^\*|\*$")


def encodable(text: str) -> str:
    """Without lone surrogates, which stand for the bytes of a name that is not UTF-8."""
    try:
        text.encode()  # ten times as fast as the search
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def escaped(text: str) -> str:
    """On one line, with control characters written out."""
    return text if text.isprintable() else _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def printable(text: str) -> str:
    """With its lines kept, and no other control character."""
    if text.replace("\n", " ").isprintable():
        return text
    return "\n".join(map(escaped, text.replace("\r\n", "\n").split("\n")))


def line(text: str, width: int = 200) -> str:
    """A title, name or heading: on one line, and no longer than `width`."""
    text = " ".join(text.split())
    return escaped(text if len(text) <= width else text[: width - 1] + "…")


def unstarred(text: str) -> str:
    """With the asterisks escaped that could pass for the `**` around a match, or run into it."""
    return _ASTERISKS.sub(lambda found: "\\*" * len(found[0]), text) if "*" in text else text


def inert(text: str) -> str:
    """With the Markdown and HTML escaped that would make a link, load a picture or hide text."""
    return _LIVE.sub(r"\g<0>\\", text) if "]" in text or "<" in text else text


def inline(text: str, width: int = 200) -> str:
    """A title, name or heading as Markdown text: on one line, and with nothing in it that acts."""
    return inert(_BACKTICK.sub(r"\1\1\\`", unstarred(line(text, width))))


def prose(text: str, width: int = 200) -> str:
    """A message of ours that may quote a name or a word."""
    text = line(text, width)
    is_paired = text.count("`") % 2 == 0 and "``" not in text and "\\`" not in text
    return inert(text if is_paired else _BACKTICK.sub(r"\1\1\\`", text))


def code(text: str) -> str:
    """A path or name exactly as it is, in a code span that it cannot close."""
    if "`" not in text:
        return f"`{escaped(text)}`"
    ticks = _ticks(text, 1)
    return f"{ticks} {escaped(text)} {ticks}"


def fenced(text: str) -> str:
    """A document's text as it is, in a fence that it cannot close."""
    ticks = _ticks(text, 3)
    return "\n".join([ticks, *map(escaped, text.strip("\n").splitlines()), ticks])


def part_heading(kind: str, number: int, asked: str, error: str | None) -> str:
    """Above one of several replies in one."""
    heading = (
        f"{chr(10) * (number > 1)}# {kind} {number}: {code(line(asked, 150 if asked.isprintable() else 50))}"
    )
    return f"{heading}\nFailed: {inert(error)}" if error else heading


def _ticks(text: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, re.findall("`+", text)), default=0))


def size(number: float) -> str:
    for unit in ("bytes", "kB", "MB"):
        if number < 999.5:
            return f"{number:.3g} {unit}"
        number /= 1000
    return f"{number:,.1f} GB"


def go_on(offset: int | None) -> list[str]:
    """The last line of a reply that was cut, if it was."""
    return [f"To go on, ask again with offset={offset}."] if offset else []
