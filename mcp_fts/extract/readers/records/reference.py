"""An entry of a bibliography, as it reads in any of the formats."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from mcp_fts.document.blocks import Document, Entry, Paragraph, Section
from mcp_fts.extract.records import title_in_name

_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?!\d)(?:[-/](\d\d?))?)?")


@dataclass(frozen=True, slots=True)
class Reference:
    title: str
    authors: Sequence[str]
    published: str  # a year, perhaps with month and day, or words such as "in press"
    keywords: Sequence[str]
    details: Sequence[tuple[str, str]]  # short fields by name, such as the journal and the pages
    texts: Sequence[tuple[str, str]]  # long ones, such as the abstract

    def document(self) -> Document:
        author, issued = "; ".join(self.authors), self._issued()
        details = (f"{name}: {value}" for name, value in self.details if value)
        citation = " · ".join(filter(None, [self.title, author, self.published, *details]))
        texts = [*self.texts, ("keywords", "; ".join(self.keywords))]
        name = f"{issued.year if issued else ''} {title_in_name(self.title)}".strip()
        return Document(
            [Section([Entry(citation), *(Paragraph(f"{name}: {text}") for name, text in texts if text)])],
            title=self.title,
            author=author,
            issued=issued,
            tags=self.keywords,
            member=name or None,  # the usual name has a day, which few entries state
        )

    def _issued(self) -> date | None:
        """Return the first day of its year or month, if it states no more."""
        if found := _DATE.search(self.published):
            year, month, day = (int(it) or 1 for it in found.groups("1"))
            with suppress(ValueError):
                return date(year, month, day)
            return date(year, 1, 1)
        return None
