"""The parts of an Office package beside its main text: embedded objects, and those that no reader reached."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mcp_fts.extract.faults import damaged
from mcp_fts.extract.readers.package import Package
from mcp_fts.model.documents import Gap, Reason

# Relationships that lead to no text of the document: building blocks, templates, and copies of other parts.
_NOT_SHOWN = frozenset(
    "glossaryDocument slideLayout slideMaster notesMaster handoutMaster theme customXml diagramDrawing "
    "diagramLayout externalLink pivotCacheDefinition revisionHeaders sharedStrings stylesWithEffects".split()
)
_CHARTS = ("chart", "chartEx")
# Those that lead to text beside the main text. The readers list a missing sheet or slide by its number.
_BESIDE = frozenset(
    "header footer footnotes endnotes comments threadedComment notesSlide drawing diagramData".split()
).union(_CHARTS)
_TEXT = re.compile(rb"<(?:\w+:)?(?:t|text)(?: [^<>]{0,200})?(?<!/)>\s{0,200}[^<\s]")
_MOST_NAMED = 3


def embedded(package: Package) -> list[str]:
    """Return the objects placed in a document. A chart's own data is no such object."""
    links = _reachable(package, skipped=_NOT_SHOWN - {"slideLayout", "slideMaster"} | set(_CHARTS))
    return sorted({part for kind, part in links if kind in ("package", "oleObject")})


def chunks(package: Package) -> list[str]:
    """Return the files that Word merges into the text when it opens the document (`altChunk`)."""
    return [part for kind, part in _reachable(package, skipped=_NOT_SHOWN) if kind.lower() == "afchunk"]


def missing(package: Package) -> list[Gap]:
    """Return a gap if notes, comments, charts or the like are referred to and not there."""
    links = _reachable(package, skipped=_NOT_SHOWN)
    lost = [part for kind, part in links if kind in _BESIDE and not package.has_content(part)]
    return [replace(damaged(f"it lacks {_named(lost)}").gap, part="part of the text")] if lost else []


def unread(package: Package) -> list[Gap]:
    missed = [
        part
        for _, part in _reachable(package, skipped=_NOT_SHOWN)
        if part.endswith(".xml") and part in package and not package.was_read(part)
        if _TEXT.search(package.open(part).read())
    ]
    if not missed:
        return []
    advice = f"It has text in a place that is not read ({_named(missed)}). Export it as PDF."
    return [Gap(Reason.UNSUPPORTED, advice, "part of the text")]


def _named(parts: list[str]) -> str:
    return ", ".join(parts[:_MOST_NAMED]) + (" and others" if len(parts) > _MOST_NAMED else "")


def _reachable(package: Package, skipped: frozenset[str]) -> Iterator[tuple[str, str]]:
    waiting, seen = [""], {""}
    while waiting:
        for kind, part in package.links(waiting.pop()).values():
            if part not in seen and kind not in skipped:
                seen.add(part)
                waiting.append(part)
                yield kind, part
