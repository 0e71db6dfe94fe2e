"""The commands that search and read."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from mcp_fts.cli.common import JSON_OPTION, PATH, command, finish, say, style
from mcp_fts.cli.options import FILTER_OPTION, located, matching, sorting
from mcp_fts.errors import NotFound
from mcp_fts.index import Index
from mcp_fts.model.search import MAX_PAGE_SIZE, MAX_PASSAGES, Filter, SearchRequest
from mcp_fts.render import catalog, document
from mcp_fts.render import search as results
from mcp_fts.render.markdown import as_json


@command()
@click.argument("query")
@click.argument("folders", nargs=-1, type=PATH, metavar="[FOLDER]...")
@matching
@FILTER_OPTION
@sorting
@click.option("--page", type=click.IntRange(1), default=1, help="Which page of hits.")
@click.option("--page-size", "-n", type=click.IntRange(1, MAX_PAGE_SIZE), default=10, help="Hits on a page.")
@click.option("--passages", type=click.IntRange(0, MAX_PASSAGES), default=2, help="For each document.")
@click.option("--fields", multiple=True, metavar="A,B", help="Show only these, such as title,file_size.")
@click.option("--facets", multiple=True, metavar="A,B", help="Count the values of these fields.")
@JSON_OPTION
def search(
    index: Index,
    folders: tuple[Path, ...],
    fields: tuple[str, ...],
    facets: tuple[str, ...],
    json: bool,
    **arguments: Any,
) -> None:
    """Search the index, or just the named folders.

    A folder that was never added is searched through a temporary index. A query that starts with a dash goes
    after `--`.

    \b
      mcp-fts search "Vertrag kündigen"
      mcp-fts search '"notice period" AND pay*' ~/Documents/Work
      mcp-fts search Strom -f file_type=pdf -f modified_date=2024-03..2024
    """
    view = replace(results.View.of(json, fields, facets), limit=None, style=style())
    request = SearchRequest(**arguments)
    paths = [Path(os.path.realpath(folder.expanduser())) for folder in folders]
    added = index.folders() if paths and index.path.exists() else []
    if not all(any(path.is_relative_to(folder) for folder in added) for path in paths):
        with _temporary(index, paths) as temporary:
            say(results.answer(temporary, request, view))
        return
    if paths:
        within = Filter("file_path", "in", values=tuple(map(str, paths)))
        request = replace(request, filters=(*request.filters, within))
    say(results.answer(index, request, view))


@contextmanager
def _temporary(index: Index, folders: Sequence[Path]) -> Iterator[Index]:
    from mcp_fts.store.drafts import draft_in

    for folder in folders:
        if not folder.is_dir():
            raise NotFound(f"{folder} is not a folder. A query of several words goes in quotes.")
    with draft_in() as draft, Index(draft, index.settings) as made:
        for folder in folders:
            made.add(folder)
        finish(made, made.sync())
        yield made


@command()
@click.argument("paths", nargs=-1, type=located, metavar="[PATH]...")
@click.option("--member", metavar="NAME", help="A document inside a ZIP file or mailbox.")
@click.option("--pages", metavar="RANGES", help="Only these pages, slides or sheets, such as 3-5,9.")
@click.option("--chunk", "chunk_id", type=int, metavar="ID", help="The text around this chunk of a hit.")
@click.option("--context", type=click.IntRange(0), default=1, help="Chunks on either side of it.")
@click.option("--image", type=PATH, metavar="FILE", help="Save one page of a PDF, or an image, as a picture.")
@JSON_OPTION
def show(index: Index, paths: tuple[str, ...], image: Path | None, json: bool, **where: Any) -> None:
    """Print documents' text as the index has it."""
    by_chunk = where["chunk_id"] is not None
    if not (paths or by_chunk) or (paths[1:] and (by_chunk or image)):
        raise click.UsageError("Give PATH or --chunk. Only text can be shown of several paths.")

    def read(path: str | None, _room: int | None = None) -> str:
        excerpt = index.excerpt(path=path, limit=sys.maxsize, **where)
        return as_json(document.data(excerpt)) if json else document.markdown(excerpt)

    path = paths[0] if paths else None
    if image:
        start = index.excerpt(path=path, limit=1, **where | {"pages": None, "context": 0})
        picture = index.research.picture(start, where["pages"] or "", by_chunk=by_chunk)
        target = image.with_suffix("." + picture.mime_type.removeprefix("image/"))
        say(f"Wrote page {picture.page} to {index.research.write_export(picture.data, '', target)}")
    elif paths[1:]:
        from mcp_fts.render.batch import joined

        say(joined([(each, partial(read, each)) for each in paths], "path", "documents", json, limit=None))
    else:
        say(read(path))


@command()
@click.argument("prefix", default="")
@click.option("--field", default="content", metavar="NAME", help="A text or facet field.")
@click.option("--limit", "-n", type=click.IntRange(1), default=20, help="How many terms.")
@JSON_OPTION
def suggest(index: Index, prefix: str, field: str, limit: int, json: bool) -> None:
    """Complete a word or a facet's value, or list the commonest."""
    found = index.suggest(prefix, field, limit)
    say(as_json(catalog.terms_data(found, field)) if json else catalog.terms(found, prefix, field))


@command()
@click.argument("collection", required=False)
@click.option("--path", metavar="FOLDER", help="Only this folder of the collection's tree.")
@click.option("--unread", is_flag=True, help="List the files that could not be read, and why.")
@JSON_OPTION
def sources(index: Index, collection: str | None, path: str | None, unread: bool, json: bool) -> None:
    """List folders and collections, or one collection's tree."""
    if path and (unread or not collection):
        raise click.UsageError(
            "--path picks a folder of one collection's tree. Give it with COLLECTION alone."
        )
    if unread:
        files = index.unread(collection)
        say(as_json({"unread": [asdict(file) for file in files]}) if json else catalog.unread(files))
    elif collection:
        tree = index.tree(collection, path, 1000)
        say(as_json(asdict(tree)) if json else catalog.tree(tree))
    else:
        found = index.sources()
        say(as_json(asdict(found)) if json else catalog.sources(index, found, index.progress()))


@command()
@JSON_OPTION
def status(index: Index, json: bool) -> None:
    """Show what the index holds, and what it could not read."""
    known = index, index.statistics(None if json else 20), index.progress()
    say(as_json(catalog.status_data(*known)) if json else catalog.status(*known))
