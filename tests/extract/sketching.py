"""PDF pages drawn from sketches in plain text, and what is read from them.

A file in `sketches/` has cases: a title after `===`, pages with `%%` between them, `=>`, and a result.

In a page, two spaces part phrases. A figure is flush right and all else flush left, at 6 points a column in
type of 10. `~` is a space within a phrase that is as wide as a column. `-` and `|` draw rules, and a line of
`#` shades the next one. Before a phrase, `*` is bold, `/` italic, `!` red, `^` larger and bold, `^^` larger
still, and `_` smaller. A line's step is 14 points; it is 11 after `<` and 6 after `,` in the first column.
"""

import re
from pathlib import Path

import pytest

from mcp_fts.document.blocks import Heading
from mcp_fts.document.writer import Writer
from tests.extract.samples import pdf, read

PROSE = ["Die Parteien halten ihre Abreden in dieser Urkunde fest und", "sind sich über alle Punkte einig."]

_PHRASE = re.compile(r"([*/!^_]*)([^\s|](?: ?[^\s|])*)")
_FIGURE = re.compile(r"(?!\d+\.\d+\.)[-(]?[$€]?\d[\d.,]*[-)%]*|[—–]")
_WIDTHS = {".": 278, ",": 278, "(": 333, ")": 333, "-": 333, "%": 889, "—": 1000}
_STEPS = {"<": 11, ",": 6}


def cases(name):
    """Return the pages and the result of each case in a file, as parameters."""
    text = Path(__file__).with_name("sketches").joinpath(f"{name}.txt").read_text("utf-8")
    found = re.findall(r"(?ms)^=== (.*?)\n(.*?)^=>\n(.*?)\n*(?=^===|\Z)", text)
    return [pytest.param(pages, result, id=title) for title, pages, result in found]


def drawn(sketch):
    """Return what draws the page, in pieces: each with its x, and its operators."""
    pieces, y = [], 810
    for line in sketch.replace("PROSE", "\n".join(PROSE)).split("\n"):
        if re.fullmatch(r"[-+ |]*--[-+ |]*|[# ]*#", line):
            for run in re.finditer(r"[-+]{2,}|#+", line):
                left, width = 33 + 6 * run.start(), 6 * (len(run[0]) - 1)
                shade = f"q .8 g {left} {y - 18} {width} 14 re f Q"
                pieces.append((0, shade if "#" in line else f"{left} {y - 4} m {left + width} {y - 4} l S"))
            continue
        step = _STEPS.get(line[:1], 14)
        y, line = y - step, line if step == 14 else " " + line[1:]
        for bar in re.finditer(r"\|", line):
            pieces.append((0, f"{33 + 6 * bar.start()} {y - 4} m {33 + 6 * bar.start()} {y + step - 4} l S"))
        pieces += (_phrase(found, y) for found in _PHRASE.finditer(line))
    return pieces


def _phrase(found, y):
    marks, text = found.groups()
    size = 7 if "_" in marks else 10 + 4 * marks.count("^")
    font = "B" if set(marks) & set("*^") else "I" if "/" in marks else "F"
    x = 30 + 6 * found.start()
    if _FIGURE.fullmatch(text) and size >= 10:
        x = 30 + 6 * found.end() - sum(_WIDTHS.get(sign, 556) for sign in text) * size / 1000
    shown = re.sub(r"[()\\]", r"\\\g<0>", text).replace("~", ") -600 (")
    return x, f"q {int('!' in marks)} 0 0 rg BT /{font} {size} Tf {x:.2f} {y} Td [({shown})] TJ ET Q"


def sketched(folder, pages, *, order=list, before="", **options):
    """Return the document. `order` may put the pieces of a page in another order of drawing."""
    contents = (before + " ".join(it for _, it in order(drawn(page))) for page in pages.split("%%\n"))
    return read(folder, "a.pdf", pdf(*contents, **options))


def by_columns(pieces):
    return sorted(pieces, key=lambda piece: piece[0] // 60)


def shown(document):
    """Return its lines. A table's rows follow a line with `#`, its header, and its caption in brackets."""
    writer, lines, table = Writer(), [], None
    for section in document.sections:
        text, spans = writer.write(section)
        rows = {span.start: span for span in spans if span.table}
        for line in re.finditer(".+", text):
            span = rows.get(line.start())
            if span and span.table is not table:
                table = span.table
                lines.append(
                    " ".join(filter(None, ["#", table.header, table.caption and f"[{table.caption}]"]))
                )
            if not span or span.kind == "row":
                lines.append(line[0])
    return "\n".join(lines)


def outline(document):
    """Return its title, and each change of heading. A `+` marks one that is not printed there."""
    lines, path = [f"title: {document.title}"] if document.title else [], ()
    for section in document.sections:
        is_printed = isinstance(section.blocks[0], Heading)
        if is_printed or section.heading != path:
            path = section.heading
            lines.append(f"{'' if is_printed else '+ '}{' > '.join(path)}".strip())
    return "\n".join(lines)
