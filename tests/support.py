"""What tests of every part need: files on disk, and an index of them."""

from contextlib import contextmanager

from mcp_fts import Index, load_settings, operations
from mcp_fts.config import CurrentSettings
from mcp_fts.crawl.crawler import Crawler
from mcp_fts.operations.call import Call
from mcp_fts.render.view import View
from mcp_fts.search import searcher
from mcp_fts.store.database import Database


def write(folder, files):
    """Create files from `{"relative/name": text or bytes}`. Returns the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def indexed(folder, home):
    """The index in `home`, with this folder added and synced under the settings in `home/config.toml`."""
    database = Database(home / "index.db")
    crawler = Crawler(database, CurrentSettings(home))
    crawler.add(folder)
    crawler.wait(crawler.sync())
    return database


def search(connection, request, settings):
    return searcher.search(connection, request, settings).result


def answer(index, tool, /, *, json=False, **arguments):
    """An operation's `data` and `text`, as the user gets them."""
    return operations.tools()[tool].answer(Call(index, View(json)), arguments)


@contextmanager
def index_of(top, files):
    """An `Index` of these files, written below `top`."""
    with Index(settings=load_settings(top / "home")) as index:
        index.add(write(top / "docs", files))
        index.wait(index.sync())
        yield index
