"""Operations as commands."""

import re
from typing import Any

import click

from mcp_fts.cli.common import command, say, user_call
from mcp_fts.errors import InvalidRequest, StoreError
from mcp_fts.index import Index
from mcp_fts.model.replies import Forgotten
from mcp_fts.operations.arguments import Argument
from mcp_fts.operations.operation import AnyOperation, Binding

_CREATING = ("index", "backups", "restore")  # the commands that do not need --db to exist
_OWN_HELP = {  # of the arguments that work otherwise here
    "filters": "Also FIELD!=VALUE and FIELD=FROM..TO. Several values for one field are alternatives.",
    "confirm": "Do not ask first.",
    "max_chars": "The most text to show. By default, all.",
    "paths": "Further documents. One that is missing does not fail the rest.",
}


def derive(operation: AnyOperation, binding: Binding) -> click.Command:
    name, *words = binding.name.split()
    positional = [word.strip("[]") for word in words]  # one in brackets is optional
    declared = operation.arguments("command", binding)
    spelt = {key: _metavar(it) if key in positional else _names(it)[0] for key, it in declared.items()}

    def respelt(text: str) -> str:
        """With the arguments that it names as they are typed here."""
        return re.sub(r"`(\w+)`", lambda found: spelt.get(found[1], found[0]), text)

    def run(index: Index, json: bool, **parsed: Any) -> None:
        given = {
            key: declared[key].type.from_words(value) if isinstance(value, tuple) else value
            for key, value in parsed.items()
            if value is not None
        }

        def answer(**more: Any) -> Any:
            try:
                with user_call(index, json=json) as call:
                    data, text = operation.answer(call, given | more, binding)
            except InvalidRequest as error:
                raise InvalidRequest(respelt(str(error))) from error
            say(text)
            return data

        data = answer()
        if "confirm" in declared and not given.get("confirm"):
            click.confirm("Go ahead? (--yes skips this question)", abort=True, err=True)
            data = answer(confirm=True)
        if isinstance(data, Forgotten) and data.report and data.report.erasure:
            raise StoreError("The erasure is not complete.")

    made = command(name, creates=name in _CREATING)(run)
    summary, _, examples = (binding.summary or operation.summary).partition("\n\n")
    meanings = [f"{spelt[key]}: {respelt(_meaning(declared[key]))}" for key in positional]
    made.short_help = summary.partition(". ")[0].removesuffix(".") + "."
    made.help = "\n\n".join(filter(None, [summary, *meanings, examples and "\b\n" + examples]))
    made.params[:0] = [
        *(_argument(declared[key], required=key in words) for key in positional),
        *(
            _option(it, respelt(_OWN_HELP.get(key, it.about.help)))
            for key, it in declared.items()
            if key not in positional
        ),
        click.Option(["--json"], is_flag=True, help="Print JSON, for scripts."),
    ]
    return made


def _argument(argument: Argument, required: bool) -> click.Argument:
    is_list = argument.type.schema["type"] == "array"
    shown = _metavar(argument) if required else f"[{_metavar(argument)}]"
    kind, count = _type(argument), -1 if is_list else 1
    return click.Argument(
        [argument.name], type=kind, required=required, nargs=count, metavar=shown + "..." * is_list
    )


def _meaning(argument: Argument) -> str:
    choices = argument.type.schema.get("enum")
    help = _OWN_HELP.get(argument.name, argument.about.help)
    return f"{', '.join(choices)}. {help}" if choices else help


def _names(argument: Argument) -> list[str]:
    return argument.about.option.partition("=")[0].split() or ["--" + argument.name.replace("_", "-")]


def _option(argument: Argument, help: str) -> click.Option:
    about, kind = argument.about, argument.type.schema["type"]
    names, value = [*_names(argument), argument.name], about.option.partition("=")[2]
    if value or kind == "boolean":
        return click.Option(names, is_flag=True, flag_value=value or True, default=None, help=help)
    help += f" [default: {argument.default}]" if argument.default else ""
    return click.Option(
        names, type=_type(argument), multiple=kind == "array", metavar=about.metavar or None, help=help
    )


def _type(argument: Argument) -> Any:
    schema = argument.type.schema
    if choices := schema.get("items", schema).get("enum"):
        return click.Choice(choices)
    if schema["type"] == "integer":
        return click.IntRange(schema.get("minimum", 0))
    return float if schema["type"] == "number" else str


def _metavar(argument: Argument) -> str:
    return argument.about.metavar or argument.name.upper()
