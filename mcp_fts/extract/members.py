"""The members of an archive or a file of records: their names, and which of them need no reading."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mcp_fts.model.skips import PRIVATE
from mcp_fts.text.normalise import clean

KEY_LENGTH = 24  # hex digits of a member's hash

_NUMBER = re.compile(r" \(\d+\)$")
_LINE_BREAK = re.compile(r"[\t\r\n]")


@dataclass(slots=True)
class Members:
    """Passed into a reading, which notes here the members for which it gives no document."""

    indexed: Mapping[str, Sequence[str]] = field(default_factory=dict)  # their names, by key
    unchanged: list[str] = field(default_factory=list)  # names
    skipped: Counter[str] = field(default_factory=Counter)  # by rule
    private: list[str] = field(default_factory=list)  # the names of those that a private rule skips

    def skip(self, name: str, rule: str) -> None:
        self.skipped[rule] += 1
        if rule in PRIVATE:
            self.private.append(_stored(name))


class Names:
    """Gives each member of one file a name of its own, in the form in which it is stored."""

    def __init__(self, members: Members) -> None:
        self._members = members
        self._counts: dict[str, int] = {}

    def unique(self, wanted: str, key: str | None) -> str | None:
        """None if the index has this member under that very name."""
        name = self._next(wanted := _stored(wanted))
        self._take(wanted, name)
        if key and name in self._members.indexed.get(key, ()):
            self._members.unchanged.append(name)
            return None
        return name

    def keep(self, key: str, wanted: str | None = None) -> bool:
        """Whether a member that has not been read is in the index, under the name that it would get.

        Without `wanted`, the key has to decide the name, as a message's bytes do.
        """
        for name in self._members.indexed.get(key, ()):
            if self._next(base := _stored(wanted) if wanted else _NUMBER.sub("", name)) == name:
                self._take(base, name)
                self._members.unchanged.append(name)
                return True
        return False

    def _next(self, wanted: str) -> str:
        name, count = wanted, self._counts.get(wanted, 1)
        while name in self._counts:
            name = f"{wanted} ({(count := count + 1)})"
        return name

    def _take(self, wanted: str, name: str) -> None:
        if name != wanted:
            self._counts[wanted] = int(name[len(wanted) + 2 : -1])
        self._counts[name] = 1


def _stored(name: str) -> str:
    return _LINE_BREAK.sub(" ", clean(name)).strip() or "(no name)"
