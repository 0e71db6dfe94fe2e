"""What a tool is: a function of the index and its arguments that gives the reply's text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import cleandoc
from typing import Annotated, Any, Literal

from mcp_fts.index import Index
from mcp_fts.model.catalog import Picture
from mcp_fts.model.search import Filter
from mcp_fts.server import arguments

GROUPS = ("search", "index", "backup", "research", "admin")
JOB_SECONDS = 5  # a tool waits this long for its job, then reports progress; clients give up after a minute

Effect = Literal["reads", "adds", "deletes"]  # on the index and its backups; no tool changes a document
Format = Literal["markdown", "json"]
Filters = Annotated[tuple[Filter, ...], "As in search", arguments.FILTERS_IN_BRIEF]
Confirm = Annotated[bool, "Only after the user has agreed"]

ASK_FIRST = "Nothing has been changed. Ask the user; if they agree, call again with confirm=true."


class Illustrated(str):
    """A reply that a picture goes with."""

    picture: Picture


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    group: str
    effect: Effect
    description: str
    arguments: Mapping[str, arguments.Argument]
    function: Callable[..., str]

    @property
    def schema(self) -> dict[str, Any]:
        properties = {name: argument.schema for name, argument in self.arguments.items()}
        required = [name for name, argument in self.arguments.items() if argument.required]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})

    def call(self, index: Index, given: Mapping[str, Any]) -> str:
        return self.function(index, **arguments.read(self.arguments, given))


def tool(title: str, group: str, effect: Effect = "reads") -> Callable[[Callable[..., str]], Tool]:
    """The function's name, docstring and keyword-only parameters become the tool's."""

    def declare(function: Callable[..., str]) -> Tool:
        paragraphs = cleandoc(function.__doc__ or "").split("\n\n")
        description = "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
        return Tool(
            function.__name__, title, group, effect, description, arguments.declared(function), function
        )

    return declare
