"""What an operation is: a typed function that returns data, with its names in each front end."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, ParamSpec, TypeVar

from mcp_fts.operations import arguments, values
from mcp_fts.operations.arguments import Arg, Argument, FrontEnd
from mcp_fts.operations.call import Call
from mcp_fts.render import fit, indexing
from mcp_fts.render.view import Markdown, View
from mcp_fts.store.tables import folders

P = ParamSpec("P")
T = TypeVar("T")

GROUPS = ("search", "index", "backup", "research", "admin")

# On the index and its backups, or on the screen. No operation changes a document.
Effect = Literal["reads", "adds", "deletes", "opens"]

_FORMAT = Argument(
    "format", values.of(Literal["markdown", "json"]), Arg("Of the reply; every tool takes it."), "markdown"
)


@dataclass(frozen=True)
class Binding:
    """An operation's name as a command or route.

    A command's is followed by its positional arguments, as in `search query [folders]`. A route's is a method
    and a path.
    """

    name: str
    defaults: Mapping[str, Any] = field(default_factory=dict)  # where they differ from the tool's
    fixed: Mapping[str, Any] = field(default_factory=dict)  # arguments that it does not take
    summary: str = ""  # if it differs from the operation's

    @property
    def command(self) -> str:
        return self.name.split()[0]


class Answer(NamedTuple):
    data: Any
    text: str  # Markdown or JSON


@dataclass(frozen=True)
class Operation(Generic[P, T]):
    function: Callable[P, T]  # its name is the tool's, and its docstring the description that the model gets
    title: str
    summary: str  # for people
    markdown: Markdown[T]
    group: str | None  # of tools; None for an operation that only the user may ask for
    effect: Effect
    commands: Sequence[Binding]
    routes: Sequence[Binding]  # without any, a tool's is `POST /name`, and is on only while the tool is
    counts: bool  # its reply counts over the whole index, and has no notes of its own on what is missing

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.function(*args, **kwargs)

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def _declared(self) -> dict[str, Argument]:
        return arguments.declared(self.function)

    def arguments(self, front_end: FrontEnd, binding: Binding | None = None) -> dict[str, Argument]:
        """With `format`, unless the operation has one of its own. A command has --json instead."""
        own = {name: it for name, it in self._declared.items() if front_end in it.about.only}
        if front_end != "command":
            own.setdefault("format", _FORMAT if front_end == "tool" else replace(_FORMAT, default="json"))
        if not binding:
            return own
        own |= {name: replace(own[name], default=default) for name, default in binding.defaults.items()}
        return {name: argument for name, argument in own.items() if name not in binding.fixed}

    def answer(self, call: Call, given: Mapping[str, Any], binding: Binding | None = None) -> Answer:
        """Run it with checked values, and render its data. If that is too long, it is asked for less."""
        given = {**binding.defaults, **given, **binding.fixed} if binding else dict(given)
        if "format" in given and "format" not in self._declared:
            call.view = replace(call.view, json=given.pop("format") == "json")
        call.describe = lambda data: "\n".join(self.markdown(data, replace(call.view, setup=call.setup)))
        function: Callable[..., T] = self.function
        markdown = _with_unreachable(self.markdown, call) if self.counts else self.markdown
        while True:
            data = function(call, **arguments.grouped(function, given))
            try:
                answer = Answer(data, fit.render(data, markdown, replace(call.view, setup=call.setup)))
            except fit.TooLong:
                if not call.halve():
                    raise
            else:
                call.on_answer()
                return answer


def _with_unreachable(markdown: Markdown[T], call: Call) -> Markdown[T]:
    """Return a renderer that goes on to name the folders which are offline or denied."""

    def extended(data: T, view: View) -> list[str]:
        with call.index.read() as connection:
            return [*markdown(data, view), *indexing.unreachable(folders.unreachable(connection))]

    return extended


AnyOperation = Operation[Any, Any]


def operation(
    title: str,
    summary: str,
    markdown: Markdown[T],
    *,
    group: str | None,
    effect: Effect = "reads",
    counts: bool = False,
    commands: Sequence[Binding | str] = (),
    routes: Sequence[Binding | str] = (),
) -> Callable[[Callable[P, T]], Operation[P, T]]:
    """Declare a function that takes a `Call`, and then its arguments as keyword-only parameters."""
    named, paths = (
        [Binding(it) if isinstance(it, str) else it for it in some] for some in (commands, routes)
    )
    return lambda function: Operation(function, title, summary, markdown, group, effect, named, paths, counts)
