"""Tokens to a tree.

    group       = chain*                     clauses side by side
    chain       = conjunction (OR conjunction)*
    conjunction = operand (AND operand)*
    operand     = NOT* (clause | "(" group ")")

So OR joins only its neighbours: `Miete Wohnung OR Garage` is Miete beside (Wohnung OR Garage).
"""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.filter_fields import AMOUNT, RANGE_FIELDS, TEXT_FIELDS
from mcp_fts.model.search import Filter
from mcp_fts.query.lexer import QUOTES, Token
from mcp_fts.query.limits import MAX_DEPTH
from mcp_fts.query.terms import BadSyntax, bare, compile_regex, term
from mcp_fts.query.tree import FieldTest, Group, Node, Or, Phrase, Regex, Word

EVERYTHING = Group()
_MAX_BOOST = 9999.0

_BOUNDS = re.compile(r"(.*\S)\s+TO\s+(\S.*)", re.IGNORECASE | re.DOTALL)
_COMPARISON = re.compile(r"([<>])(=?)(.+)")


class _Clause(NamedTuple):
    role: Literal["keyword", "required", "excluded", "value"]  # a value is a bare `field:value`
    node: Node


def build(tokens: Iterable[Token]) -> Group:
    """The tree of the tokens. Raises BadSyntax."""
    rest = deque(token for token in tokens if not _is_punctuation(token))
    if not rest:
        raise BadSyntax("its signs apply to no word")
    root = _group(rest, depth=0)
    if rest:
        raise BadSyntax("a bracket is closed but not opened")
    inner = _simplest(root)
    return inner if isinstance(inner, Group) else root


def _is_punctuation(token: Token) -> bool:
    if token.kind not in ("term", "phrase") or token.field or token.text in ("*", "*:*"):
        return False
    return not (token.text.strip() if token.kind == "phrase" else bare(token.text))


def _group(rest: deque[Token], depth: int) -> Group:
    if depth > MAX_DEPTH:
        raise InvalidRequest(f"The query nests brackets more than {MAX_DEPTH} deep. Use fewer.")
    clauses: list[_Clause] = []
    while rest and rest[0].kind != ")":
        clauses += _chain(rest, depth, follows=bool(clauses))
    return _gather(clauses)


def _chain(rest: deque[Token], depth: int, *, follows: bool) -> list[_Clause]:
    conjunctions = [_conjunction(rest, depth)]
    while _skip(rest, "OR"):
        conjunctions.append(_conjunction(rest, depth))
    first, *others = conjunctions
    if not others:
        return first
    alternatives = [_simplest(_gather(conjunction)) for conjunction in others]
    if follows and len(first) == 1 and first[0].role == "excluded":  # a NOT b OR c: neither b nor c
        return [_Clause("excluded", Or((first[0].node, *alternatives)))]
    return [_Clause("required", Or((_simplest(_gather(first)), *alternatives)))]


def _conjunction(rest: deque[Token], depth: int) -> list[_Clause]:
    operands = [_operand(rest, depth)]
    while _skip(rest, "AND"):
        operands.append(_operand(rest, depth))
    if len(operands) == 1:
        return operands
    return [_Clause("excluded" if role == "excluded" else "required", node) for role, node in operands]


def _operand(rest: deque[Token], depth: int) -> _Clause:
    negations = 0
    while _skip(rest, "NOT"):
        negations += 1
    if not rest or rest[0].kind in ("AND", "OR", ")"):
        raise BadSyntax("AND, OR or NOT has nothing to join")
    token = rest.popleft()
    node = _bracket(rest, depth) if token.kind == "(" else _boosted(_clause(token), token.boost)
    if negations % 2 or (token.sign == "-" and not negations):
        return _Clause("excluded", node)
    if token.sign or negations or token.kind == "(":
        return _Clause("required", node)
    if isinstance(node, FieldTest) and node.filter.operator == "eq":
        return _Clause("value", node)
    binds = token.field is not None or isinstance(node, Phrase | Group) or is_binding(token)
    return _Clause("required" if binds else "keyword", node)


def is_binding(token: Token) -> bool:
    """Whether it is a link, a tag or a task, which narrows a search as a field does."""
    return token.kind == "signs" and token.text.startswith(("[", "#", "- ", "* ", "+ "))


