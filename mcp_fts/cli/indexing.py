"""The commands that change what is indexed."""

from functools import partial
from pathlib import Path

import click

from mcp_fts.cli.common import PATH, YES_OPTION, command, confirm, finish, say
from mcp_fts.errors import InvalidRequest, StoreError
from mcp_fts.index import Index
from mcp_fts.model.catalog import Forgotten
from mcp_fts.render import advice, indexing


@command("index", creates=True)
@click.argument("folders", nargs=-1, type=PATH, metavar="[FOLDER]...")
@click.option("--force", is_flag=True, help="Read unchanged files again too.")
@click.option(
    "--collection",
    metavar="NAME",
    help="One name for all that the folders hold. Without a folder: the collection to sync.",
)
def index_folders(index: Index, folders: tuple[Path, ...], force: bool, collection: str | None) -> None:
    """Add folders and index them, or sync all added ones.

    Only what has changed is read. A file that cannot be read, or a folder that is offline, is no error.
    """
    for folder in folders:
        index.add(folder, collection)
    if not index.folders():
        raise InvalidRequest(f"No folder has been added. {advice.add_folder(index)}")
    report = finish(index, index.sync(folders, force=force, collection=None if folders else collection))
    say(indexing.synced(report))
    if report.unread:
        say(advice.list_unread(index))


@command()
@click.argument("path", type=PATH, required=False)
@click.option("--collection", metavar="NAME", help="Remove this collection, such as django or django-6.0.")
def remove(index: Index, path: Path | None, collection: str | None) -> None:
    """Erase a folder, file or collection from the index.

    It stays out until it is added again. Nothing on disk is touched.
    """
    if bool(path) == bool(collection):
        raise click.UsageError("Give either PATH or --collection.")
    _tell(index.remove(path, collection=collection, wait=partial(finish, index)))


@command()
@click.argument("old")
@click.argument("new", type=PATH)
def move(index: Index, old: str, new: Path) -> None:
    """Tell the index that a folder is now somewhere else.

    No file is read again. OLD is the path as `status` shows it, and may be from another operating system.
    """
    say(indexing.moved(finish(index, index.move(old, new))))


@command()
@YES_OPTION
def purge(index: Index, yes: bool) -> None:
    """Erase everything in the index, and forget its folders."""
    confirm(indexing.purge_preview(index, "user"), yes)
    _tell(index.purge(wait=partial(finish, index)))


def _tell(outcome: Forgotten) -> None:
    say(indexing.forgotten(outcome))
    if outcome.report and outcome.report.erasure:
        raise StoreError("The erasure is not complete.")


@command()
def pause(index: Index) -> None:
    """Pause indexing, in every process, until it is resumed."""
    index.pause()
    say(indexing.progress(index.progress()))


@command()
def resume(index: Index) -> None:
    """Let indexing go on."""
    index.resume()
    say(indexing.progress(index.progress()))
