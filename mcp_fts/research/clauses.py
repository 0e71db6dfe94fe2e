"""Structured clauses to query text, which is checked to parse back to them."""

from collections.abc import Collection, Sequence

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.filter_fields import FIELDS, TEXT_FIELDS
from mcp_fts.model.research import Clause
from mcp_fts.model.search import Filter
from mcp_fts.query.filters import conditions, known_field
from mcp_fts.query.parser import parse
from mcp_fts.query.printer import to_text
from mcp_fts.query.terms import MAX_EDITS, bare
from mcp_fts.query.tree import FieldTest, Fuzzy, Leaf, Node, Or, Phrase, Regex, Wildcard, Word
from mcp_fts.text.normalise import clean

MAX_TEXTS = 200

_WILDCARDS = {"prefix": "{}*", "suffix": "*{}", "contains": "*{}*", "wildcard": "{}"}


def build(clauses: Sequence[Clause], custom_fields: Collection[str]) -> str:
    """Every `must` holds, one of the `should`, and no `must_not`."""
    if not 1 <= sum(len(clause.texts) or 1 for clause in clauses) <= MAX_TEXTS:
        raise InvalidRequest(f"Give from 1 to {MAX_TEXTS} `clauses`, with as many texts at most.")
    required: list[Node] = []
    alternatives: list[Node] = []
    excluded: list[Node] = []
    for number, clause in enumerate(clauses, 1):
        try:
            nodes = _nodes(clause, custom_fields)
        except InvalidRequest as error:
            raise InvalidRequest(f"Clause {number}: {error}") from None
        if clause.occur == "must":
            required.append(_any(nodes))
        else:
            (alternatives if clause.occur == "should" else excluded).extend(nodes)
    required += [_any(alternatives)] if alternatives else []
    # Joined by AND, no length makes it prose, and no two values of a field become alternatives.
    text = " AND ".join([*map(to_text, required), *(f"NOT {to_text(node)}" for node in excluded)])
    if not _says(text, required, excluded, custom_fields):
        raise InvalidRequest("The syntax cannot say these clauses together. Give some of them as `filters`.")
    return text


def _nodes(clause: Clause, custom_fields: Collection[str]) -> list[Node]:
    field = known_field(clause.field, (*FIELDS, *custom_fields)) if clause.field else None
    texts = [" ".join(clean(text).split()) for text in clause.texts]
    ranged = clause.start is not None or clause.end is not None
    if ranged == bool(texts) or (ranged and not field):
        raise InvalidRequest("It needs either `text`, or a `field` with `from` or `to`.")
    nodes: list[Node]
    if field and (ranged or field in custom_fields or field not in TEXT_FIELDS):
        if clause.type not in ("text", "word", "phrase", "range"):
            raise InvalidRequest(f"{field} takes whole values, and no {clause.type}.")
        tests = [Filter(field, value=text) for text in texts]
        tests = tests or [Filter(field, "range", start=clause.start, end=clause.end)]
        conditions(tests, custom_fields)  # a bad date is refused now, and not by the search
        nodes = list(map(FieldTest, tests))
    else:
        nodes = [_leaf(clause, text, field, custom_fields) for text in texts]
    for node in nodes:
        if not _says(to_text(node), [node], [], custom_fields):
            hint = "Give it in `filters`." if isinstance(node, FieldTest) else "Use the type text."
            raise InvalidRequest(f"The syntax cannot say {to_text(node)[:100]} as a {clause.type}. {hint}")
    return nodes


def _leaf(clause: Clause, text: str, field: str | None, custom_fields: Collection[str]) -> Leaf:
    boost = round(clause.boost, 4)
    if clause.type == "regex":
        return Regex(text, field, boost)
    if not bare(text):
        raise InvalidRequest(
            f"{text[:100]!r} holds no word, and a clause needs one. Put signs in quotes in a query."
        )
    if clause.type in _WILDCARDS:
        return Wildcard(
            _WILDCARDS[clause.type].format(text.strip("*") if clause.type != "wildcard" else text),
            field,
            boost,
        )
    if clause.type == "fuzzy":
        return Fuzzy(text, MAX_EDITS if clause.distance is None else clause.distance, field, boost)
    word = Word(bare(text), field, boost)
    plain = " " not in text and "\\" not in to_text(word) and _says(to_text(word), [word], [], custom_fields)
    if plain and clause.type != "phrase":
        return word
    return Phrase(text.replace('"', "”"), clause.distance, field, boost)  # in quotes, nothing is syntax


def _any(nodes: list[Node]) -> Node:
    return Or(tuple(nodes)) if nodes[1:] else nodes[0]


def _says(text: str, required: list[Node], excluded: list[Node], custom_fields: Collection[str]) -> bool:
    query = parse(text, custom_fields)
    root = query.root
    return not query.prose and ([*root.required, *root.keywords], list(root.excluded)) == (required, excluded)
