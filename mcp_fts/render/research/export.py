"""A query's hits, its profile or the statistics, as a file of CSV, JSON or Markdown."""

import csv
import io
import json
import locale
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from mcp_fts.errors import InvalidRequest
from mcp_fts.index import Index
from mcp_fts.model.research_options import Delimiter, ExportFormat, ExportSubject, ProfilePart
from mcp_fts.model.search import Hit, SearchRequest
from mcp_fts.render import catalog, reports
from mcp_fts.render.fields import VALUES
from mcp_fts.render.markdown import code, encodable, escaped
from mcp_fts.text.wording import counted

SUFFIXES: dict[ExportFormat, str] = {"csv": ".csv", "json": ".json", "markdown": ".md"}


def implied_by(name: str) -> ExportFormat | None:
    return next((kind for kind, suffix in SUFFIXES.items() if name.lower().endswith(suffix)), None)


def _of_document(value: Callable[[Any], object]) -> Callable[[Hit], object]:
    return lambda hit: value(hit.document)


def _of_passage(name: str) -> Callable[[Hit], object]:
    return lambda hit: getattr(hit.passages[0], name) if hit.passages else None


_PASSAGE_COLUMNS = {"passage": _of_passage("text")} | {
    name: _of_passage(name) for name in ("page", "line", "heading", "attachment", "chunk_id")
}
COLUMNS: dict[str, Callable[[Hit], object]] = {
    "path": lambda hit: hit.document.path,
    "member": lambda hit: hit.document.member,
    **{name: _of_document(value) for name, value in VALUES.items()},
    "score": lambda hit: reports.plain(hit.score),
    **_PASSAGE_COLUMNS,
}
_USUAL = ("path", "member", "title", "author", "file_type", "modified_date", "score", "page", "passage")
_ALIASES = {"file_path": "path", "passages": "passage", "content": "passage", "text": "passage"}

_FORMULA = r'(?=[\s"]*[=+\-@＝＋－＠])'
_MARKUP = re.compile(r"[\\`*\[\]<>|&~]|(?<!\w)_|_(?!\w)")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")


@dataclass(frozen=True)
class Export:
    subject: ExportSubject = "hits"
    format: ExportFormat = "csv"
    fields: tuple[str, ...] = ()
    delimiter: Delimiter = "auto"


def write(index: Index, request: SearchRequest, export: Export, target: Path | None) -> str:
    """Returns what to tell of it."""
    names = " ".join(export.fields).replace(",", " ").lower().split()
    rows: list[Sequence[object]]
    if export.subject == "hits":
        header = _checked([_ALIASES.get(name, name) for name in names] or list(_USUAL), list(COLUMNS))
        passages = int(any(name in _PASSAGE_COLUMNS for name in header))
        hits = index.research.all_hits(replace(request, passages=passages))
        rows = [[COLUMNS[name](hit) for name in header] for hit in hits]
        documents = [dict(zip(header, row, strict=True)) for row in rows]
        data: dict[str, Any] = {"query": request.query, "total": len(rows), "documents": documents}
        what = counted(len(rows), "hit")
    else:
        if export.subject == "profile":
            data = reports.plain(index.research.profile(request, get_args(ProfilePart)))
        else:
            data = catalog.status_data(index, index.statistics(), index.progress())
        data = {name: data[name] for name in _checked(names or list(data), list(data))}
        header, rows, what = ["name", "value"], list(_flattened("", data)), f"the {export.subject}"

    if export.format == "json":
        content = json.dumps(data, ensure_ascii=False, indent=1) + "\n"
    else:
        content = _csv([header, *rows], export.delimiter) if export.format == "csv" else _table(header, rows)
    path = index.research.write_export(encodable(content).encode(), SUFFIXES[export.format], target)
    return f"Wrote {what} to {code(str(path))}"


def _checked(names: list[str], known: list[str]) -> list[str]:
    if unknown := [name for name in names if name not in known]:
        raise InvalidRequest(f"`fields` has no {unknown[0][:60]!r}. Choose from: {', '.join(known)}.")
    return list(dict.fromkeys(names))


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


def _table(header: list[str], rows: list[Sequence[object]]) -> str:
    def cells(row: Sequence[object]) -> Iterator[str]:
        return (_MARKUP.sub(r"\\\g<0>", _one_line("" if value is None else str(value))) for value in row)

    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *map(cells, rows)))


def _one_line(text: str) -> str:
    return escaped(re.sub(r"\s*[\t\r\n]\s*", " ", text))
