"""Words on one baseline are one line in any order of drawing, and columns of prose stay apart."""

import random
import time
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_fts.extract.readers import layout
from mcp_fts.extract.readers.layout.blocks import Blocks
from mcp_fts.extract.readers.layout.geometry import Rule, Rules, Ruling
from mcp_fts.extract.readers.pdf.text import right_to_left
from tests.extract.phrases import phrase
from tests.extract.samples import lines, pdf, read, text
from tests.extract.sketching import by_columns, shown, sketched

LEFT = [
    "Der Verein pflegt seit vielen Jahren die",
    "alten Streuobstwiesen am Hang und",
    "erntet dort im Herbst die Mostbirnen",
    "für das jährliche Fest im Dorf. Wer",
    "dabei helfen will, bringt am besten",
]
RIGHT = [
    "Die Jugendgruppe baut dagegen im",
    "Winter neue Nistkästen aus Lärche",
    "Und hängt sie im Frühjahr an den",
    "Waldrand hinter der Kapelle. Das",
    "Holz dafür spendet wie immer das",
]


def beside(left, right):
    return "\n".join(f" {one:44}{other}" for one, other in zip(left, right, strict=True))


def side_by_side(pieces):
    return sorted(pieces, key=lambda piece: piece[0] > 280)


@pytest.mark.parametrize("order", [list, reversed, by_columns])
@pytest.mark.parametrize("mode", ["", "3 Tr "], ids=["printed", "a scanner's invisible text"])
def test_a_value_stays_with_its_label(docs, order, mode):
    page = "Vorgang    A-17\nKunde      Ida Beispiel\n\n          Auszahlung\n            1.873,41\nVordruck"
    expected = "Vorgang A-17\nKunde Ida Beispiel\nAuszahlung\n1.873,41\nVordruck"
    assert text(sketched(docs, page, order=order, before=mode)) == expected


def test_the_pieces_of_a_word_are_joined_and_a_raised_mark_stays_on_its_line(docs):
    pieces = (73.34, 700, 10, "trag"), (50, 600, 10, "Ende"), (95, 704, 7, "a"), (50, 700, 10, "Mietv")
    content = " ".join(
        f"BT /F {size} Tf {x + 1 * (x == 73.34)} {y} Td ({it}) Tj ET" for x, y, size, it in pieces
    )
    assert text(read(docs, "a.pdf", pdf(content))) == "Mietvtrag a\nEnde"


@pytest.mark.parametrize("order", [list, side_by_side], ids=["line by line", "column by column"])
def test_columns_of_prose_follow_one_another(docs, order):
    wide = " Eine Überschrift, die über beide Spalten dieser Seite hinweg reicht"
    page = f"{wide}\n{beside(LEFT, RIGHT)}\n{wide}"
    assert text(sketched(docs, page, order=order)).split("\n") == [wide[1:], *LEFT, *RIGHT, wide[1:]]


def test_rows_above_and_below_the_columns_stay_whole(docs):
    page = beside(["Ausgabe", *LEFT, "Kontakt"], ["Mai", *RIGHT, "Vorstand"])
    assert text(sketched(docs, page)).split("\n") == ["Ausgabe Mai", *LEFT, *RIGHT, "Kontakt Vorstand"]


@pytest.mark.parametrize("is_left", [True, False])
def test_a_table_in_a_column_takes_in_nothing_of_the_next(docs, is_left):
    table = ["Modell    Art     Wert", "Alt               0,51", "Neu       B       0,62", "", ""]
    rows = ["# Modell | Art | Wert", "Alt |  | 0,51", "Neu | B | 0,62"]
    page = beside(table, RIGHT) if is_left else beside(LEFT, table)
    expected = rows + RIGHT if is_left else LEFT + rows
    assert shown(sketched(docs, page, order=side_by_side)).split("\n") == expected


def test_lists_side_by_side_stay_apart(docs):
    left, right = (["• " + line.title() for line in side] for side in (LEFT, RIGHT))
    assert text(sketched(docs, beside(left, right))).split("\n") == left + right


@pytest.mark.parametrize("indent", [20, 40], ids=["one indent", "two"])
@pytest.mark.parametrize(
    "first", [LEFT, ["Ja, im Bund", "Ja, im Land", "Nein"]], ids=["prose", "short lines"]
)
def test_numbers_and_bullets_that_hang_out_stay_in_their_column(indent, first):
    left = [phrase(line, 0, 14 * y) for y, line in enumerate(["Und so weiter", "Oder so", *first])]
    right = [phrase("26. Eine Frage vorweg", 300 - indent, 0), phrase("Noch eine", 300, 14)]
    right += [phrase("a)", 280, 28), *(phrase(line, 300, 14 * y) for y, line in enumerate(RIGHT, 2))]
    for order, each in enumerate(left + right):
        each.order = order
    read = " ".join(layout.texts(layout.arranged(left + right, Ruling())))
    assert read == " ".join(it.text for it in left + right)


@pytest.mark.parametrize("order", [list, side_by_side])
def test_long_labels_and_their_values_are_no_columns(docs, order):
    left, right = ([line.title() for line in side] for side in (LEFT, RIGHT))
    expected = [f"{one} {other}" for one, other in zip(left, right, strict=True)]
    assert text(sketched(docs, beside(left, right), order=order)).split("\n") == expected


