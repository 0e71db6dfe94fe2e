"""What a PDF's page says of itself: its printed number, its charts, and a list that goes on overleaf."""

import json

import pytest

from tests.extract.samples import lines, pdf, read
from tests.extract.sketching import PROSE, sketched
from tests.support import answer, index_of

BODY = lines(*PROSE * 2)
TITLE = lines("Umsatz nach Jahren", *PROSE)


def at(x, y, text):
    return f" BT /F 10 Tf {x} {y} Td ({text}) Tj ET "


def footed(footer, y=40):
    """Return a page with this footer, in which two spaces are a wide gap."""
    return BODY + "".join(at(50 + 200 * n, y, part) for n, part in enumerate(footer.split("  ")) if part)


def labels(document):
    return list({section.page: section.page_label for section in document.sections}.values())


@pytest.mark.parametrize(
    ("footers", "expected"),
    [
        (["", "1", "2", "3"], [None, "1", "2", "3"]),
        (["1", "2", "3"], [None] * 3),
        (["i", "ii", "iii", "1", "2", "3"], ["i", "ii", "iii", "1", "2", "3"]),
        (["- 7 -", "", "- 9 -", "- 10 -"], ["7", None, "9", "10"]),
        (["F-1", "F-2", "F-3"], ["F-1", "F-2", "F-3"]),
        (["", "Seite 1 von 2", "Seite 2 von 2"], [None, "1", "2"]),
        (["12  Bericht", "Lage  13", "14  Bericht"], ["12", "13", "14"]),
        (["Handbuch  5 / 90", "Handbuch  6 / 90", "Handbuch  7 / 90"], ["5", "6", "7"]),
        (["7", "8"], [None] * 2),
        (["7", "9", "8"], [None] * 3),
        (["2019", "2020", "2021"], [None] * 3),
        (["4/2023", "5/2023", "6/2023"], [None] * 3),
        (["Anlage 4", "Anlage 5", "Anlage 6"], [None] * 3),
        (["Rechnung Nr.  41", "Rechnung Nr.  42", "Rechnung Nr.  43"], [None] * 3),
        (["4  Los  17", "5  Los  18", "6  Los  19"], [None] * 3),
    ],
)
def test_printed_numbers_that_count_on_are_labels(docs, footers, expected):
    assert labels(read(docs, "a.pdf", pdf(*map(footed, footers)))) == expected


def test_a_footer_may_stand_where_the_text_ends(docs):
    pages = (footed(f"Bericht  {5 + n}", y=40 + 100 * n) for n in range(3))
    assert labels(read(docs, "a.pdf", pdf(*pages))) == ["5", "6", "7"]


def test_the_labels_of_the_file_come_first(docs):
    content = pdf(*map(footed, "567"), catalog="/PageLabels << /Nums [0 << /S /r >>] >>")
    assert labels(read(docs, "a.pdf", content)) == ["i", "ii", "iii"]


def picture(width, height, x=60, y=200):
    return f" q {width} 0 0 {height} {x} {y} cm BI /W 2 /H 2 /CS /G /BPC 8 /F /AHx ID 00ff80c0> EI Q "


COLUMNS = [f"{80 + 90 * n} 300 50 {height} re" for n, height in enumerate((120, 300, 210, 260))]
BARS = " q 0 0 1 rg " + " f ".join(COLUMNS) + " f Q "
SHADED_ROWS = " q .8 g " + " ".join(
    f"50 {600 - 60 * n} {width} 14 re f {50 + width} {600 - 60 * n} {480 - width} 14 re f"
    for n, width in enumerate((200, 260, 330, 400))
)
FULL_TEXT = "".join(at(50, 700 - 12 * n, " ".join(PROSE)) for n in range(40))
STEPS = " ".join(f"{80 + 10 * n} {300 + 8 * n} m {90 + 10 * n} {308 + 8 * n} l S" for n in range(35))


@pytest.mark.parametrize(
    ("content", "is_chart"),
    [
        pytest.param(BARS, True, id="bars"),
        pytest.param(f" q 0 0 1 rg {' '.join(COLUMNS)} f Q", True, id="bars in one path"),
        pytest.param(" 80 300 m 200 520 l 330 410 l 500 600 l S", True, id="a line"),
        pytest.param(f" {STEPS}", True, id="a line in steps"),
        pytest.param(picture(450, 400), True, id="a picture"),
        pytest.param(picture(100, 60), False, id="a logo"),
        pytest.param(picture(150, 842, x=445, y=0), False, id="decoration at the edge"),
        pytest.param(picture(520, 600, x=30, y=150) + FULL_TEXT, False, id="a background"),
        pytest.param(picture(400, 150, y=30) + FULL_TEXT, False, id="more text than picture"),
        pytest.param(SHADED_ROWS + " Q", False, id="shaded rows"),
        pytest.param(
            "".join(f" 50 {200 + 50 * n} {200 + 40 * n} 40 re S" for n in range(8)), False, id="a form"
        ),
    ],
)
def test_a_page_of_charts_is_marked(docs, content, is_chart):
    assert {section.chart for section in read(docs, "a.pdf", pdf(TITLE + content)).sections} == {is_chart}


