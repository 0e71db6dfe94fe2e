"""What the commands share: their index, their output, and progress bars."""

import functools
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from mcp_fts.errors import FtsError, NotFound
from mcp_fts.index import Index
from mcp_fts.model.crawl import Progress
from mcp_fts.operations.call import Call
from mcp_fts.render import advice
from mcp_fts.render.markdown import encodable, escaped, printable
from mcp_fts.render.view import MARKDOWN, Style, View
from mcp_fts.text.wording import pages_left


class _UserPath(click.Path):
    """No shell on Windows expands `~` for a program."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)


PATH = _UserPath(path_type=Path, readable=False)
EXISTING_PATH = _UserPath(path_type=Path, readable=False, exists=True)
DB_OPTION = click.option("--db", type=PATH, metavar="FILE", help="Another index file, or a backup to read.")


def _coloured(text: str) -> str:
    return click.style(text, fg="red", bold=True)


_TERMINAL = Style(
    title=lambda title: click.style(title, bold=True),
    path=lambda path: click.style(escaped(path), fg="cyan"),
    place=lambda place: click.style(place, dim=True),
    text=printable,
    prose=str,
    match=_coloured,
    match_in_code=_coloured,
    quote="  ",
)


def command(
    name: str | None = None, *, creates: bool = False
) -> Callable[[Callable[..., None]], click.Command]:
    """A command whose function takes the `Index` first. Unless it `creates` one, `--db` has to exist."""

    def declare(function: Callable[..., None]) -> click.Command:
        @functools.wraps(function)
        def run(db: Path | None, **arguments: Any) -> None:
            db = db or click.get_current_context().find_root().params["db"]
            index = Index(db)
            try:
                with index:
                    if not (creates or index.is_default or index.path.exists()):
                        raise NotFound(f"There is no index at {index.path}.")
                    function(index, **arguments)
            except BrokenPipeError:
                raise  # as in `| head`; click ends quietly
            except (FtsError, OSError) as error:
                raise click.ClickException(
                    printable(encodable(advice.explained(error, Call(index).setup)))
                ) from error

        made = click.command(name)(run)
        return DB_OPTION(made)

    return declare


def prepare_streams() -> None:
    """A pipe gets UTF-8, also on Windows; a terminal gets what it can show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def say(text: str) -> None:
    click.echo(encodable(text))


@contextmanager
def user_call(index: Index, *, json: bool = False) -> Iterator[Call]:
    """In a terminal, with colours and progress bars. Anywhere else, with the Markdown that the tools give."""
    style = _TERMINAL if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else MARKDOWN
    with ExitStack() as stack:
        yield Call(index, View(json, style=style), _Bars(Call(index).setup, stack).show)


class _Bars:
    """A bar for each phase of indexing."""

    def __init__(self, setup: advice.Setup, stack: ExitStack) -> None:
        self._setup = setup
        self._stack = stack
        self._showing: tuple[str, str] | None = None
        self._bar: Any = None

    def show(self, progress: Progress) -> None:
        if (progress.state, progress.phase) != self._showing:
            self._stack.close()
            self._showing, self._bar = (progress.state, progress.phase), None
            if progress.state == "paused":
                click.echo(f"Indexing is paused, so this waits. {advice.resume(self._setup)}", err=True)
        if progress.state != "indexing" or not progress.total or not sys.stderr.isatty():
            return
        if self._bar is None:
            bar = click.progressbar(
                length=progress.total,
                label=progress.phase,
                show_pos=True,
                show_eta=progress.phase != "OCR",
                item_show_func=lambda left: left or None,
                file=sys.stderr,
            )
            self._bar = self._stack.enter_context(bar)
        self._bar.length = progress.total  # it grows when files turn up meanwhile
        self._bar.current_item = pages_left(progress.pages_left, progress.seconds_left)
        self._bar.update(progress.done - self._bar.pos)
        self._bar.render_progress()  # `update` draws nothing unless a file is done
