"""The values of a form's fields, each put on the line of its label."""

from collections.abc import Sequence

from mcp_fts.extract.readers.layout.geometry import Phrase
from mcp_fts.extract.readers.pdf.annotations import Field
from mcp_fts.extract.readers.pdf.marks.sheet import Sheet

_LINE = 12  # points: the height of a field's first line


def fill_in(sheet: Sheet, fields: Sequence[Field]) -> None:
    """Write each value beside its label, which stands level with its field or else right above it."""
    printed = set(sheet.phrases) if fields else set()
    for value, area, is_box in fields:
        left, top, right, bottom = area.edges(sheet.turn)
        text, line = " ".join(value.split()), min(bottom - top, _LINE)
        level = [it for it in sheet.between(top + line / 4, bottom + line / 4) if it in printed]
        if any(text in it.text and left <= it.left + 1 and it.right <= right + 1 for it in level):
            continue  # the page prints it too
        above = [
            it
            for it in sheet.between(top - line, top + line / 2)
            if it in printed and abs(it.left - left) < line
        ]
        label = _nearest(level, left, right, top + line)
        if above and not is_box and not (label and label.right < left + line and label.text.endswith(":")):
            label = above[-1]
            left = label.right + label.size / 2
        width = min(abs(right - left), len(text) * line / 2)
        sheet.write(text, left, left + width, label.y if label else bottom, label)


def _nearest(phrases: Sequence[Phrase], left: float, right: float, y: float) -> Phrase | None:
    return min(phrases, key=lambda it: max(it.left - right, left - it.right, 0) + abs(it.y - y), default=None)
