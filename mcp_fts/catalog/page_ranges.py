"""Page ranges, such as "3", "3-5", "2, 9-" or "ii-iv"."""

import re
from collections.abc import Iterable

from mcp_fts.errors import InvalidRequest

_LONGEST = 1000  # characters
_DASH = re.compile(r"\s*(?:[-–—]|\.\.)\s*")
_NUMBER = re.compile(r"[0-9]{1,9}")


class Pages:
    """A document's pages. A number is a page's position; what cannot be one is looked up as a label."""

    def __init__(self, count: int, labels: Iterable[tuple[int, str]]) -> None:
        self._count = count
        self._labelled: dict[str, set[int]] = {}
        for page, label in labels:
            self._labelled.setdefault(label.casefold(), set()).add(page)
        self.notes: list[str] = []

    def select(self, ranges: str) -> set[int]:
        if len(ranges) > _LONGEST:
            raise InvalidRequest(f'`pages` takes at most {_LONGEST} characters. Write ranges as "3-5".')
        ranges = ranges.strip()
        parts = [ranges] if ranges.casefold() in self._labelled else ranges.split(",")
        return {page for part in parts for page in self._range(part.strip())}

    def _range(self, text: str) -> range:
        if page := self._page(text):
            if _NUMBER.fullmatch(text) and len(printed := self._labelled.get(text, set()) - {page}) == 1:
                self.notes.append(f"Pages count from 1. The one printed as {text} is page {min(printed)}.")
            return range(page, page + 1)
        for dash in _DASH.finditer(text):  # a label may hold a dash of its own
            start, end = text[: dash.start()], text[dash.end() :]
            first = self._page(start) if start else 1
            last = self._page(end) if end else self._count
            if first and not last and _NUMBER.fullmatch(end) and int(end) > self._count:
                last = self._count
            if first and last and first <= last:
                return range(first, last + 1)
        raise InvalidRequest(
            f'There is no page "{text}": this document has pages 1 to {self._count}. '
            'Give `pages` as "3", "3-5" or "2,7-9".'
        )

    def _page(self, name: str) -> int | None:
        if _NUMBER.fullmatch(name) and 1 <= int(name) <= self._count:
            return int(name)
        pages = sorted(self._labelled.get(name.casefold(), ()))
        if len(pages) > 1:
            choices = ", ".join(map(str, pages[:20]))
            raise InvalidRequest(f'Several pages are printed as "{name}". Give one by position: {choices}.')
        return pages[0] if pages else None