def _bracket(rest: deque[Token], depth: int) -> Node:
    if rest and rest[0].kind == ")":
        raise BadSyntax("a pair of brackets holds no word")
    group = _group(rest, depth + 1)
    if not rest:
        raise BadSyntax("a bracket is not closed")
    return _boosted(_simplest(group), rest.popleft().boost)


def _clause(token: Token) -> Node:
    text, field = token.text, token.field
    if token.kind == "fault":
        raise BadSyntax(text)
    if field and token.kind == "range":
        return _range(field, text, custom=token.custom)
    if field and (token.custom or field not in TEXT_FIELDS):
        return _value(field, text, quoted=token.kind == "phrase", custom=token.custom)
    if token.kind == "signs":
        return Word(text, field)
    if token.kind == "regex":
        compile_regex(text)
        return Regex(text, field)
    if text in ("*", "*:*") and field is None and token.kind == "term":
        return EVERYTHING
    if not bare(text) and (field or token.kind != "phrase" or not text.strip()):
        raise BadSyntax(f"{field}: is followed by no word" if field else "a quotation holds no word")
    if token.kind == "phrase":
        return Phrase(" ".join(text.split()), token.slop, field)
    return (token.kind == "term" and term(text, field)) or Word(bare(text), field)


def _value(field: str, text: str, *, quoted: bool, custom: bool) -> Node:
    if quoted:
        return FieldTest(Filter(field, value=text))
    text = text.rstrip(",;?")
    has_order = custom or field in (*RANGE_FIELDS, "year", "month", AMOUNT)
    if has_order and (compared := _COMPARISON.fullmatch(text)):
        sign, equal, bound = compared.groups()
        start, end = (bound, None) if sign == ">" else (None, bound)
        return _between(field, start, end, without=[] if equal else [bound], custom=custom)
    return FieldTest(Filter(field, value=text))


def _range(field: str, text: str, *, custom: bool) -> Node:
    bounds = _BOUNDS.fullmatch(text[1:-1].strip())
    if not bounds:
        raise BadSyntax(f"a range is written {field}:[a TO b]")
    start, end = (None if bound == "*" else bound.strip(QUOTES) for bound in bounds.groups())
    open_ends = [bound for bound, bracket in ((start, text[0]), (end, text[-1])) if bound and bracket in "{}"]
    return _between(field, start, end, without=open_ends, custom=custom)


def _between(field: str, start: str | None, end: str | None, without: list[str], *, custom: bool) -> Node:
    test = FieldTest(Filter(field, "range", start=start, end=end))
    if custom:  # a document may have several values, and one at the end must not exclude it
        return replace(test, without=tuple(without))
    excluded = tuple(FieldTest(Filter(field, value=bound)) for bound in without)
    return Group(required=(test,), excluded=excluded) if excluded else test


def _gather(clauses: list[_Clause]) -> Group:
    """The group of these clauses. Values of one field side by side are alternatives, as in filters."""
    required = [node for role, node in clauses if role == "required" and node != EVERYTHING]
    values: dict[str, list[Node]] = {}
    for role, node in clauses:
        if role == "value" and isinstance(node, FieldTest):
            values.setdefault(node.filter.field, []).append(node)
    required += [tests[0] if len(tests) == 1 else Or(tuple(tests)) for tests in values.values()]
    return Group(
        required=tuple(required),
        keywords=tuple(node for role, node in clauses if role == "keyword"),
        excluded=tuple(node for role, node in clauses if role == "excluded"),
    )


def _simplest(group: Group) -> Node:
    wanted = group.required + group.keywords
    return wanted[0] if len(wanted) == 1 and not group.excluded else group


def _boosted(node: Node, boost: float) -> Node:
    """The node with the boost pushed down into its leaves."""

    def each(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
        return tuple(_boosted(child, boost) for child in nodes)

    if boost == 1 or isinstance(node, FieldTest):
        return node
    if isinstance(node, Or):
        return Or(each(node.children))
    if isinstance(node, Group):
        return replace(node, required=each(node.required), keywords=each(node.keywords))
    return replace(node, boost=min(round(node.boost * boost, 4), _MAX_BOOST))


def _skip(rest: deque[Token], kind: str) -> bool:
    if found := bool(rest) and rest[0].kind == kind:
        rest.popleft()
    return found
