"""How well a PDF's headings are told by their type, with its bookmarks as the truth.

uv run benchmarks/headings.py FOLDER [--verbose]

Each PDF that has bookmarks is read as a copy of its pages without them.
  found   bookmarks for which a heading with their words starts on their page or the next
  ended   pages with text that is cited under a heading whose section ended on an earlier page. A heading that
          is no bookmark ends, at the latest, with the bookmark that it stands in
  cited   pages with text under any heading
"""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import pypdfium2

from mcp_fts import extract
from mcp_fts.config import load_settings
from mcp_fts.text.folding import letters

NUMBER = re.compile(
    r"(?i)^(?:(?:chapter|kapitel|appendix|anhang|part|teil) )?(?:[\d.]+|[A-Z][\d.]*|[IVX]+\.?):? "
)
FEWEST = 5  # bookmarks


class Bookmark(NamedTuple):
    title: str
    page: int
    last_page: int  # on which the next one of its level or above starts


def bookmarks(pdf):
    marks = [(it.level, it.get_title(), it.get_dest()) for it in pdf.get_toc()]
    marks = [
        (level, title, to.get_index() + 1) for level, title, to in marks if to and to.get_index() is not None
    ]
    for at, (level, title, page) in enumerate(marks):
        following = (start for other, _, start in marks[at + 1 :] if other <= level and start >= page)
        yield Bookmark(title, page, next(following, len(pdf)))


def are_alike(heading, title):
    one, other = sorted((letters(NUMBER.sub("", it)).casefold() for it in (heading, title)), key=len)
    return bool(one) and one in other and len(one) >= 0.6 * len(other)


def last_page(heading, page, marks):
    """Return the last page of a heading's section, which starts on this one."""
    if own := [it for it in marks if 0 <= page - it.page <= 1 and are_alike(heading, it.title)]:
        return max(it.last_page for it in own)
    around = [it.last_page for it in marks if it.page <= page < it.last_page]
    return min(around) if around else next((it.page for it in marks if it.page > page), sys.maxsize)


def judged(path, scratch, verbose):
    pdf = pypdfium2.PdfDocument(path)
    if len(marks := list(bookmarks(pdf))) < FEWEST:
        return None
    copy = pypdfium2.PdfDocument.new()
    copy.import_pages(pdf)
    copy.save(scratch)
    [document] = extract.read(scratch, load_settings(), ocr=False, heartbeat=lambda: None)
    starts, ends, before = [], [], ()
    ended, cited = {}, set()
    for section in document.sections:
        if section.role or section.attachment:
            continue
        path_now = section.heading
        kept = next(
            (n for n, pair in enumerate(zip(before, path_now, strict=False)) if len(set(pair)) > 1), None
        )
        kept = min(len(before), len(path_now)) if kept is None else kept
        if path_now and section.text.replace("\n", " ").startswith(path_now[-1]):
            kept = min(kept, len(path_now) - 1)  # it is printed here, perhaps once more
        starts += [(heading, section.page) for heading in path_now[kept:]]
        ends[kept:] = [last_page(heading, section.page, marks) for heading in path_now[kept:]]
        before = path_now
        cited.update([section.page] if path_now else [])
        if over := [it for it, end in zip(path_now, ends, strict=True) if end < section.page]:
            ended[section.page] = over[-1]
    missed = [
        it
        for it in marks
        if not any(0 <= at - it.page <= 1 and are_alike(own, it.title) for own, at in starts)
    ]
    if verbose:
        print("  missed:", [(it.page, it.title) for it in missed[:: len(missed) // 10 + 1]])
        print("  ended:", Counter(ended.values()).most_common(6))
    return Counter(
        marks=len(marks), found=len(marks) - len(missed), pages=len(pdf), ended=len(ended), cited=len(cited)
    )


def shares(count):
    return count["found"] / count["marks"], count["ended"] / count["pages"], count["cited"] / count["pages"]


def main():
    counts = []
    print("| File | Pages | Bookmarks | Found | Ended | Cited |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for number, path in enumerate(sorted(Path(sys.argv[1]).rglob("*.pdf"))):
            if count := judged(path, Path(scratch, f"{number}.pdf"), "--verbose" in sys.argv):
                counts.append(count)
                show(path.name, count, shares(count))
    total = sum(counts, Counter())
    show(f"All {len(counts)}", total, shares(total))
    show("Mean of the files", total, map(mean, zip(*map(shares, counts), strict=True)))


def show(name, count, figures):
    print(f"| {name} | {count['pages']} | {count['marks']} | {' | '.join(f'{it:.1%}' for it in figures)} |")


if __name__ == "__main__":
    main()
