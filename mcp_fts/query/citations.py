"""The places that a query cites: `§ 35a Abs. 3 EStG`, `Ziffer 4.2`, `Item 7A`, `page 12`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

PAGE, SENTENCE, PARAGRAPH, POINT = "page", "sentence", "paragraph", "point"
# The words for each kind of division, in a query and in a heading alike.
DIVISIONS = {
    "§": r"§|paragra(?:ph|f)(?:en)?",
    "section": r"section|sec\.|abschnitt",
    "clause": r"clause|klausel|ziffer|ziff\.?|punkt",
    "article": r"art\.?|artikel|article",
    "chapter": r"kapitel|kap\.|chapter",
    "part": r"teil|part",
    "item": r"item",
    "note": r"note",
    "annex": r"anlage|anhang|annex|appendix|exhibit|schedule",
}
SUBDIVISIONS = {
    PARAGRAPH: r"abs\.?|absatz|para\.?|paragraph|subsection",
    SENTENCE: r"satz|s\.|sentence",
    POINT: r"nr\.?|nummer|no\.|ziffer|ziff\.?|lit\.?|buchst\.?|buchstabe|point",
}
_PAGE_WORDS = r"seite|page|folie|slide|(?<!\w\.)[sp]\."
_LONGEST = 400  # characters. A pasted text that cites a section does not ask for it
_MOST = 3


def _named(words: dict[str, str]) -> dict[str, re.Pattern[str]]:
    return {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in words.items()}


_HEAD_KINDS = _named({**DIVISIONS, PAGE: _PAGE_WORDS})
_STEP_KINDS = _named({**SUBDIVISIONS, **DIVISIONS})
_NUMBER = r"(?:\d{1,4}[a-zA-Z]?|(?<= )(?:[IVX]{1,5}|[A-Z]))(?:\.\d{1,3})*"
_END = r"(?![\w*~]|[-/,.:]\d|-\w)"
_HEAD_WORDS = "|".join([*DIVISIONS.values(), _PAGE_WORDS])
_HEAD = re.compile(rf"(?<![^\s(,])§?(?P<word>(?i:{_HEAD_WORDS})) ?(?P<number>{_NUMBER}){_END}")
_STEP = re.compile(
    rf",? (?P<word>(?i:{'|'.join([*SUBDIVISIONS.values(), *DIVISIONS.values()])})) ?"
    rf"\(?(?P<number>{_NUMBER}|(?<=[ (])[a-z]){_END}\)?"
    r"| ?\((?P<bracketed>\d{1,2}[a-z]?|[a-z]|[ivx]{2,4})\)"
)
# Lawyers write § 823 I BGB for its first paragraph.
_ROMAN_STEP = re.compile(r" (?P<roman>I{1,3}|IV|VI{0,3})(?: (?P<sentence>\d))?(?= [A-Z]\w*[A-Z])")
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII")
_SOURCE = re.compile(
    r"(?: ff?\.)?(?P<of> (?i:of|des|der|im|in|meines|meiner)(?: (?i:the|my|our))?\b)?"
    r"(?P<abbreviation> [A-ZÄÖÜ][^\W\d]*[A-Z][^\W\d]*(?: [IVX]+)?(?!\w))?"
)


class Step(NamedTuple):
    """One number of a citation."""

    kind: str  # a key of `DIVISIONS` or `SUBDIVISIONS`, or `PAGE`
    number: str
    text: str  # as typed


class Citation(NamedTuple):
    """A division or a page, and the subdivisions within it from the outermost on."""

    steps: tuple[Step, ...]
    text: str  # as typed
    abbreviation: str = ""  # that follows it, such as "SGB II"
    has_source: bool = False  # the words after it say of which document it is


def citations(query: str) -> list[Citation]:
    """Return the first few that a query has. Whether a document has such a place is not known yet."""
    found: list[Citation] = []
    at = 0
    while len(query) <= _LONGEST and len(found) < _MOST and (head := _HEAD.search(query, at)):
        steps = [Step(_kind(head["word"], _HEAD_KINDS), head["number"], head[0])]
        at = head.end()
        for step, end in _subdivisions(query, at, steps[0]):
            steps.append(step)
            at = end
        source = _SOURCE.match(query, at)
        assert source  # all of the pattern is optional
        abbreviation = "" if steps[0].kind == PAGE else (source["abbreviation"] or "").strip()
        found.append(
            Citation(tuple(steps), query[head.start() : at], abbreviation, bool(abbreviation or source["of"]))
        )
    return found


def of_section(name: str) -> Citation | None:
    """Return the citation that is all of a section's name, but for a law's abbreviation. `4.2` is one too."""
    name = " ".join(name.split()).removesuffix(".")
    if re.fullmatch(r"\d{1,3}[a-zA-Z]?(?:\.\d{1,3})*", name):
        return Citation((Step("clause", name, name),), name)
    for it in citations(name)[:1]:
        if it.steps[0].kind != PAGE and name == f"{it.text} {it.abbreviation}".strip():
            return it
    return None


def _subdivisions(query: str, at: int, head: Step) -> Iterator[tuple[Step, int]]:
    """Yield the steps that follow the first, each with its end in the query."""
    if head.kind == PAGE:
        return
    if head.kind in ("§", "article") and (short := _ROMAN_STEP.match(query, at)):
        yield Step(PARAGRAPH, str(_ROMAN.index(short["roman"]) + 1), short["roman"]), short.end()
        if short["sentence"]:
            yield Step(SENTENCE, short["sentence"], short["sentence"]), short.end()
    while step := _STEP.match(query, at):
        kind = _kind(step["word"], _STEP_KINDS) if step["word"] else PARAGRAPH
        if kind == head.kind or (kind == POINT and step[0].startswith(",") and head.kind == "clause"):
            return  # the next of a list
        at = step.end()
        yield Step(kind, step["number"] or step["bracketed"], step[0].strip(", ")), at


def _kind(word: str, kinds: dict[str, re.Pattern[str]]) -> str:
    return next(kind for kind, pattern in kinds.items() if pattern.fullmatch(word))
