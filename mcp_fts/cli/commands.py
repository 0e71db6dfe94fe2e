"""Operations as commands."""

from typing import Any

import click

from mcp_fts.cli.common import command, say, user_call
from mcp_fts.errors import StoreError
from mcp_fts.index import Index
from mcp_fts.model.replies import Forgotten
from mcp_fts.operations.arguments import Argument
from mcp_fts.operations.operation import AnyOperation, Binding

_CREATING = ("index", "backups", "restore")  # the commands that do not need --db to exist
_OWN_HELP = {  # of the arguments that work otherwise here
    "filters": "Also FIELD!=VALUE and FIELD=FROM..TO. Several values for one field are alternatives.",
    "confirm": "Do not ask first.",
}


def derive(operation: AnyOperation, binding: Binding) -> click.Command:
    name, *words = binding.name.split()
    positional = {word.strip("[]"): not word.startswith("[") for word in words}  # to whether it is required
    declared = operation.arguments("command", binding)

    def run(index: Index, json: bool, **parsed: Any) -> None:
        given = {
            key: declared[key].type.from_words(value) if isinstance(value, tuple) else value
            for key, value in parsed.items()
            if value is not None
        }

        def answer(**more: Any) -> Any:
            with user_call(index, json=json) as call:
                data, text = operation.answer(call, given | more, binding)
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
    meanings = [f"{_metavar(declared[key])}: {declared[key].about.help}" for key in positional]
    made.help = "\n\n".join(filter(None, [summary, *meanings, examples and "\b\n" + examples]))
    made.params[:0] = [
        *(_argument(declared[key], required) for key, required in positional.items()),
        *(_option(argument) for key, argument in declared.items() if key not in positional),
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


def _option(argument: Argument) -> click.Option:
    about, kind = argument.about, argument.type.schema["type"]
    spelt, _, value = about.option.partition("=")
    names = [*(spelt.split() or ["--" + argument.name.replace("_", "-")]), argument.name]
    help = _OWN_HELP.get(argument.name, about.help)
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
