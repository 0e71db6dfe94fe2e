"""CSV and TSV: one row a line, whatever the separator, cited by line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from mcp_fts.document import table
from mcp_fts.document.blocks import Document, Row, Section, Table
from mcp_fts.extract.source import Source
from mcp_fts.text import figures

_SEPARATORS = "\t;|,"  # a tie goes to the first: commas are also decimal signs
_DECLARED = re.compile(r"sep=(.)(?=\n)", re.I)  # a first line that Excel understands
_QUOTED = re.compile(r'"[^"]*"')
_BETWEEN_SEPARATORS = re.compile(r"[;\t][-+]?[\d.]+,\d+(?=[;\t\n])")
_SAMPLE = 50_000


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else _separator(text[:_SAMPLE])
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = io.StringIO(text[declared.end() :] if declared else text)
    # A cell's line breaks move behind its row, so that the row is one line and the next keeps its number.
    rows = [
        Row(cells, inner_lines="".join(cells).count("\n"))
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True)
    ]
    yield Document([Section(list(table.settled(Table(rows, is_data=True, keeps_lines=True))), line=1)])


def _separator(sample: str) -> str:
    """Return the one that most lines hold equally often. Unlike `csv.Sniffer`, this bears titles and gaps."""
    # Every line of a statement has a decimal comma, while its titles have fewer semicolons than its rows.
    sample = _QUOTED.sub('""', sample)
    lines = _BETWEEN_SEPARATORS.sub(lambda cell: cell[0].replace(",", ""), sample).split("\n")

    def agreeing(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    values = [line.strip() for line in lines[1:] if line.strip()]
    if "," not in lines[0] and values and all(map(figures.kind, values)):
        return ";"  # one column of amounts under its name
    return max(_SEPARATORS, key=agreeing)
