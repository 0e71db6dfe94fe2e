"""A query's hits, its profile or the statistics, as a file of CSV, JSON or Markdown."""

import csv
import io
import json
import locale
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mcp_fts.model.research_options import Delimiter, ExportFormat
from mcp_fts.model.search import Hit
from mcp_fts.render.fields import Facts, checked, facts, names
from mcp_fts.render.json import to_data
from mcp_fts.render.markdown import encodable, escaped
from mcp_fts.render.shapes import rounded
from mcp_fts.text.wording import counted

SUFFIXES: dict[ExportFormat, str] = {"csv": ".csv", "json": ".json", "markdown": ".md"}

_OF_PASSAGE = {"passage": "text"} | {
    name: name for name in ("page", "line", "heading", "attachment", "chunk_id")
}
_COLUMNS = ("path", "member", *Facts.__annotations__, "standing", "score", *_OF_PASSAGE)
_USUAL = (
    "path",
    "member",
    "title",
    "author",
    "file_type",
    "modified_date",
    "score",
    "page",
    "passage",
    "date",
    "date_source",
)
_ALIASES = {"file_path": "path", "passages": "passage", "content": "passage", "text": "passage"}

_FORMULA = r'(?=[\s"]*[=+\-@＝＋－＠])'
_MARKUP = re.compile(r"[\\`*\[\]<>|&~]|(?<!\w)_|_(?!\w)")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")


class Table(NamedTuple):
    what: str
    rows: list[Sequence[object]]  # the first is the header
    data: dict[str, Any]  # the same, for JSON


def implied_by(name: str) -> ExportFormat | None:
    return next((kind for kind, suffix in SUFFIXES.items() if name.lower().endswith(suffix)), None)


def columns(fields: Sequence[str]) -> tuple[str, ...]:
    return checked([_ALIASES.get(name, name) for name in names(fields)] or _USUAL, _COLUMNS)


def needs_passage(chosen: Sequence[str]) -> bool:
    return not _OF_PASSAGE.keys().isdisjoint(chosen)


def of_hits(query: str, hits: Sequence[Hit], chosen: Sequence[str]) -> Table:
    if chosen == _USUAL and any(hit.document.standing for hit in hits):
        chosen = (*chosen, "standing")
    documents = []
    for hit in hits:
        known = {
            "path": hit.document.path,
            "member": hit.document.member,
            "standing": hit.document.standing,
            "score": rounded(hit.score),
            **facts(hit.document, chosen),
        }
        known |= {
            name: getattr(best, field) for best in hit.passages[:1] for name, field in _OF_PASSAGE.items()
        }
        documents.append({name: known.get(name) for name in chosen})
    rows = [chosen, *(list(each.values()) for each in documents)]
    return Table(
        counted(len(hits), "hit"), rows, {"query": query, "total": len(hits), "documents": documents}
    )


def of_report(what: str, report: object, fields: Sequence[str]) -> Table:
    data = to_data(report)
    data = {name: data[name] for name in checked(names(fields) or data, data)}
    return Table(what, [("name", "value"), *_flattened("", data)], data)


def encoded(table: Table, format: ExportFormat, delimiter: Delimiter) -> bytes:
    if format == "json":
        return encodable(json.dumps(table.data, ensure_ascii=False, indent=1) + "\n").encode()
    return encodable(_csv(table.rows, delimiter) if format == "csv" else _table(*table.rows)).encode()


def _flattened(name: str, value: object) -> Iterator[Sequence[object]]:
    if isinstance(value, dict | list | tuple):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flattened(f"{name}.{key}" if name else str(key), inner)
    else:
        yield name, value


def _csv(rows: list[Sequence[object]], delimiter: Delimiter) -> str:
    """Excel needs the byte-order mark to read UTF-8; in German, also semicolons and decimal commas."""
    german = delimiter == "semicolon" or (delimiter == "auto" and _is_german_system())
    # At a cell's start, and where one would start if a spreadsheet split at the other delimiter.
    formula = re.compile(rf"(^|{',' if german else ';'}(?!\s)){_FORMULA}")

    def cell(value: object) -> object:
        if isinstance(value, float):
            return str(value).replace(".", ",") if german else value
        if not isinstance(value, str):
            return value
        return (
            value.replace("T", " ") if _TIMESTAMP.fullmatch(value) else formula.sub(r"\1'", _one_line(value))
        )

    file = io.StringIO()
    csv.writer(file, delimiter=";" if german else ",").writerows(map(cell, row) for row in rows)
    return "\ufeff" + file.getvalue()


def _is_german_system() -> bool:
    return locale.setlocale(locale.LC_CTYPE).startswith(("de_", "de-", "German"))  # this only asks


def _table(header: Sequence[object], *rows: Sequence[object]) -> str:
    def cells(row: Sequence[object]) -> Iterator[str]:
        return (_MARKUP.sub(r"\\\g<0>", _one_line("" if value is None else str(value))) for value in row)

    return "".join(
        f"| {' | '.join(row)} |\n" for row in (map(str, header), ["---"] * len(header), *map(cells, rows))
    )


def _one_line(text: str) -> str:
    return escaped(re.sub(r"\s*[\t\r\n]\s*", " ", text))
