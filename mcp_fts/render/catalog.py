"""What the index holds: its status, sources, unread files and terms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from mcp_fts.index import Index
from mcp_fts.model.catalog import Collection, FolderSummary, Sources, Statistics, Tree, Unread
from mcp_fts.model.crawl import Progress
from mcp_fts.model.documents import Reason
from mcp_fts.model.search import FacetCount
from mcp_fts.render import advice, indexing
from mcp_fts.render.markdown import code, inline, line, prose, size
from mcp_fts.text.wording import counted, day, timestamp

_FOLDERS_SHOWN = 50


def status(index: Index, statistics: Statistics, progress: Progress) -> str:
    held = [counted(statistics.documents, "document"), counted(statistics.chunks, "chunk")]
    lines = [
        f"{', '.join(held)} and {counted(statistics.words, 'distinct word')}, "
        f"from {counted(statistics.files, 'file')} ({size(statistics.source_size)}).",
        indexing.progress(progress),
        f"Index: {code(str(index.path))} ({size(statistics.size)})",
        f"Settings: {code(str(index.settings.home / 'config.toml'))}",
    ]
    if index.settings.semantic:
        model = line(index.settings.semantic_model)
        lines.append(
            f"Semantic search is on, with {model}: {counted(statistics.embedded, 'chunk')} embedded."
        )
    for name, counts in (("Languages", statistics.languages), ("File types", statistics.file_types)):
        if counts:
            lines.append(f"{name}: {_counts(counts)}")
    lines += [
        f"{name}: {day(span.earliest)} to {day(span.latest)}" for name, span in statistics.dates.items()
    ]
    lines += _folders(index, statistics.folders)
    lines += _first_unread(statistics.unread, statistics.unread_count, statistics.unread_reasons)
    if statistics.stale:
        lines += ["", f"Stale, with their last readable text: {statistics.stale_count:,}"]
        lines += [f"- {code(file.path)}: {prose(file.reason, 300)}" for file in statistics.stale]
        lines += _more(statistics.stale_count - len(statistics.stale))
    if statistics.skipped:
        lines += ["", "Skipped by rule:"]
        for skip in statistics.skipped:
            examples = f", such as {', '.join(map(code, skip.examples[:2]))}" if skip.examples else ""
            places = [f"{skip.count:,}{examples}"] if skip.count else []
            places += [f"{skip.parts:,} inside archives or mails"] if skip.parts else []
            lines.append(f"- {skip.rule}: {', and '.join(places)}")
    return "\n".join(lines)


def status_data(index: Index, statistics: Statistics, progress: Progress) -> dict[str, Any]:
    dates = {
        name: {"earliest": timestamp(span.earliest), "latest": timestamp(span.latest)}
        for name, span in statistics.dates.items()
    }
    where = {"index": str(index.path), "home": str(index.settings.home)}
    return asdict(statistics) | {"dates": dates, "indexing": asdict(progress)} | where


def sources(index: Index, found: Sources, progress: Progress) -> str:
    lines = [indexing.progress(progress), *_folders(index, found.folders)]
    if found.collections:
        lines += ["", "Collections, with their documents:", *map(_collection, found.collections)]
        lines += _more(found.collection_count - len(found.collections))
    return "\n".join([*lines, *_first_unread(found.unread, found.unread_count, found.unread_reasons)])


def tree(found: Tree) -> str:
    lines = [f"Collection {inline(found.collection)}: {counted(found.documents, 'document')}."]
    for entry in found.entries:
        name = code(entry.name + "/" * entry.is_folder)
        count = f" ({entry.documents:,})" if entry.is_folder or entry.documents > 1 else ""
        unlisted = f", {counted(entry.omitted, 'entry', 'entries')} not listed" if entry.omitted else ""
        lines.append(f"{'  ' * entry.depth}- {name}{count}{unlisted}")
    if found.omitted:
        lines.append(f"Not listed: {counted(found.omitted, 'file')}. Give a folder as `path` to see its own.")
    return "\n".join(lines)


def unread(files: Sequence[Unread], next_offset: int | None = None) -> str:
    onwards = [f"To go on, ask again with offset={next_offset}."] if next_offset else []
    return "\n".join([*_unread(files), *onwards]) or "No unread documents."


def terms(found: Sequence[FacetCount], prefix: str, field: str) -> str:
    asked = f"{line(field)} starting with {code(line(prefix))}" if prefix else line(field)
    if not found:
        return f"No term in {asked}."
    return "\n".join(
        [f"Terms in {asked}, with their documents:", *(f"- {_counts([each])}" for each in found)]
    )


def terms_data(found: Sequence[FacetCount], field: str) -> dict[str, Any]:
    return {"field": field, "terms": [asdict(each) for each in found]}


def _folders(index: Index, folders: Sequence[FolderSummary]) -> Iterator[str]:
    yield ""
    yield "Folders:" if folders else f"No folder has been added. {advice.add_folder(index)}"
    for folder in folders[:_FOLDERS_SHOWN]:
        facts = [counted(folder.documents, "document")]
        facts += [f"{folder.unread:,} unread"] if folder.unread else []
        facts += [f"collection {inline(folder.collection)}"] if folder.collection else []
        facts += [f"offline: {prose(folder.offline, 300)}"] if folder.offline else []
        yield f"- {code(folder.path)}: {', '.join(facts)}"
    yield from _more(len(folders) - _FOLDERS_SHOWN)
    if any(folder.offline for folder in folders):
        yield advice.moved_folder(index)


def _collection(collection: Collection) -> str:
    versions = f", versions {_counts(collection.versions[:10])}" if collection.versions else ""
    return f"- {inline(collection.name, 100)}: {collection.documents:,}{versions}"


def _first_unread(files: Sequence[Unread], count: int, reasons: Iterable[FacetCount]) -> list[str]:
    if not count:
        return []
    return ["", f"Unread, wholly or in part: {_counts(reasons)}", *_unread(files, count - len(files))]


def _unread(files: Sequence[Unread], omitted: int = 0) -> Iterator[str]:
    """What would help is said once, and not again for each file with the same trouble."""
    said = set()
    for file in files:
        member = f" member {code(file.member)}" if file.member else ""
        part = f" ({inline(file.part)})" if file.part else ""
        detail = "" if file.detail in said else f". {prose(file.detail, 400)}"
        said.add(file.detail)
        yield f"- {code(file.path)}{member}{part}: {file.reason}{detail}"
    yield from _more(omitted)
    if any(file.reason == Reason.TOO_LARGE for file in files):
        yield advice.raise_limit()


def _counts(counts: Iterable[FacetCount]) -> str:
    return ", ".join(f"{inline(each.value, 100)} ({each.count:,})" for each in counts)


def _more(number: int) -> list[str]:
    return [f"- and {number:,} more"] if number > 0 else []