HEADER = "*Ort        *Art        *Zahl\n"
ROWS = "Ulm         Haus        12,50\nHof         Land        13,50\nAue         Wald        14,50\n"
MORE_ROWS = "Kiel        Haus        22,50\nJena        Land        23,50\nGera        Wald        24,50\n"


@pytest.mark.parametrize(
    ("closing", "opening", "start"),
    [
        ("• Äpfel\n• Birnen\n", "• Quitten\n", "• Äpfel"),
        ("• Äpfel\n• Birnen aus\n  dem Garten\n", "  und vom Markt\n• Quitten\n", "• Äpfel"),
        ("a) Äpfel\nb) Birnen\n", "c) Quitten\n", "a) Äpfel"),
        ("(iii) Äpfel\n(iv) Birnen\n", "(v) Quitten\n", "(iii) Äpfel"),
        ("• Äpfel\n• Birnen\n_Nur im Herbst\n", "• Quitten\n", "• Äpfel"),
        (HEADER + ROWS, MORE_ROWS, "Ort | Art"),
        (HEADER + ROWS, HEADER + MORE_ROWS, "Ort | Art"),
        (HEADER + ROWS, "Flächen (Fortsetzung)\n" + HEADER + MORE_ROWS, "Ort | Art"),
        ("• Äpfel\n• Birnen\n", "Dazu kommt Gemüse:\n• Lauch\n", None),
        ("• Äpfel\n• Birnen\nDazu kommt Gemüse:\n", "• Lauch\n", None),
        ("• Äpfel\n• Birnen\n", "    • Nur reife\nDas ist alles.\n", None),
        ("a) Äpfel\nb) Birnen\n", "a) Lauch\n", None),
        (HEADER + ROWS, "Im Jahr davor waren es diese Flächen:\n" + HEADER + MORE_ROWS, None),
    ],
)
def test_what_goes_on_overleaf_is_marked_from_its_start(docs, closing, opening, start):
    sections = sketched(docs, f"PROSE\n{closing}%%\n{opening}").sections
    marked = [it.blocks[it.overleaf].text for it in sections if it.overleaf is not None]
    assert [text[: len(start or "")] for text in marked] == ([start] if start else [])


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    prose = [
        "Die Pacht ist im Voraus zu zahlen.",
        *[f"Der Satz {n} handelt von etwas anderem." for n in range(40)],
    ]
    pages = [
        lines(*prose, "• Äpfel vom Hang", "• Birnen vom Tal") + at(300, 40, "11"),
        lines("• Quitten vom Hof", *PROSE) + at(300, 40, "12"),
        TITLE + BARS + at(300, 40, "13"),
    ]
    with index_of(tmp_path_factory.mktemp("pages"), {"bericht.pdf": pdf(*pages)}) as found:
        yield found


def test_replies_say_how_to_see_a_chart(index):
    for tool, arguments in (
        ("search", {"query": "Umsatz"}),
        ("find_lines", {"query": "Umsatz"}),
        ("get_document", {"path": "bericht.pdf", "pages": "13"}),
    ):
        text = answer(index, tool, **arguments).text
        assert "page 3 (printed 13)" in text
        assert "large chart or picture" in text
        assert text.count("show --image") == 1
        data = answer(index, tool, json=True, **arguments).text
        assert '"chart":true' in data
        assert json.loads(data)["notes"][-1].endswith("Look at the page.")
    assert "chart" not in answer(index, "search", query="Quitten").text


def test_only_a_passage_that_shows_the_list_says_that_it_goes_on(index):
    assert "continues on next page" in answer(index, "search", query="Birnen").text
    assert '"overleaf":true' in answer(index, "search", json=True, query="Birnen").text
    for word in ("Pacht", "Quitten"):
        assert "continues" not in answer(index, "search", query=word).text


def test_an_excerpt_says_so_unless_it_has_the_next_page(index):
    assert "continues on next page" in answer(index, "get_document", path="bericht.pdf", pages="1").text
    assert "continues" not in answer(index, "get_document", path="bericht.pdf", pages="1-2").text
