"""Where a hit is, what is shown of it, and the order of many hits."""

import gc
import weakref
from pathlib import Path

import pytest

from mcp_fts.config import load_settings
from mcp_fts.model.search import SearchRequest
from mcp_fts.search import searcher
from tests.support import index_of, indexed, search, write

FILLER = "Der Regen fiel den ganzen Abend auf das Dach.\n\n"
COUNTED = " ".join(f"w{number}" for number in range(3000))
CODE = "```python\ndef close(pool):\n    pool.drain()\n\n    return None\n```"
FILES = {
    "long.txt": "Der Kompass lag bereit.\n\n" + FILLER * 2000 + "Erster Satz. Dann kam die Fähre an. Ende.\n",
    "counted.txt": COUNTED,
    "guide.md": f"# Guide\n\n## Pools\n\nClose it like this:\n\n{CODE}\n\n{FILLER * 9}",
    "signs.txt": "Größe: Beleg RE-2031/0042 für C++ und 東京都の賃貸契約書.",
    "sentences.txt": "Vorher steht noch etwas. " * 30
    + "Die Heizung wird z. B. am 3. Mai gewartet. "
    + "Danach steht noch mehr. " * 30,
    "Anleitung.txt": "Zuerst den Deckel abnehmen.",
    "copy/one.txt": "Der Quittungsblock ist leer.",
    "copy/two.txt": "Der Quittungsblock ist leer.",
    "locked.pdf": b"%PDF-1.7 and nothing else",
    **{f"many/{n}.txt": "Nebel " * (1 + n % 7) + f"Nummer {n} " + "Feld " * (n % 11) for n in range(130)},
}


@pytest.fixture(scope="module")
def find(tmp_path_factory):
    root = tmp_path_factory.mktemp("passages")
    write(root / "docs", FILES)
    database, settings = indexed(root / "docs", root / "home"), load_settings(root / "home")

    def find(query, **arguments):
        with database.read() as connection:
            return search(connection, SearchRequest(query, **arguments), settings)

    yield find
    database.close()


def best(result):
    return result.hits[0].passages[0]


def test_a_match_is_cited_by_its_line_and_place(find):
    passage = best(find("Fähre"))
    assert (passage.line, passage.matched_terms, passage.term_coverage) == (4003, ("Fähre",), 1.0)
    assert passage.marked() == "Erster Satz. Dann kam die **Fähre** an. Ende."
    assert passage.position > 0.99


def test_words_far_apart_match_together_and_each_is_shown(find):
    [hit] = find("Kompass Fähre Regen", match="all").hits
    assert {"Kompass", "Fähre"} <= {term for passage in hit.passages for term in passage.matched_terms}


def test_passages_are_whole_sentences(find):
    passage = best(find("gewartet"))
    assert passage.text.startswith(
        "Vorher steht noch etwas. " * 2 + "Die Heizung wird z. B. am 3. Mai gewartet."
    )
    assert passage.text.endswith("mehr.")


def test_every_word_and_phrase_is_found_and_shown_once_wherever_the_cuts_are(find):
    for number in range(330, 480):
        for query in (f"w{number}", f'"w{number} w{number + 1} w{number + 2}"'):
            [passage] = find(query, exact=True).hits[0].passages
            assert " ".join(passage.matched_terms) == query.strip('"')


def test_a_phrase_longer_than_the_overlap_is_found_across_a_cut(find):
    words = COUNTED.split()[250:600]
    assert find('+"' + " ".join(words) + '" file_name:counted', exact=True).total == 1


def test_a_code_block_is_kept_whole(find):
    passage = best(find("drain"))
    assert CODE in passage.text
    assert passage.heading == "Guide > Pools"


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("RE-2031/0042", "Beleg **RE-2031/0042** für"),
        ("C++", "für **C++** und"),
        ("契約", "賃貸**契約**書"),
        ("groesse", "**Größe**:"),
        ("Bel*", "**Beleg** RE"),
        ("Belek~1", "**Beleg** RE"),
        ("/b.leg/", "**Beleg** RE"),
    ],
)
def test_highlights(find, query, marked):
    assert marked in best(find(query)).marked()


def test_a_document_found_by_its_name_shows_its_opening(find):
    assert best(find("Anleitung")).marked() == "Zuerst den Deckel abnehmen."


def test_an_unread_document_is_found_by_its_name_and_named_when_little_is_found(find):
    assert find("locked").hits[0].document.unread
    assert "locked.pdf (damaged)" in find("Gehalt").notes[-1]
    assert not find("Nebel").notes
    assert not find("Kompass").notes


def test_identical_files_fold_into_one_hit_but_are_counted(find):
    result = find("Quittungsblock")
    [hit] = result.hits
    assert {Path(path).name for path in (hit.document.path, *hit.copies)} == {"one.txt", "two.txt"}
    assert result.total == 2


@pytest.mark.parametrize("sort_by", ["score", "file_size"])
def test_the_order_does_not_depend_on_the_pages(find, sort_by):
    def listed(size):
        pages = [find("Nebel", page=n + 1, page_size=size, sort_by=sort_by) for n in range(-(-130 // size))]
        assert [page.more for page in pages] == [True] * (len(pages) - 1) + [False]
        return [hit for page in pages for hit in page.hits]

    hits = listed(100)
    assert [hit.document.id for hit in listed(7)] == [hit.document.id for hit in hits]
    assert len({hit.document.id for hit in hits}) == 130
    assert all(hit.passages[0].highlights for hit in hits)
    keys = [round(hit.score, 6) if sort_by == "score" else hit.document.file_size for hit in hits]
    assert keys == sorted(keys, reverse=True)


def test_an_exclusion_says_what_it_removed(find):
    result = find("Nebel -Feld")
    assert result.total == 12
    assert "removed 118 documents" in result.notes[0]


def test_a_connection_keeps_nothing_of_its_last_search(tmp_path):
    with index_of(tmp_path, {"a.txt": "Miete"}) as index, index.read() as connection:
        scorer = weakref.ref(
            searcher.search(connection, SearchRequest("Miete"), index.settings).ranker.scorer
        )
        gc.collect()
        assert scorer() is None
