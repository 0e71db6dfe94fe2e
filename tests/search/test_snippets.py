"""Which lines a snippet of 220 characters shows around a match, and how it sets them."""

import pytest

from mcp_fts.config import load_settings
from mcp_fts.model.documents import Columns, Span
from mcp_fts.model.search import SearchRequest
from mcp_fts.search.highlight.segments import segments
from tests.support import indexed, search, write

LONG = "Dieser Satz ist sehr lang und " + "sehr " * 40 + "viel Platz braucht."  # it never fits
HALF = "Dieser Satz nimmt " + "sehr " * 24 + "viel Platz ein."  # it fits once
LISTING = "\n".join(f"step_{number} = run({number})" for number in range(40))

# The reason, and then a file's extension, its text, a query and the snippet.
CASES = {
    "a label below starts another subject": (
        "txt", f"Der Anker hält auch bei Sturm.\n\nNächstes Thema\n{LONG}", "Anker",
        "Der Anker hält auch bei Sturm.",
    ),
    "an entry of the contents adds nothing": (
        "txt", "Die Boje schwimmt weit vor dem Hafen.\nAnhang .......... 12", "Boje",
        "Die Boje schwimmt weit vor dem Hafen.",
    ),
    "a label comes with the text far below it": (
        "txt", f"Pflege\n{LONG} Der Curry zieht eine Stunde lang.", "Curry",
        "Pflege\n… Der Curry zieht eine Stunde lang.",
    ),
    "a colon promises what follows, before other matches": (
        "txt", f"Für den Dill gilt das Folgende:\n{HALF}\n\nDill steht {'noch ' * 12}einmal hier.",
        "Dill", f"Für den Dill gilt das Folgende: {HALF}",
    ),
    "a record is two short lines before a match and one after it, also if they are too long": (
        "html", "<p>" + "<br>".join(f"{it} {'x' * 68}" for it in ("A", "B", "C", "Efeu", "D", "E")), "Efeu",
        "\n".join(f"{it} {'x' * 68}" for it in ("B", "C", "Efeu", "D")),
    ),
    "a record ends with its paragraph": (
        "html", f"<p>A {'x' * 75}<p>Farn {'x' * 70}<br>B {'x' * 70}<p>C {'x' * 75}", "Farn",
        f"Farn {'x' * 70}\nB {'x' * 70}",
    ),
    "a sentence is no part of a record": (
        "html", f"<p>{LONG}<br>Gans 12<br>{HALF}", "Gans", f"Gans 12\n{HALF}",
    ),
    "a row under a header stands alone": (
        "csv", "Name,Preis\nEsel,3\nHirsch,4\nKuh,5\n", "Hirsch", "Name | Preis\n…\nHirsch | 4",
    ),
    "the rows of a form belong together": (
        "html", "<table><tr><td>Iltis<td>12,00<tr><td>Stall<td>links</table>", "Iltis",
        "Iltis | 12,00\nStall | links",
    ),
    "a header that matches comes with its first rows": (
        "csv", "Jaguar,Preis\nEsel,3\n", "Jaguar", "Jaguar | Preis\nEsel | 3",
    ),
    "a word in the next row is no reason to prefer a row": (
        "csv", f"Name,Text\nKiwi,{LONG}\nLinde,{LONG}\nAhorn,x\nLinde,{HALF}\n", "Kiwi OR Ahorn OR Linde",
        f"Name | Text\nKiwi | {LONG}",
    ),
    "a long listing is cut into its lines, without its fences": (
        "md", f"```\nmarder = 1\n{LONG}\n{LISTING}\n```", "marder", "marder = 1",
    ),
    "code keeps its indentation, and has no labels": (
        "py", f"x = 1\n\n\nprint(\n    '{LONG}',\n    nerz,\n    '{LONG}')\n", "nerz", "    nerz,",
    ),
    "spaces that only align a row are squeezed": (
        "txt", "Otter      | 12,00", "Otter", "Otter | 12,00",
    ),
    "a sentence flows, however it is wrapped": (
        "txt", "   Der Puma lief am Abend durch den Wald und kam\n   erst spät zurück.", "Puma",
        "Der Puma lief am Abend durch den Wald und kam erst spät zurück.",
    ),
    "a section that the query names is shown from its heading on": (
        "md", f"# Qualle\n\nim Meer\n\n{HALF}", "Qualle", f"# Qualle\n\nim Meer\n\n{HALF}",
    ),
    "without a colon, another match comes before what follows": (
        "txt", f"Für das Reh gilt dies auch.\n{HALF}\n\nReh steht {'noch ' * 12}einmal hier.",
        "Reh", f"Für das Reh gilt dies auch. … Reh steht {'noch ' * 12}einmal hier.",
    ),
    "the row before a match is another record": (
        "html", "<table><tr><td>Stall<td>3,00<tr><td>Specht<td>12,00</table>", "Specht", "Specht | 12,00",
    ),
    "paragraphs stay apart": (
        "txt", "Der Tapir lebt tief im Wald.\n\nEr frisst dort viele Blätter.", "Tapir",
        "Der Tapir lebt tief im Wald.\n\nEr frisst dort viele Blätter.",
    ),
    "a long line that is no sentence may be code, and keeps its spaces": (
        "txt", f"  uhu  =  {'x + ' * 25}1", "uhu", f"  uhu  =  {'x + ' * 25}1",
    ),
    "a file without a letter is shown as it is": ("txt", "--- *** ---", "signs", "--- *** ---"),
}  # fmt: skip


