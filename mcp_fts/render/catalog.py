"""What the index holds: its status, sources, unread files and terms."""

from collections.abc import Iterable, Iterator, Sequence

from mcp_fts.model.catalog import Collection, FolderSummary, Tree, Unread
from mcp_fts.model.crawl import Unreachable
from mcp_fts.model.documents import Reason
from mcp_fts.model.replies import SourceList, Status, Terms, UnreadList
from mcp_fts.model.search import FacetCount
from mcp_fts.render import advice, indexing
from mcp_fts.render.markdown import code, go_on, inline, line, prose, size
from mcp_fts.render.view import View
from mcp_fts.text.wording import bullets, counted, day

_FOLDERS_SHOWN = 50
_FILES_SHOWN = 10  # of the unread and the stale ones, in the status


def status(found: Status, view: View) -> list[str]:
    statistics = found.statistics
    held = [counted(statistics.documents, "document"), counted(statistics.chunks, "chunk")]
    lines = [
        f"{', '.join(held)} and {counted(statistics.words, 'distinct word')}, "
        f"from {counted(statistics.files, 'file')} ({size(statistics.source_size)}).",
        *indexing.progress(found.indexing, view),
        f"Index: {code(found.index)} ({size(statistics.size)})",
        f"Settings: {code(str(view.setup.home / 'config.toml'))}",
    ]
    if found.semantic_model:
        model = line(found.semantic_model)
        lines.append(
            f"Semantic search is on, with {model}: {counted(statistics.embedded, 'chunk')} embedded."
        )
    for name, counts in (("Languages", statistics.languages), ("File types", statistics.file_types)):
        if counts:
            lines.append(f"{name}: {_counts(counts)}")
    lines += [
        f"{name}: {day(span.earliest)} to {day(span.latest)}" for name, span in statistics.dates.items()
    ]
    lines += _folders(statistics.folders, statistics.unreachable, view)
    lines += _first_unread(statistics.unread, statistics.unread_count, statistics.unread_reasons, view)
    if statistics.stale:
        lines += ["", f"Stale, with their last readable text: {statistics.stale_count:,}"]
        stale = [f"{code(file.path)}: {prose(file.reason, 300)}" for file in statistics.stale]
        lines += bullets(stale, _FILES_SHOWN, statistics.stale_count)
    if statistics.skipped:
        lines += ["", "Skipped by rule:"]
        for skip in statistics.skipped:
            examples = f", such as {', '.join(map(code, skip.examples[:2]))}" if skip.examples else ""
            places = [f"{skip.count:,}{examples}"] if skip.count else []
            places += [f"{skip.parts:,} inside archives or mails"] if skip.parts else []
            lines.append(f"- {skip.rule}: {', and '.join(places)}")
    return lines


def sources(found: SourceList | Tree | UnreadList, view: View) -> list[str]:
    if isinstance(found, Tree):
        return _tree(found)
    if isinstance(found, UnreadList):
        lines = [*_unread(found.unread, view), *indexing.unreachable(found.unreachable)]
        return [*lines, *go_on(found.next_offset)] or ["No unread documents."]
    held = found.sources
    lines = [*indexing.progress(found.indexing, view), *_folders(held.folders, held.unreachable, view)]
    if held.collections:
        lines += ["", "Collections, with their documents:"]
        lines += bullets([*map(_collection, held.collections)], total=held.collection_count)
    return [*lines, *_first_unread(held.unread, held.unread_count, held.unread_reasons, view)]


def _tree(found: Tree) -> list[str]:
    lines = [f"Collection {inline(found.collection)}: {counted(found.documents, 'document')}."]
    for entry in found.entries:
        name = code(entry.name + "/" * entry.is_folder)
        count = f" ({entry.documents:,})" if entry.is_folder or entry.documents > 1 else ""
        unlisted = f", {counted(entry.omitted, 'entry', 'entries')} not listed" if entry.omitted else ""
        lines.append(f"{'  ' * entry.depth}- {name}{count}{unlisted}")
    if found.omitted:
        lines.append(f"Not listed: {counted(found.omitted, 'file')}. Give a folder as `path` to see its own.")
    return lines


def terms(found: Terms, _: View) -> list[str]:
    asked = line(found.field) + (f" starting with {code(line(found.prefix))}" if found.prefix else "")
    if not found.terms:
        return [f"No term in {asked}."]
    return [f"Terms in {asked}, with their documents:", *(f"- {_counts([each])}" for each in found.terms)]


def _folders(
    folders: Sequence[FolderSummary], unreachable: Sequence[Unreachable], view: View
) -> Iterator[str]:
    yield ""
    yield "Folders:" if folders else f"No folder has been added. {advice.add_folder(view.setup)}"
    yield from bullets([*map(_folder, folders)], _FOLDERS_SHOWN)
    yield from indexing.unreachable(unreachable)
    if any(folder.offline for folder in folders):
        yield advice.moved_folder(view.setup)


def _folder(folder: FolderSummary) -> str:
    facts = [counted(folder.documents, "document")]
    facts += [f"{folder.unread:,} unread"] if folder.unread else []
    facts += [f"collection {inline(folder.collection)}"] if folder.collection else []
    facts += ["offline"] if folder.offline else []
    return f"{code(folder.path)}: {', '.join(facts)}"


def _collection(collection: Collection) -> str:
    versions = f", versions {_counts(collection.versions[:10])}" if collection.versions else ""
    return f"{inline(collection.name, 100)}: {collection.documents:,}{versions}"


def _first_unread(
    files: Sequence[Unread], count: int, reasons: Iterable[FacetCount], view: View
) -> list[str]:
    if not count:
        return []
    return ["", f"Unread, wholly or in part: {_counts(reasons)}", *_unread(files[:_FILES_SHOWN], view, count)]


def _unread(files: Sequence[Unread], view: View, total: int | None = None) -> list[str]:
    """What would help is said once, and not again for each file with the same trouble."""
    items, said = [], set()
    for file in files:
        member = f" member {code(file.member)}" if file.member else ""
        part = f" ({inline(file.part)})" if file.part else ""
        detail = "" if file.detail in said else f". {prose(file.detail, 400)}"
        said.add(file.detail)
        items.append(f"{code(file.path)}{member}{part}: {file.reason}{detail}")
    limits = (
        [advice.raise_limit(view.setup)] if any(file.reason == Reason.TOO_LARGE for file in files) else []
    )
    return [*bullets(items, total=total), *limits]


def _counts(counts: Iterable[FacetCount]) -> str:
    return ", ".join(f"{inline(each.value, 100)} ({each.count:,})" for each in counts)
