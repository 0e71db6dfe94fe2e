"""What one run of characters means: a word, a wildcard, a fuzzy word or a regular expression.

A sign is syntax only where nobody would type it as text. Everywhere else it is punctuation.
"""

from __future__ import annotations

import math
import re
import unicodedata
from typing import TYPE_CHECKING

from mcp_fts.errors import InvalidRequest
from mcp_fts.query.limits import MAX_PATTERN_LENGTH
from mcp_fts.query.tree import Fuzzy, Group, Node, Wildcard, Word
from mcp_fts.text import dates
from mcp_fts.text.normalise import UNSPACED
from mcp_fts.text.respell import GENDERED

if TYPE_CHECKING:
    import regex

MAX_EDITS = 2  # as in Lucene; more would match nearly any short word

YEAR = r"(?:19|20)\d\d"
# A date or number that people type with spaces is one word. Each shape is one that a list does not have.
SPACED_VALUE = re.compile(
    rf"""(?: (?=\S{{1,10}}\ (?:\S{{1,10}}\ ){{0,2}}\S*\d) {dates.PATTERN}
           | [A-Za-z]{{2}}\d\d \ [A-Za-z\d]{{4}} (?:\ (?=[A-Z]*\d)[A-Z\d]{{4}}){{2,6}}
             (?:\ \d[A-Z\d]{{0,2}})?                                    # an IBAN
           | (?!(?:{YEAR}\ ){{2}}) \d{{4}} (?:\ \d{{4}}){{2,7}} (?:\ \d{{1,3}})?  # a card or account
           | \+\d{{1,5}} (?:\ ?\(0\)\ ?\d+)? (?:(?:\ ?[/-]\ ?|\ ) \d{{1,10}}){{1,5}}
             (?![.,]\d) (?<!\ 000)                                   # a telephone number
           | (?:0[1-9]\d{{1,3}} | 00[1-9]\d | \(0\d{{2,4}}\))
             (?!\ 0|\ {YEAR}(?!\ ?\d)) (?=(?:\D{{0,3}}\d){{5}})
             (?:(?:\ ?[/-]\ ?|\ ) \d{{1,10}}){{1,5}}                   # one without its country
           | [-+€$£]? \d{{1,3}} (?:\ \d{{3}}){{1,5}} [.,]\d\d?          # an amount
           | [-+€$£]? \d{{1,2}} (?:\ \d{{3}}){{1,5}}                    # a number in thousands
           | [-+€$£]? \d{{3}} (?:\ \d{{3}}){{0,4}} \ 000                # a round one
        ) (?![.,:/-]?\w|[*?]\w|\*)""",
    re.VERBOSE,
)

_FUZZY = re.compile(r"(.+)~(\d{0,3})(\.\d+)?[,;:.!?]?")
_SIGNED_NAME = re.compile(r"\+\+|#")  # C++, C#
_SIGNED_START = re.compile(  # .NET, .gitignore, +49 171 2345678
    r"(?<![.\\*?])\.[A-Za-z]{2}[\w.-]*+(?![*~]|\?\w)|\+(?:\d[ ()/-]{0,3}){9,15}(?!\d|[.,]\d|[*?~])"
)
_ESCAPED_SIGN = re.compile(r"\\([+#])")  # C\+\+, as Lucene would need it
_NO_WILDCARD = re.compile(rf"\*\*|\d\*\d|://|[{UNSPACED}]")  # **bold**, 2*3, URLs, words of one character
_PART = re.compile(r"(?:[^\W_]|[*?])+")

_UNSAFE_GROUP = re.compile(r"(?<!\\)(?:\\\\)*\(\?(?![:=!]|<[=!]|i\))")
_COUNT = re.compile(r"\{(\d+)")
_REPEATED_GROUP = re.compile(r"\)(?:\+|\{(\d+))")
_MAX_UNROLLED = 200_000  # characters of a regular expression with its repeats written out


class BadSyntax(Exception):
    """Why a text is not valid syntax. It is then searched as plain words."""


