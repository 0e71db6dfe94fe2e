"""How much of a title, a heading or a file's name the words of a query make up."""

import re
from collections.abc import Collection

from mcp_fts.text.stopwords import ANY_STOP_WORD

# What follows a name to describe it: "max_size (integer)", "os --- System interfaces", "commit(1)".
_DESCRIPTION = re.compile(r"(?<=[^\s(]) ?\(| [-–—|]+ |: ")
_EXTENSIONS = re.compile(r"(?:\.(?:rst|tar))?\.\w{1,8}$")
_QUALIFIED = re.compile(r"(?:[A-Za-z_]\w*\.)+[A-Za-z_]\w{4,}")  # not a file's extension
_MOST_SYNONYMS = 4


def variants(title: str) -> set[str]:
    """The title, the name at its start, each of several as in "-a, --all", and join for os.path.join."""
    name = _DESCRIPTION.split(title, 1)[0]
    synonyms = name.split(", ")
    are_names = len(synonyms) <= _MOST_SYNONYMS and " " not in "".join(synonyms)
    unqualified = [each.rpartition(".")[2] for each in synonyms if _QUALIFIED.fullmatch(each)]
    return {title, name, *(synonyms + unqualified if are_names else ())} - {""}


def stem(file_name: str) -> str:
    return _EXTENSIONS.sub("", file_name.rpartition("/")[2])


def coverage(words: list[str], matched: Collection[int]) -> float:
    """The share of the words at these positions. Numbers and stop words that are left over do not count."""
    left = sum(
        n not in matched and not word.isdigit() and word not in ANY_STOP_WORD for n, word in enumerate(words)
    )
    return len(matched) / (len(matched) + left)
