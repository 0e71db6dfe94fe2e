"""Finding the way in a long document: its outline, a section, and the difference from another."""

import re
import textwrap

import pytest

from mcp_fts.errors import InvalidRequest, NotFound
from tests.support import answer, index_of

PAY = "Der Stundensatz beträgt {} Euro und wird jeweils am Ende des Monats in Rechnung gestellt."
TERM = "Der Vertrag läuft ein Jahr und kann danach von beiden Seiten mit einer Frist gekündigt werden."
DRAFT = (
    "# Vertrag\n\n## § 1 Vergütung\n\n{pay}\n\n### Ausnahmen\n\nKeine.\n\n## § 2 Laufzeit\n\n{term}\n\n"
    "### Ende der Laufzeit\n\nIm Mai.\n\n### Ausnahmen\n\nEinige.\n\n"
    "## § 12 Haftung\n\nSie ist begrenzt.\n{more}"
)
FILES = {
    "alt.md": DRAFT.format(pay=PAY.format(75), term=TERM, more=""),
    "neu.md": DRAFT.format(pay=PAY.format(85), term=textwrap.fill(TERM, 50), more="\nVorsatz zählt.\n"),
    "buch.md": "".join(
        f"# Teil {a}\n\nText.\n\n" + "".join(f"## Stück {a}.{b}\n\nText.\n\n" for b in range(20))
        for a in range(20)
    ),
    "a.md": "## Mieter\n\nEr zahlt.\n\nEr streicht.\n\n## Vermieter\n\nEr heizt.\n",
    "b.md": "## Mieter\n\nEr zahlt.\n\n## Vermieter\n\nEr streicht.\n\nEr heizt.\n",
    "a.yaml": "a:\n  b: 1\n",
    "b.yaml": "a:\nb: 1\n",
    "brief.txt": "Ohne Überschrift.",
}


@pytest.fixture(scope="module")
def get(tmp_path_factory):
    with index_of(tmp_path_factory.mktemp("outline"), FILES) as index:
        yield lambda path, **arguments: answer(index, "get_document", path=path, **arguments)


def test_an_outline_has_levels_places_and_sizes(get):
    headings = get("alt.md", outline=True).data.headings
    assert [(it.level, it.heading, it.line) for it in headings[2:5]] == [
        (3, "Ausnahmen", 7),
        (2, "§ 2 Laufzeit", 11),
        (3, "Ende der Laufzeit", 15),
    ]
    assert headings[0].size == len(FILES["alt.md"])
    assert "no headings" in get("brief.txt", outline=True).text


def test_a_long_outline_leaves_out_deeper_levels_and_says_so(get):
    outline, text = get("buch.md", outline=True, max_chars=3000)
    assert (len(outline.headings), outline.total, outline.next_offset) == (20, 420, None)
    assert "400 deeper headings" in text
    assert len(get("buch.md", outline=True, section="Teil 7").data.headings) == 21
    first = get("buch.md", outline=True, max_chars=500).data
    rest = get("buch.md", outline=True, max_chars=500, offset=first.next_offset).data
    assert rest.headings[0].heading == f"Teil {len(first.headings)}"


@pytest.mark.parametrize(
    ("section", "start", "end"),
    [
        ("laufzeit", "## § 2", "Einige."),
        ("Ende", "### Ende", "Im Mai."),
        ("§ 1", "# Vertrag", "Keine."),
        ("§2", "## § 2", "Einige."),
        ("verguetung", "# Vertrag", "Keine."),
        ("Haft", "## § 12", "begrenzt."),
        ("Laufzeit > Ausnahmen", "### Ausnahmen", "Einige."),
    ],
)
def test_a_section_by_a_part_of_its_heading(get, section, start, end):
    text = get("alt.md", section=section).data.text.strip()
    assert text.startswith(start)
    assert text.endswith(end)


def test_an_ambiguous_or_unknown_heading_is_refused(get):
    with pytest.raises(InvalidRequest, match=r"(?s)Vergütung > Ausnahmen.*Laufzeit > Ausnahmen"):
        get("alt.md", section="Ausnahmen")
    with pytest.raises(NotFound, match="outline"):
        get("alt.md", section="Kaution")


def test_only_the_paragraphs_that_differ_are_shown_under_their_headings(get):
    differences, text = get("neu.md", compare_to="alt.md")
    assert differences.total == 2  # other line breaks are no difference
    assert re.search(
        r"(?s)A · .*Vergütung.*\*\*75\*\*.*B · .*\*\*85\*\*.*only B · .*Haftung\n> Vorsatz zählt.", text
    )
    assert "Their text is the same" in get("alt.md", compare_to="alt.md").text
    assert (
        get("neu.md", compare_to="alt.md", max_chars=900, offset=1).data.differences
        == differences.differences[1:]
    )


def test_a_moved_clause_and_other_indentation_are_differences(get):
    assert re.search(
        r"(?s)Mieter\n> .*streicht.*Vermieter\n> .*streicht", get("b.md", compare_to="a.md").text
    )
    assert get("b.yaml", compare_to="a.yaml").data.total == 1
