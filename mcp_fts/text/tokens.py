"""Text to words, by the very tokenizer that builds the index."""

import re
from collections.abc import Container, Iterable
from functools import cache
from typing import cast

import apsw

from mcp_fts.text.normalise import BREAK

# As in the schema's `tokenize` options.
TOKENIZER = "unicode61"
TOKENIZER_ARGUMENTS = ("remove_diacritics", "0", "categories", "L* N* M*")

_SIGNS_TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


@cache
def _tokenizer() -> apsw.FTS5Tokenizer:
    return apsw.Connection(":memory:").fts5_tokenizer(TOKENIZER, list(TOKENIZER_ARGUMENTS))


def tokens(text: str) -> list[str]:
    """The lower-case words of normalised text, in order."""
    found = _tokenizer()(
        text.encode(), apsw.FTS5_TOKENIZE_DOCUMENT, None, include_offsets=False, include_colocated=False
    )
    return cast("list[str]", found)


def token_spans(utf8: bytes) -> list[tuple[int, int, str]]:
    """The same words, each with its start and end in the bytes."""
    found = _tokenizer()(utf8, apsw.FTS5_TOKENIZE_AUX, None, include_colocated=False)
    return cast("list[tuple[int, int, str]]", found)


def pieces(text: str) -> list[bytes]:
    """The text cut at ASCII's spaces and signs: nearly its words, at a third of the tokenizer's cost.

    No word is cut, so the distinct pieces of a text hold all its words, in far fewer characters.
    """
    return text.replace(BREAK, " ").encode().translate(_SIGNS_TO_SPACES).split()


def camel_parts(identifier: str) -> list[str]:
    """`getUserName` to get, user, name."""
    return [part.lower() for part in _HUMP.split(identifier)]


_CAMEL_CASE = re.compile(r"[A-Z](?:(?<=[a-z].)|(?<=[A-Z].)[a-z]{2})[A-Za-z0-9]*")
_LONGEST_IDENTIFIER = 60


def identifiers(texts: Iterable[str], words: Container[str]) -> dict[str, str]:
    """Those of the texts' `words` that are in camel case, each with the parts that lower case hides."""
    found = set()
    for text in texts:
        for tail in _CAMEL_CASE.finditer(text):  # from the first hump on: capitals are quick to find
            start = tail.start()
            while start and text[start - 1].isalnum() and tail.end() - start <= _LONGEST_IDENTIFIER:
                start -= 1
            if tail.end() - start <= _LONGEST_IDENTIFIER:
                found.add(text[start : tail.end()])
    parts: dict[str, str] = {}
    keep_least(parts, ((it.lower(), " ".join(camel_parts(it))) for it in found if it.lower() in words))
    return parts


def keep_least(parts: dict[str, str], more: Iterable[tuple[str, str]]) -> None:
    """Of two ways to cut a word, the same one stays in whichever order they come."""
    for word, cut in more:
        if word not in parts or cut < parts[word]:
            parts[word] = cut
