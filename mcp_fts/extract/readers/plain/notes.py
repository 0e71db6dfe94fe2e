"""What a Markdown note states about itself: front matter, `key:: value` properties, and tags."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from mcp_fts.text.markup import TAG, code_blocks

FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=(?:#.*\n|\n)*\w[\w -]*[:=])((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*$", re.M
)

_DEEPEST = 4  # levels of nested properties; YAML's aliases can nest without end
# A key of YAML, with the lines that go on from it.
_ENTRY = re.compile(r"""^["']?(\w[^:\n"']*)["']?:(.*(?:\n+[ \t\]-].*)*)""", re.M)
_CODE_SPAN = re.compile(r"`[^`\n]*`")
_KEY = r"[*_]{0,2}(\w[\w -]{0,40}?)(?<! )[*_]{0,2}::[ \t]+"
_OWN_LINE = re.compile(rf"^[ \t>]*(?:[-*+] (?:\[.\] )?)?{_KEY}(\S.*)", re.M)
_BRACKETED = re.compile(rf"[\[(]{_KEY}((?:\[\[[^\[\]\n]*\]\]|[^\[\]()\n])++)[\])]")  # Dataview's
_OPENING = re.compile(r"\s*(?:- )?(?:[\w-]+::.*\n?[ \t]*)*")  # Logseq's properties of the whole page
_LINK = re.compile(r"#?\[\[([^\[\]|#]+)[^\[\]]*\]\]")
_LINKS = re.compile(rf"(?:{_LINK.pattern}[, ]*)+")
_ITEM = re.compile(rf"{_LINK.pattern}|[^,\s][^,]*")
_TAG = re.compile(rf"#(?<!\S#)(?:({TAG})|\[\[([^\[\]\n]+)\]\])")
_MARKUP = re.compile(r"<[a-zA-Z][^<>]*>")  # in which `#fff` is a colour

_TAGS, _ALIASES = ("tags", "tag"), ("aliases", "alias")

Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class Note:
    own: Pairs  # the properties that speak of the whole note
    properties: Pairs  # those, and the ones of its lines, without tags and aliases
    tags: list[str]
    aliases: list[str]

    def get(self, *names: str) -> str:
        """Return the values of the first of these properties that the note as a whole has."""
        each = (", ".join(value for key, value in self.own if key == name) for name in names)
        return next(filter(None, each), "")


def read(text: str) -> Note:
    front = FRONT_MATTER.match(text)
    stated = list(_front_matter(front)) if front else []
    body = _without_code(text[front.end() if front else 0 :])
    opening = _OPENING.match(body)
    own = _unlinked(stated + _inline(opening[0] if opening else ""))
    stated += _inline(body)
    tags = [tag for key, value in stated if key in _TAGS for tag in _tags(value)]
    tags += [plain or linked for plain, linked in _TAG.findall(_MARKUP.sub("", body))]
    aliases = [item for key, value in stated if key in _ALIASES for item in _items(value)]
    others = _unlinked([pair for pair in stated if pair[0] not in _TAGS + _ALIASES])
    return Note(own, others, list(dict.fromkeys(tags)), list(dict.fromkeys(aliases)))


def _front_matter(front: re.Match[str]) -> Iterator[tuple[str, str]]:
    if front[1] == "+++":
        with suppress(tomllib.TOMLDecodeError):
            for key, value in tomllib.loads(front[2]).items():
                yield from _flattened(key, value)
        return
    for key, written in _ENTRY.findall(front[2]):
        value = _yaml_value(written)
        if key.strip().lower() in _TAGS and isinstance(value, str) and not re.search(r"[,\[]", value):
            value = value.split()  # as Jekyll and Obsidian read `tags: tax house`
        yield from _flattened(key.strip(), value)


def _yaml_value(written: str) -> object:
    """Return one key's value. Typed by hand, `title: Rent: 2024` is no YAML, and spoils no other."""
    import yaml

    if not written.lstrip(" \t").startswith("#"):  # `tags: #tax` is meant as a tag, and not as a comment
        with suppress(yaml.YAMLError):
            return yaml.load(f"key: {written}", yaml.CBaseLoader)["key"]  # this loader gives only text
    return written


def _flattened(key: str, value: object, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Yield a pair for each item of a list. A nested key is `outer.inner`."""
    if depth > _DEEPEST:
        return
    if isinstance(value, dict):
        for inner, each in value.items():
            yield from _flattened(f"{key}.{inner}", each, depth + 1)
    elif isinstance(value, list):
        for each in value:
            yield from _flattened(key, each, depth + 1)
    elif text := " ".join(str(value).split()):
        yield key.lower(), text


def _without_code(text: str) -> str:
    pieces, done = [], 0
    for start, end in (*code_blocks(text), (len(text), len(text))):
        pieces.append(text[done:start])
        done = end
    return _CODE_SPAN.sub("", "".join(pieces))


def _inline(text: str) -> Pairs:
    if "::" not in text:
        return []
    return [(key.lower(), value.strip()) for key, value in _OWN_LINE.findall(text) + _BRACKETED.findall(text)]


def _unlinked(pairs: Pairs) -> Pairs:
    """Return the pairs, with the notes' names for a value that is nothing but links."""
    return [
        (key, it) for key, value in pairs for it in (_items(value) if _LINKS.fullmatch(value) else [value])
    ]


def _items(value: str) -> list[str]:
    return [(item[1] or item[0]).strip() for item in _ITEM.finditer(value)]


def _tags(value: str) -> list[str]:
    """Return the tags of `a, b` or `#a #b`."""
    return [tag.strip() for item in _items(value) for tag in re.split(r"(?:^| )#", item) if tag.strip()]
