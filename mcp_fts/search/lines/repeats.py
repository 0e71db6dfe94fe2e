"""Lines that are counted once although they stand twice: in a bill and in its embedded or attached copy."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePath

import apsw

from mcp_fts.catalog import chunks as stored
from mcp_fts.model.search import DocumentInfo
from mcp_fts.search.lines.matcher import LineMatch
from mcp_fts.text.wording import some

_NAMED = 10

_Part = tuple[DocumentInfo, str | None]  # a document's own text, or one of its attachments


class Repeats:
    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection
        self._seen: dict[tuple[str, str, int], list[_Part]] = {}
        self._texts: dict[tuple[int, str | None], int] = {}
        self._dropped: list[str] = []

    def without_repeats(self, info: DocumentInfo, matches: list[LineMatch]) -> list[LineMatch]:
        """Return a document's matches, less those that have been counted in another place."""
        if len({match.chunk.attachment for match in matches}) > 1:
            matches = self._without_embedded(info, matches)
        kept: list[LineMatch] = []
        counted: set[object] = set()  # the totals of dropped attachments, which their mail may repeat
        for attachment, group in groupby(matches, lambda match: match.chunk.attachment):
            own, part = list(group), (info, attachment)
            alike = self._seen.setdefault((own[0].text, own[-1].text, len(own)), [])
            # Two files are told apart by their hashes, but an attachment has none.
            twins = (it for it in alike if (attachment or it[1]) and self._text(it) == self._text(part))
            if twin := next(twins, None):
                self._dropped.append(f"{_name(part)} (as {_name(twin)})")
                counted.update(it.values.amount for it in own if it.values.tally)
            else:
                alike.append(part)
                kept += own
        counted.discard(None)
        return (
            [it for it in kept if it.chunk.attachment or it.values.amount not in counted] if counted else kept
        )

    def notes(self) -> Iterator[str]:
        if self._dropped:
            yield f"The same again, and not counted twice: {some(self._dropped, _NAMED)}."

    def _without_embedded(self, info: DocumentInfo, matches: list[LineMatch]) -> list[LineMatch]:
        """Leave out the lines of an e-invoice's XML whose amounts its printed form has too."""

        def is_xml(match: LineMatch) -> bool:
            return (match.chunk.attachment or "").lower().endswith(".xml")

        printed = {match.values.amount for match in matches if not is_xml(match)} - {None}
        repeated = {
            id(it): it.chunk.attachment for it in matches if is_xml(it) and it.values.amount in printed
        }
        self._dropped += (f"{_name((info, name))} (as printed)" for name in dict.fromkeys(repeated.values()))
        return [match for match in matches if id(match) not in repeated]

    def _text(self, part: _Part) -> int:
        """Return a hash of all its text."""
        info, attachment = part
        if (info.id, attachment) not in self._texts:
            ids = [
                it.id for it in stored.chunk_places(self._connection, info.id) if it.attachment == attachment
            ]
            self._texts[info.id, attachment] = hash(stored.ChunkRun(self._connection, ids[0], ids[-1]).text)
        return self._texts[info.id, attachment]


def _name(part: _Part) -> str:
    return " > ".join(filter(None, (PurePath(part[0].name).name, part[1])))
