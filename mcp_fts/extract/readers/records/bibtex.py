"""BibTeX and BibLaTeX: each entry is a document, with its LaTeX spelled out."""

import logging
import re
from collections.abc import Iterator
from functools import partial

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from mcp_fts.document.blocks import Document
from mcp_fts.extract.readers.records import malformed
from mcp_fts.extract.readers.records.reference import Reference
from mcp_fts.extract.records import Record
from mcp_fts.extract.source import Source
from mcp_fts.text import dates

# Both report what they skip, with its text, and a document's text belongs in no log.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

_VERBATIM = ("url", "doi", "file", "eprint", "key")
_TEXTS = ("abstract", "annotation", "annote", "comment", "review", "file")
_INHERITED = ("year", "month", "date", "booktitle", "editor", "publisher")
_PIECE = re.compile(r'\\.|[{}"#]|[^\\{}"#]+', re.S)
_LATEX = re.compile(r"[\\{}~]|--|``")
_BARE_SIGN = re.compile(r"(?<!\\)[%&#]")  # meant as text; to LaTeX, % would hide the rest
_BRACE_OR_AND = re.compile(r"\\.|[{}]|(?P<and>(?<=\s)and(?=\s))", re.I)
# As in Pandoc, a formula has no space inside either sign and no digit after it. Any other sign is a dollar.
_FORMULA_OR_DOLLAR = re.compile(r"\\.|\$\$|\$(?!\s)(?:\\.|[^$\\])++(?<!\s)\$(?!\d)|(?P<dollar>\$)")
_CITATION = re.compile(r"\\cite[a-z]*\b")  # the converter drops its keys
_LINK = re.compile(r"\\href\{([^{}]*)\}")  # the converter fails on it
_LOGOS = ("TeX", "LaTeX", "BibTeX")

_CONTEXT = get_default_latex_context_db()
_CONTEXT.add_context_category("logos", prepend=True, macros=[MacroTextSpec(it, it) for it in _LOGOS])
# Else the words in a command that it has no rule for, such as \texttt, are dropped.
_CONTEXT.set_unknown_macro_spec(MacroTextSpec("", discard=False))
_CONVERTER = LatexNodes2Text(_CONTEXT, math_mode="text")


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    return malformed.documents(_records(text, source), source, lambda: text)


def _records(text: str, source: Source) -> Iterator[Record]:
    library = parse_string(text, parse_stack=[])
    # The library sets aside an entry whose key or one of whose fields occurs twice.
    blocks = [getattr(it, "ignore_error_block", None) or it for it in library.blocks]
    if not (entries := [it for it in blocks if isinstance(it, Entry)]):
        return
    strings: dict[str, str] = {}
    for string in library.strings:
        strings[string.key.lower()] = _joined(string.value, strings)
    by_key = {entry.key.lower(): entry for entry in entries}
    for entry in entries:
        source.heartbeat()
        fields = _fields(entry, strings)
        if parent := by_key.get(fields.get("crossref", "").lower()):
            shared = _fields(parent, strings)
            shared.setdefault("booktitle", shared.get("title", ""))
            fields |= {name: shared[name] for name in _INHERITED if name in shared and name not in fields}
        fields = {"type": entry.entry_type.lower(), **fields, "key": entry.key}
        content = "".join(f"{name}: {value}\n" for name, value in fields.items())
        yield Record.of(
            content, partial(malformed.or_text, partial(_document, fields), partial(str, content))
        )
    for failed in library.failed_blocks:
        if failed.raw and not failed.ignore_error_block:
            yield Record.of(failed.raw, partial(malformed.as_text, failed.raw))
    comments = "\n\n".join(it.comment for it in library.comments if not it.comment.startswith("jabref-meta"))
    yield from malformed.between_entries(comments)


def _fields(entry: Entry, strings: dict[str, str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for field in entry.fields:
        name, value = field.key.lower(), _joined(field.value, strings)
        found[name] = f"{found[name]}; {value}" if name in found else value
    return found


def _joined(value: str, strings: dict[str, str]) -> str:
    """Return a value such as `acm # " Press"` without its delimiters, and with `@string`s filled in."""
    parts, depth, is_quoted = [], 0, False
    for piece in _PIECE.findall(value):
        if piece == "}":
            depth -= 1
        if piece == '"' and not depth:
            is_quoted = not is_quoted
        elif depth or is_quoted:
            parts.append(piece)
        elif piece not in ("{", "}", "#"):
            parts.append(strings.get(piece.strip().lower(), piece.strip()))
        if piece == "{":
            depth += 1
    return "".join(parts)


def _document(written: dict[str, str]) -> Document:
    fields = {name: value if name in _VERBATIM else _plain(value) for name, value in written.items()}
    authors = [_plain(name) for name in _names(written.get("author", "")) if name.strip()]
    fields.pop("author", None)
    title = ": ".join(filter(None, [fields.pop("title", ""), fields.pop("subtitle", "")]))
    published = fields.pop("date", "") or fields.pop("year", "")
    if published.isdigit() and (number := _month(fields.get("month", ""))):
        published += f"-{number:02}"
        del fields["month"]
    keywords = [word.strip() for word in re.split("[,;]", fields.pop("keywords", "")) if word.strip()]
    texts = [(name, fields.pop(name)) for name in _TEXTS if name in fields]
    return Reference(title, authors, published, keywords, list(fields.items()), texts).document()


def _names(listed: str) -> Iterator[str]:
    """Yield the names that `and` separates. One in braces, such as {Food and Agriculture}, stays whole."""
    start = depth = 0
    for found in _BRACE_OR_AND.finditer(listed):
        depth += (found[0] == "{") - (found[0] == "}")
        if found["and"] and not depth:
            yield listed[start : found.start()]
            start = found.end()
    yield listed[start:]


def _month(text: str) -> int | None:
    if text.isdecimal():
        return int(text)
    return dates.month(text.lower()) if text.isalpha() else None


def _plain(latex: str) -> str:
    if _LATEX.search(latex):
        escaped = _BARE_SIGN.sub(r"\\\g<0>", _LINK.sub(r"{\1} ", latex))
        escaped = _FORMULA_OR_DOLLAR.sub(lambda it: r"\$" if it["dollar"] else it[0], escaped)
        latex = _CONVERTER.latex_to_text(_CITATION.sub(" ", escaped))
    return " ".join(latex.split())
