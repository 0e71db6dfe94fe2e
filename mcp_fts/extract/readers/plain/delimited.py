"""CSV and TSV: one row a line, whatever the separator, cited by line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from mcp_fts.extract.sections import table_row
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Document, Section

_SEPARATORS = "\t;|,"  # a tie goes to the first: commas are also decimal signs
_DECLARED = re.compile(r"sep=(.)(?=\n)", re.I)  # a first line that Excel understands
_QUOTED = re.compile(r'"[^"]*"')
_AMOUNT = re.compile(r"-?[\d.]+(?:,\d*)?(?: ?(?:€|EUR|%))?")
_SAMPLE = 50_000


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else _separator(text[:_SAMPLE])
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = io.StringIO(text[declared.end() :] if declared else text)
    table = io.StringIO()
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        # A cell's line breaks move behind its row, so that the row is one line and the next keeps its number.
        table.write(table_row(row) + "\n" * (1 + "".join(row).count("\n")))
    yield Document([Section(table.getvalue(), line=1)])


def _separator(sample: str) -> str:
    """The one that most lines hold equally often. Unlike `csv.Sniffer`, this bears titles and empty rows."""
    lines = _QUOTED.sub("", sample).split("\n")

    def agreeing(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    if "," not in lines[0] and all(_AMOUNT.fullmatch(row.strip()) for row in lines[1:] if row.strip()):
        return ";"  # one column of amounts under its name
    return max(_SEPARATORS, key=agreeing)