@pytest.fixture(scope="module")
def snippet(tmp_path_factory):
    root = tmp_path_factory.mktemp("snippets")
    files = {
        f"{query if query.islower() and query not in text else number}.{extension}": text
        for number, (extension, text, query, _) in enumerate(CASES.values())
    }
    write(root / "docs", files)
    database, settings = indexed(root / "docs", root / "home"), load_settings(root / "home")

    def snippet(query):
        with database.read() as connection:
            return search(connection, SearchRequest(query, passages=3), settings).hits[0].passages[0].text

    yield snippet
    database.close()


@pytest.mark.parametrize("reason", CASES)
def test_what_a_snippet_shows(snippet, reason):
    *_, query, expected = CASES[reason]
    assert snippet(query) == expected


SENTENCE = "Das ist ein ganzer Satz mit Ende."


def parts(text, end=None, spans=(), layout="wrapped"):
    return segments(text, len(text) if end is None else end, spans, layout, [], 100)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (f"Pflege\n{SENTENCE}", "LABEL PROSE"),
        ("Hauptstraße 1\nKöln", "SHORT SHORT"),  # a label stands above text
        (f"Hauptstraße 1\nKöln\n{SENTENCE}", "SHORT SHORT PROSE"),  # and opens its paragraph
        (f"Liebe Nachbarn,\n{SENTENCE}", "SHORT PROSE"),
        (f"Subject: {SENTENCE}", "SHORT"),
        ("Wort " * 30, "PROSE"),
        (f"{SENTENCE}\n\n<!-- not shown -->\n\n* * *", "PROSE"),
    ],
)
def test_kinds_of_segments(text, kinds):
    assert " ".join(part.kind.name for part in parts(text)) == kinds


def test_a_long_listing_keeps_its_comments_and_loses_its_fences():
    text = f"```\n<!-- shown -->\n{'x' * 100}\n```"
    found = parts(text, spans=[Span(0, len(text), "code")])
    assert [text[part.start : part.end] for part in found] == ["<!-- shown -->", "x" * 100]


def test_a_listing_from_the_chunk_before_is_cut_into_lines():
    assert [part.start for part in parts("a = 1\nb = 2", spans=[Span(-20, 11, "code")])] == [0, 6]


@pytest.mark.parametrize(
    ("own", "overlap", "layout", "is_cut"),
    [
        ("Der Satz geht auf der\n\n", "nächsten Seite weiter.", "wrapped", True),
        ("Der Satz geht auf der\n\n", "nächsten Seite weiter.", "verbatim", False),
        ("Eine Zeile ohne Punkt\n\n", "Ein neuer Anfang", "wrapped", False),
        ("Der Satz ist zu Ende.\n\n", "a) ein Punkt", "wrapped", False),
        ("Der Satz geht ", "weiter und weiter und", "wrapped", True),
        ("Der Satz geht ", "weiter bis zum Ende.", "wrapped", False),
    ],
)
def test_the_overlap_only_ends_a_sentence_or_shows_it_cut(own, overlap, layout, is_cut):
    assert [part.is_cut for part in parts(own + overlap, len(own), layout=layout)] == [is_cut]


def test_a_row_takes_only_the_whole_header_of_its_own_table_as_its_subject():
    first, second, third = Columns(("a", "b")), Columns(("c", "d")), Columns(("x e", "y f"))
    rows = [("header", first), ("row", first), ("row", second), ("header", third), ("row", third)]
    spans = [Span(6 * at, 6 * at + 5, kind, [2], table) for at, (kind, table) in enumerate(rows)]
    found = parts("a | b\n1 | 2\n3 | 4\ne | f\n5 | 6", spans=spans)
    assert [part.subject for part in found] == [None, 0, None, None, None]