def is_letter(character: str) -> bool:
    """Whether the index keeps this character: a letter, digit or combining mark."""
    return unicodedata.category(character)[0] in "LNM"


def bare(token: str, keep: str = "") -> str:
    """The token without the punctuation around it; empty if it holds no word."""
    if token.isalnum():
        return token
    if not any(map(str.isalnum, token)):
        return ""
    token = _ESCAPED_SIGN.sub(r"\1", token)
    kept = [at for at, character in enumerate(token) if is_letter(character) or character in keep]
    end = kept[-1] + 1
    if token[end - 1].isalpha() and (sign := _SIGNED_NAME.match(token, end)):
        end = sign.end()
    start = kept[0] - bool(_SIGNED_START.match(token, max(kept[0] - 1, 0)))
    return token[start:end]


def term(token: str, field: str | None) -> Node | None:
    """The clause that a token stands for, or None if it is only punctuation."""
    if fuzzy := _FUZZY.fullmatch(token):
        word = bare(fuzzy[1])
        if _is_one_word(word) and not _NO_WILDCARD.search(word):
            edits = MAX_EDITS if fuzzy[3] or not fuzzy[2] else min(int(fuzzy[2]), MAX_EDITS)
            return Fuzzy(_short(word), edits, field)
        if fuzzy[1].endswith(word):  # `E-Mail~1` has several words, so it cannot be fuzzy
            token = fuzzy[1]
    word = bare(token)
    if not word:
        return None
    pattern = bare(token, keep="*?").rstrip("?")
    if (
        ("*" not in pattern and "?" not in pattern)
        or _NO_WILDCARD.search(pattern)
        or GENDERED.fullmatch(pattern)
    ):
        return Word(word, field)
    if _is_one_word(pattern.replace("*", "").replace("?", "")):
        return Wildcard(_short(pattern), field)
    return _wildcard_in_parts(pattern, field) if "*" in pattern else Word(word, field)


def compile_regex(pattern: str) -> regex.Pattern[str]:
    """A user's regular expression, unless compiling or running it could exhaust the memory."""
    import regex

    _short(pattern)
    if _UNSAFE_GROUP.search(pattern):  # recursion above all
        raise BadSyntax(f"/{pattern}/ has a kind of (?...) group that is not supported")
    # The compiler writes out a repeat's least count, and one more. Repeated groups may nest, and so multiply.
    length = len(pattern) + sum(map(int, _COUNT.findall(pattern)))
    copies = math.prod(int(count or 1) + 1 for count in _REPEATED_GROUP.findall(pattern))
    if length * copies > _MAX_UNROLLED:
        raise InvalidRequest(f"/{pattern}/ repeats too much. Use smaller counts, or * after its groups.")
    try:
        return regex.compile(pattern, regex.IGNORECASE | regex.VERSION0, cache_pattern=False)
    except (regex.error, RecursionError, ValueError, OverflowError) as error:
        raise BadSyntax(f"/{pattern}/ is not a valid regular expression: {error}") from error


def _wildcard_in_parts(pattern: str, field: str | None) -> Node:
    """`RE-2024/08*`: a wildcard is one word, so the document must hold it and the text around it."""
    clauses: list[Node | None] = []
    done = 0
    for part in _PART.finditer(pattern):
        if "*" in part[0]:
            before = bare(pattern[done : part.start()]).lstrip(".")
            clauses.append(Word(before, field) if before else None)
            clauses.append(Wildcard(_short(part[0].rstrip("?")), field) if bare(part[0]) else None)
            done = part.end()
    if rest := bare(pattern[done:]).lstrip("."):
        clauses.append(Word(rest, field))
    found = tuple(filter(None, clauses))
    return found[0] if len(found) == 1 else Group(required=found)


def _is_one_word(text: str) -> bool:
    return bool(text) and all(map(is_letter, text))


def _short(pattern: str) -> str:
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise InvalidRequest(
            f"The pattern that starts with {pattern[:20]} is past the limit of {MAX_PATTERN_LENGTH} "
            "characters. Shorten it, or put it in quotes to search it as text."
        )
    return pattern
