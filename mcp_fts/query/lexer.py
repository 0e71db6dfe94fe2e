"""Query text to tokens. It reads any text: what is wrong with the syntax is a token too."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from mcp_fts.model.filter_fields import FIELDS, TAG, TEXT_FIELDS
from mcp_fts.query import signs
from mcp_fts.query.terms import SPACED_VALUE, YEAR

Kind = Literal["AND", "OR", "NOT", "(", ")", "term", "number", "signs", "phrase", "regex", "range", "fault"]

QUOTES = '"„“”‟«»'

_OPERATORS: dict[str, Kind] = {"AND": "AND", "OR": "OR", "NOT": "NOT"}
_SPACE = re.compile(r"\s*")
_OPERATOR = re.compile(rf"(?:AND|OR|NOT)(?=[\s(){QUOTES}]|$)")
# Not a sign: --force, rm -rf, curl -X, -5 and +49. Before a year it is one: Rechnung -2023.
_SIGN = re.compile(
    rf"""(?<![^\s(])
         (?: -(?!(?:[a-z]{{1,2}}|[A-Z])(?![\w*?~^+\#]|-\w)) | \+ )
         (?= {YEAR}(?![.,]?\d) | [^\W\d] | [(/*?\[§{QUOTES}] | \#[^\W\d] | {signs.EMOJI.pattern} )""",
    re.VERBOSE,
)
_OPENING = re.compile(r"\((?!\))")
_FIELD = re.compile(r"(\w[\w.-]{0,110}):(?=[^\s:)])(?!//\w)")
_PHRASE = re.compile(rf'(?:"([^"]*)"|[{QUOTES}]([^{QUOTES}]*)[{QUOTES}])(?:~(\d{{0,6}})(?!\d))?')
# Only a pattern with an operator in it: /etc/ and /node_modules/ are folders.
_REGEX = re.compile(
    r"/(?=[^\s/]{0,2000}?[.\[(|*+?{\\^$])((?:\\\S|[^\s/\\]){1,2000})/(?=[\s)^]|[,;.!?]?(?:\s|$))"
)
_RANGE = re.compile(r"[\[{][^\[\]{}]{1,200}[\]}]")
_SIZE = re.compile(r"[<>]?=?[\d.,]{1,30} (?:[kmgt]i?b|bytes)\b", re.IGNORECASE)
_BOOST = re.compile(r"\^(\d{1,4}(?:\.\d{1,4})?)(?![\w.])")
_BOOSTED = re.compile(r"(?!(?:.|\d\d)\^)(.+)" + _BOOST.pattern + "[,;]?")  # x^2 and 10^3 are powers
_VALUE_END = re.compile(r"[()]|\s|$")
_WORD_END = re.compile(f"{_VALUE_END.pattern}|{signs.EMOJI.pattern}")


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    text: str = ""
    sign: str = ""  # "+" or "-"
    field: str | None = None  # its own, or that of the bracket it is in
    boost: float = 1.0
    slop: int | None = None
    custom: bool = False  # its field is a facet of the user's, or a property


@dataclass
class _Group:
    field: str | None
    calls: int = 0  # brackets that were opened inside a word, as in f(x, y), and so are text


class Lexer:
    def __init__(self, text: str, custom_fields: Collection[str]) -> None:
        self._text = text
        self._fields = {*FIELDS, *custom_fields}
        self._custom = custom_fields
        self._at = 0
        self._groups = [_Group(None)]  # the query itself, then each open bracket

    def __iter__(self) -> Iterator[Token]:
        while self._take(_SPACE) and self._at < len(self._text):
            if operator := self._take(_OPERATOR):
                yield Token(_OPERATORS[operator[0]], operator[0])
            elif self._text[self._at] == ")" and not self._groups[-1].calls:
                self._at += 1
                if self._groups[1:]:
                    self._groups.pop()
                yield Token(")", boost=self._boost())
            else:
                token = self._clause()
                yield replace(token, custom=True) if token.field in self._custom else token

    def _clause(self) -> Token:
        signed = self._take(_SIGN)
        sign = signed[0] if signed else ""
        field = self._field()
        if not SPACED_VALUE.match(self._text, self._at) and self._take(_OPENING):
            self._groups.append(_Group(field))
            return Token("(", sign=sign, field=field)
        if phrase := self._take(_PHRASE):
            slop = int(phrase[3]) if phrase[3] else None
            return Token("phrase", phrase[1] or phrase[2] or "", sign, field, self._boost(), slop)
        if self._text[self._at] in QUOTES:
            self._at += 1
            return Token("fault", "a quotation mark is not closed", sign, field)
        is_of_text = field in (None, *TEXT_FIELDS) and field not in self._custom
        is_of_content = is_of_text and field in (None, "content")
        if is_of_text and (signed := self._take(signs.ASKED_FOR if is_of_content else signs.SECTION)):
            return Token("signs", signed[0], sign, field, self._boost())
        if link := self._take(signs.LINK):  # as a property's value is written
            value = link[0] if field in self._custom else link["name"].strip()
            return Token("phrase", value, sign, field, self._boost())
        if field and (span := self._take(_RANGE)):
            return Token("range", span[0], sign, field, self._boost())
        if is_of_text and (regex := self._take(_REGEX)):
            return Token("regex", regex[1], sign, field, self._boost())
        if number := (field == "file_size" and self._take(_SIZE)) or self._take(SPACED_VALUE):
            return Token("number", number[0], sign, field, self._boost())
        text = self._term(_WORD_END if is_of_content else _VALUE_END)
        if "^" in text and (boosted := _BOOSTED.fullmatch(text)):
            return Token("term", boosted[1], sign, field, float(boosted[2]))
        return Token("term", text, sign, field)

    def _field(self) -> str | None:
        named = _FIELD.match(self._text, self._at)
        name = named[1].lower() if named else ""
        if name == "tags" and name not in self._fields:  # as front matter calls them
            name = TAG
        if named and name in self._fields:
            self._at = named.end()
            return name
        return self._groups[-1].field

    def _term(self, ends: re.Pattern[str]) -> str:
        """Return everything up to one of the `ends`. A bracket is one only if it closes a group."""
        start, group = self._at, self._groups[-1]
        for end in ends.finditer(self._text, start):
            if end[0] == "(":
                group.calls += 1
            elif end[0] == ")" and group.calls:
                group.calls -= 1
            else:
                self._at = end.start()
                break
        return self._text[start : self._at]

    def _boost(self) -> float:
        boost = self._take(_BOOST)
        return float(boost[1]) if boost else 1.0

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found