def test_blocks_whose_lines_are_not_level_stay_apart(docs):
    left, right = ([line.title() for line in side] for side in (LEFT, RIGHT))
    page = "\n".join(f",{one}\n,{'':44}{other}" for one, other in zip(left, right, strict=True))
    assert text(sketched(docs, page, order=side_by_side)).split("\n") == left + right


def test_a_description_of_several_lines_keeps_its_amount(docs):
    page = beside(LEFT, ["120,00", "", "", "", ""])
    assert text(sketched(docs, page, order=side_by_side)).startswith(f"{LEFT[0]} 120,00\n")


def test_the_names_of_columns_and_short_cells_are_no_columns_of_prose(docs):
    names = [
        "*Anzahl der gekauften",
        "*und wieder verkauften",
        "*oder auch getauschten",
        "*eigenen Aktien des",
        "*laufenden Jahres und",
        "*des Vorjahres zusammen",
        "*mit allen Optionen",
    ]
    cells = ["ein kleiner Text, der", "nur eine Zelle füllt", "und dann schon endet"]
    for side in names, cells:
        first = text(sketched(docs, beside(side, side), order=side_by_side)).split("\n")[0]
        assert first == f"{side[0]} {side[0]}".replace("*", "")


def test_rows_of_prose_in_both_cells_are_read_row_by_row(docs):
    page = f"{beside(LEFT, RIGHT)}\n\n\n{beside(LEFT, RIGHT)}"
    pieces = lambda drawn: sorted(drawn, key=lambda it: (drawn.index(it) >= 10, it[0]))  # noqa: E731
    assert text(sketched(docs, page, order=pieces)).split("\n") == [*LEFT, *RIGHT] * 2


@pytest.mark.parametrize(
    ("line", "is_leftward"),
    [
        ("これは 日本語の 文章で あり 次の 行へ 続く 本文の 一行の 例 です", False),
        ("هذا نص عربي طويل يستمر في السطر التالي أيضا", True),
    ],
)
def test_columns_in_scripts_without_capitals(line, is_leftward):
    phrases = [phrase(line, x, 12 * y) for y in range(5) for x in (0, 300)]
    assert [it.left for it in layout.arranged(phrases, Ruling())] == sorted([0, 300] * 5, reverse=is_leftward)


@pytest.mark.parametrize(("offset", "is_apart"), [(0.3, True), (0, False)])
def test_small_boxes_of_text_stay_apart_unless_they_share_their_baselines(offset, is_apart):
    places = [(0, 0), (0, 25), (300, offset), (300, 25 + offset)]
    phrases = [phrase(f"Dies ist Zeile {n}", x, y, order=n) for n, (x, y) in enumerate(places)]
    assert len(layout.arranged(phrases, Ruling())) == (4 if is_apart else 2)


def test_text_in_another_direction_follows_the_page(docs):
    turned = "BT /F 12 Tf 0 1 -1 0 30 700 Tm (Am Rand) Tj .7 .7 -.7 .7 60 700 Tm (Entwurf) Tj ET "
    assert text(read(docs, "a.pdf", pdf(turned + lines(*LEFT)))).split("\n") == [*LEFT, "Am Rand", "Entwurf"]


@pytest.mark.parametrize("line", ["دقع إيجار 15", "عقد راجيإ 15", "15 إيجار دقع"])
def test_arabic_is_read_by_where_its_letters_stand(line):
    places = dict(zip("15 راجيإ دقع", range(0, 120, 10), strict=True))
    lefts = [places[letter] for letter in line]
    words, _ = right_to_left.words(line, lefts, [left + 10 for left in lefts])
    assert layout.geometry.worded(words) == "عقد إيجار 15"


WORDS = "Miete|und so geht es hier immer weiter|12,50|7|2024|01.03.2024|$|%|—|(1)|Text:|in millions|1 2 3"
PHRASES = st.tuples(st.sampled_from(WORDS.split("|")), st.integers(0, 6), st.integers(0, 14), st.booleans())
RULES = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 3), st.integers(3, 7)), max_size=7)


@given(st.lists(st.lists(PHRASES, max_size=40, unique_by=lambda it: it[1:3]), max_size=2), RULES, RULES)
def test_no_word_is_lost_or_doubled_in_any_layout(pages, horizontal, vertical):
    ruling = Ruling(
        Rules(Rule(at * 24 + 3, start * 60 - 4, end * 60 - 4) for at, start, end in horizontal),
        Rules(Rule(at * 60 - 4, start * 24 + 3, end * 24 + 3) for at, start, end in vertical),
    )
    items, blocks = [], Blocks(str)
    for page in pages:
        phrases = [phrase(it, 60 * x, 12 * y, bold=bold, order=n) for n, (it, x, y, bold) in enumerate(page)]
        items = layout.arranged(phrases, ruling, items)
        captions = [item.table.caption for item in items if isinstance(item, layout.Found)]
        found = "".join([*layout.texts(items), *captions])
        assert Counter("".join(found.split())) == Counter("".join(it.text for it in phrases).replace(" ", ""))
        blocks.of(items)


def test_the_time_grows_with_the_words_and_not_with_their_square():
    def seconds(count):
        chance = random.Random(1)
        side = 40 * count**0.5
        phrases = [phrase("12,50", chance.uniform(0, side), chance.uniform(0, side)) for _ in range(count)]
        began = time.process_time()
        layout.arranged(phrases, Ruling())
        return time.process_time() - began

    assert seconds(8000) < 30 * max(seconds(1000), 0.02)
