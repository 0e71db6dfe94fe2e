"""Changing what is indexed."""

from collections.abc import Callable, Sequence
from inspect import Parameter
from typing import Annotated, Literal

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.crawl import Progress
from mcp_fts.model.replies import Forgotten, PurgePreview, Synced
from mcp_fts.operations.arguments import Arg
from mcp_fts.operations.call import Call
from mcp_fts.operations.operation import Binding, operation
from mcp_fts.operations.options import Confirm
from mcp_fts.render import advice, indexing
from mcp_fts.store.backup import backups, copies
from mcp_fts.store.tables.folders import unreachable


@operation(
    "Add a folder",
    "Add a folder below `allowed_folders`, or below an added one. The command is `index FOLDER`.",
    indexing.synced,
    group="index",
    effect="adds",
)
def add_folder(
    call: Call,
    *,
    path: Annotated[str, Arg("E.g. ~/Documents/Taxes.", "A relative path starts at the home folder.")],
    collection: Annotated[str, Arg("One name for all of it.")] = "",
) -> Synced:
    """Make a folder on the user's computer searchable, when they ask. It stays current."""
    call.index.add(folder := call.new_folder(path), collection or None, call.requester)
    return _synced(call, call.index.sync([folder]), added=str(folder))


@operation(
    "Remove from the index",
    "Erase a folder, file or collection from the index. It stays out until it is added again.",
    indexing.forgotten,
    group="index",
    effect="deletes",
    commands=["remove [path]"],
)
def remove_folder(
    call: Call,
    *,
    path: Annotated[str, Arg("An added folder, or a path in one.")] = "",
    collection: Annotated[str, Arg("Or a collection.", "Such as django or django-6.0.", metavar="NAME")] = "",
) -> Forgotten:
    """Erase a folder, file or collection from the search index, when the user asks. It stays out until added
    again. Files on disk are not touched.
    """
    if bool(path) == bool(collection):
        raise InvalidRequest("Give either `path` or `collection`, as the list of sources shows them.")
    crawler = call.index.crawler()
    paths = crawler.select(call.indexed_path(path) if path else None, collection, call.requester)
    return _forget(call, paths, lambda: crawler.queue("remove", paths, call.requester))


@operation(
    "Reindex",
    "Look for changes now. Only what has changed is read. An unread file or an offline folder is no error.",
    indexing.synced,
    group="index",
    effect="adds",
    commands=[Binding("index [folders]", summary="Add folders and index them, or sync all added ones.")],
    routes=["POST /reindex"],
)
def reindex(
    call: Call,
    *,
    path: Annotated[str, Arg("Only this folder or file.", only=("tool", "rest"))] = "",
    collection: Annotated[
        str,
        Arg("Only this collection.", "With folders to add: one name for all that they hold.", metavar="NAME"),
    ] = "",
    force: Annotated[bool, Arg("Read unchanged files too.")] = False,
    folders: Annotated[
        tuple[str, ...], Arg("Add these first, and sync only them.", metavar="FOLDER", only=("command",))
    ] = (),
) -> Synced:
    """Look for changed files now. Rarely needed: the user's folders are watched."""
    index, new = call.index, [call.new_folder(folder) for folder in folders]
    for folder in new:
        index.add(folder, collection or None, call.requester)
    if not index.folders():
        raise InvalidRequest(f"No folder has been added. {advice.add_folder(call.setup)}")
    paths = [call.indexed_path(path)] if path else new
    return _synced(call, index.sync(paths, force=force, collection=None if new else collection or None))


@operation(
    "Control indexing",
    "Report progress, or pause or resume indexing. A pause holds for all processes, and outlasts them.",
    indexing.progress,
    group="index",
    effect="adds",
    commands=[
        Binding(
            "pause",
            fixed={"action": "pause"},
            summary="Pause indexing, in every process, until it is resumed.",
        ),
        Binding("resume", fixed={"action": "resume"}, summary="Let indexing go on."),
    ],
    routes=[
        Binding(
            "GET /progress",
            fixed={"action": "status"},
            summary="How far indexing has got. It is cheap enough to poll.",
        ),
        Binding("POST /indexing", {"action": Parameter.empty}),  # no default
    ],
)
def control_indexing(
    call: Call, *, action: Annotated[Literal["status", "pause", "resume"], Arg("What to do.")] = "status"
) -> Progress:
    """Show how far indexing of the user's files has got, or pause or resume it."""
    if action == "pause":
        call.index.crawler().pause()
    elif action == "resume":
        call.index.crawler().resume()
    return call.index.progress()


@operation(
    "Move a folder",
    "Tell the index that a folder is now somewhere else. No file is read again.",
    indexing.moved,
    group=None,
    effect="adds",
    commands=["move old new"],
)
def move(
    call: Call,
    *,
    old: Annotated[
        str, Arg(more="The path as `status` shows it, which may be from another operating system.")
    ],
    new: Annotated[str, Arg(more="Where the files are now.")],
) -> Synced:
    return _synced(call, call.index.crawler().move(old, call.new_folder(new)))


@operation(
    "Purge the index",
    "Erase everything in the index, and forget its folders.",
    indexing.purged,
    group="admin",
    effect="deletes",
    commands=["purge"],
)
def purge_index(call: Call, *, confirm: Confirm = False) -> PurgePreview | Forgotten:
    """Erase the whole document search index, and forget its folders. Files on disk are not touched. Without
    confirm, only says what would happen.
    """
    index = call.index
    if confirm:
        return _forget(call, (), lambda: index.crawler().purge(call.requester))
    held = index.statistics(limit=0)
    found = copies.find(index.record_beside(), index.settings, [])
    return PurgePreview(held.documents, [it.path for it in held.folders], found)


def _synced(call: Call, job: int, added: str | None = None) -> Synced:
    is_held_up = call.requester == "tool" and call.index.progress().state == "paused"
    report = call.index.wait(job, timeout=0) if is_held_up else call.wait(job)
    with call.index.read() as connection:
        missed = [place for place in unreachable(connection) if report and place.path in report.offline]
    return Synced(report, call.index.progress(), added, missed)


def _forget(call: Call, paths: Sequence[str], queue: Callable[[], int]) -> Forgotten:
    """Run a removal, and name the files that may still have its text."""
    with call.index.read() as connection:
        before = backups.held_files(connection)
    report = call.wait(queue())
    return Forgotten(
        report, tuple(paths), copies.find(call.index.record_beside(), call.index.settings, before, paths)
    )
