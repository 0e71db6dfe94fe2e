"""A card as one HTML text, put together from the scripts in this folder and those of the page.

A host lets a card load nothing, not even a module from a `data:` URL. So each module becomes a function
that returns its exports, which works for the plain forms of `import` and `export` that these files use.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).resolve().parent
_PAGE = _FOLDER.parents[1] / "http" / "page"
_STYLES = (_PAGE / "base.css", _PAGE / "reader.css", _PAGE / "boxes.css", _FOLDER / "card.css")

_IMPORT = re.compile(r'^import \{([^}]*)\} from "([^"]+)";', re.M)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|const|class) (\w+))", re.M)


@cache
def html(name: str) -> str:
    """Return the card whose script has this name."""
    modules: dict[Path, str] = {}
    _add(_FOLDER / f"{name}.js", modules)
    styles = "".join(file.read_text("utf-8") for file in _STYLES)
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>Document search</title>\n<style>\n{styles}</style>\n<body>\n<div id="card"></div>\n'
        f'<script type="module">\n{"".join(modules.values())}</script>\n'
    )


def digest(name: str) -> str:
    return hashlib.sha256(html(name).encode()).hexdigest()[:12]


def _add(file: Path, modules: dict[Path, str]) -> str:
    """Add a module after those that it imports, and return the name of the object with its exports."""

    def imported(statement: re.Match[str]) -> str:
        source = _add((file.parent / statement[2]).resolve(), modules)
        return f"const {{{statement[1].replace(' as ', ': ')}}} = {source};"

    name = f"{file.parent.name}${file.stem}"
    if file not in modules:
        script = _IMPORT.sub(imported, file.read_text("utf-8"))
        exports = ", ".join(found[2] for found in _EXPORT.finditer(script))
        body = _EXPORT.sub(r"\1", script)
        modules[file] = f"const {name} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
    return name
