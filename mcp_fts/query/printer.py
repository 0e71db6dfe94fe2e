"""A tree back to query text, which parses to the same tree."""

import re
from typing import assert_never

from mcp_fts.model.search import Filter, Value
from mcp_fts.query.parser import parse
from mcp_fts.query.tree import FieldTest, Fuzzy, Group, Leaf, Node, Or, Phrase, Query, Regex, Wildcard, Word


def to_text(node: Node) -> str:
    """The syntax cannot say that a clause only ranks, so a group's `preferred` ones are left out."""
    text = _clauses(node) if isinstance(node, Group) else _node(node)
    if (
        isinstance(node, Group)
        and all(map(_is_plain_word, node.keywords))
        and node == Group(keywords=node.keywords)
    ):
        return text
    return f"({text})" if parse(text).prose else text  # in brackets, a long query keeps its signs


def _is_plain_word(node: Node) -> bool:
    return isinstance(node, Word) and node == Word(node.text)


def _clauses(group: Group) -> str:
    clauses = [_node(node) for node in group.keywords]
    clauses += [_required(node) for node in group.required]
    clauses += [f"NOT {_node(node)}" for node in group.excluded]
    # Two spaces keep numbers from being read as the groups of one.
    return re.sub(r"(?<=\d)\n(?=\d)", "  ", "\n".join(clauses)).replace("\n", " ") or "*"


def _required(node: Node) -> str:
    text = _node(node)
    if isinstance(node, Phrase | Or | Group) or (isinstance(node, Leaf) and node.field):
        return text
    return f"+{text}" if text[0].isalpha() else f"({text})"


def _node(node: Node) -> str:
    match node:
        case Group():
            return f"({_clauses(node)})"
        case Or():
            return f"({' OR '.join(map(_node, node.children))})"
        case FieldTest():
            return _test(node.filter, node.without)
    text = _leaf(node)
    if node.boost != 1:
        is_base = text.isalnum() and (len(text) == 1 or (len(text) == 2 and text.isdigit()))  # of a power
        text = f"\\{text}" if is_base else text
        text += f"^{node.boost:.4f}".rstrip("0").rstrip(".")
    return f"{node.field}:{text}" if node.field else text


def _leaf(leaf: Leaf) -> str:
    match leaf:
        case Word():
            text = leaf.text + ")" * (leaf.text.count("(") - leaf.text.count(")"))  # f(x) lost its bracket
            # Punctuation around a word is dropped, and keeps it from being read as syntax.
            return text if _is_only(parse(text), Word(leaf.text)) else f"\\{text}\\"
        case Phrase():
            return _quoted(leaf.text) + ("" if leaf.slop is None else f"~{leaf.slop}")
        case Wildcard():
            return leaf.text
        case Fuzzy():
            return f"{leaf.text}~{leaf.edits}"
        case Regex():
            return f"/{leaf.text}/"
    assert_never(leaf)


def _is_only(query: Query, word: Word) -> bool:
    return query in (Query(Group(keywords=(word,))), Query(Group(required=(word,))))


def _test(given: Filter, without: tuple[str, ...]) -> str:
    if given.operator == "range":
        start, end = ("*" if bound is None else bound for bound in (given.start, given.end))
        opening, closing = "{" if start in without else "[", "}" if end in without else "]"
        return f"{given.field}:{opening}{start} TO {end}{closing}"
    values = [_value(value) for value in (given.value, *given.values) if value is not None]
    text = f"{given.field}:({' OR '.join(values)})" if values[1:] else f"{given.field}:{''.join(values)}"
    return f"(NOT {text})" if given.operator in ("not", "not_in") else text


def _value(value: Value) -> str:
    text = str(value)
    return text if text.replace(".", "").isalnum() and not text.isupper() else _quoted(text)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', "”") + '"'
