"""`find_lines` counts exactly, whatever the chunks, and shows each line once."""

import json
import os
import random
import re
from email.message import EmailMessage
from pathlib import Path

import pytest

from mcp_fts import Filter
from mcp_fts.errors import InvalidRequest
from mcp_fts.operations.lines import find_lines
from mcp_fts.operations.sandbox import SandboxedCall
from mcp_fts.render.fit import MAX_REPLY
from mcp_fts.render.view import View
from mcp_fts.search.lines import finder
from tests.support import answer, index_of

RANDOM = random.Random(1)
PAYEES = RANDOM.choices(["Tankstelle Nord", "Tankstelle Süd", "Markt", "Kino"], [3, 2, 40, 0.1], k=6000)
STATEMENT = "Konto;Giro\n\nDatum;Empfänger;Betrag\n" + "".join(
    f"01.03.2024;{payee};-{number},00\n" for number, payee in enumerate(PAYEES)
)
SENTENCES = [
    f"Im Jahr Nummer {n} stand der {'Reiher' if n % 7 == 0 else 'Mond'} lange über dem Teich."
    for n in range(300)
]
WATER = "Wasserwerk\nJahresbetrag 310,00 EUR\n"


def attaching(name, text):
    mail = EmailMessage()
    mail["Subject"] = "Post"
    mail.set_content("Anbei.")
    mail.add_attachment(text, filename=name)
    return mail.as_bytes()


FILES = {
    "konto.csv": STATEMENT,
    "Kopie von konto.csv": STATEMENT,
    "notiz.csv": 'Tag;Zweck;Betrag\n1;"Fähre\nhin und zurück";12,00\n2;Fähre;6,00\n',
    "saldo.csv": "Soll;Haben;Text\n;50,00;Erstattung\n",
    "tiere.json": "[" + ", ".join(f'"Okapi {n}", "{"y" * 300}"' for n in range(14)) + "]",
    "wasser.txt": WATER,
    "wasser.eml": attaching("anhang.txt", WATER),
    "hilfe.html": "<title>Hilfe</title><h2>Command line options</h2><p>Erst dies<p>Dann der Otter",
    "teich.txt": " ".join(SENTENCES),
    "lang.json": '{"a": "' + "x " * 3000 + "Nadel " + "y " * 3000 + 'Nadel"}',
    "bills/b.txt": "Festnetz Januar\nRechnungsbetrag\n64,71 EUR\n",
    "bills/a.txt": "Festnetz Februar\nRechnungsbetrag\n71,22 EUR\nRechnungsbetrag netto\n59,85 EUR\n",
    "bills/c.txt": "Festnetz März\nZu zahlen 64,22 EUR\n",
    "bills/garten.txt": "Rechnungsbetrag 99,00 EUR\n",
    "bills/Festnetz April.pdf": b"%PDF-1.7 and nothing else",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    top = tmp_path_factory.mktemp("lines")
    with index_of(top, FILES) as index:
        os.utime(top / "docs/bills/b.txt", (1_700_000_000,) * 2)
        index.wait(index.sync())
        yield index


def lines(index, query, **arguments):
    return json.loads(answer(index, "find_lines", json=True, query=query, **arguments).text)


def texts(reply):
    return [line["text"] for document in reply["documents"] for line in document["lines"]]


@pytest.mark.parametrize(
    ("query", "pattern"),
    [
        ("Tankstellen", "Tankstelle"),
        ("Tankstelle -Nord", "Süd"),
        ('"Tankstelle Nord" OR Kino', "Nord|Kino"),
        ("Kino", "Kino"),
        ("Tank* file_extension:csv", "Tankstelle"),
    ],
)
def test_every_row_is_counted_once_and_stands_under_its_header(index, query, pattern):
    reply = lines(index, query)
    [document] = reply["documents"]
    expected = [number + 4 for number, payee in enumerate(PAYEES) if re.search(pattern, payee)]
    assert [line["line"] for line in document["lines"]] == expected
    assert (reply["total_lines"], reply["total_documents"]) == (len(expected), 1)
    assert {line["header"] for line in document["lines"]} == {"Datum | Empfänger | Betrag"}
    assert (Path(document["path"]).name, len(document["copies"])) == ("konto.csv", 1)


def test_pages_join_to_the_whole(index):
    shown, offset, pages = [], 0, 0
    while offset is not None:
        call = SandboxedCall(index, View(room=MAX_REPLY))
        data, text = find_lines.answer(call, {"query": "Tankstelle", "offset": offset})
        shown += re.findall(r"-(\d+),00", text)
        offset, pages = data.next_offset, pages + 1
        assert offset is None or (f"offset={offset}" in text and len(data.documents[0].lines) >= 100)
    assert pages > 1
    assert shown == [str(number) for number, payee in enumerate(PAYEES) if "Tankstelle" in payee]


def test_running_text_gives_whole_sentences(index):
    assert [text.replace("**", "") for text in texts(lines(index, "Reiher Teich"))] == SENTENCES[::7]


def test_a_cell_with_a_line_break_stays_in_its_row(index):
    [document] = lines(index, "Fähre")["documents"]
    assert [(it["line"], it["text"][-5:]) for it in document["lines"]] == [(2, "12,00"), (4, " 6,00")]


def test_a_line_of_many_chunks_is_one_line(index):
    [text] = texts(lines(index, "Nadel"))
    assert re.fullmatch(r"….*\*\*Nadel\*\*.*….*\*\*Nadel\*\*..", text)


def test_one_line_from_each_bill_with_its_context_oldest_first(index):
    reply = lines(index, "Rechnungsbetrag", within="Festnetz", context=1)
    assert [Path(it["path"]).name for it in reply["documents"]] == ["b.txt", "a.txt"]
    assert reply["documents"][0]["date"].startswith("2023-11-1")
    first, second = reply["documents"][1]["lines"]
    assert (first["after"], second.get("before"), second["after"]) == (["71,22 EUR"], None, ["59,85 EUR"])
    assert {Path(path).name for path in reply["without"]} == {"c.txt", "Festnetz April.pdf"}


def test_what_could_make_a_total_too_small_is_said(index):
    assert "Festnetz April.pdf" in " ".join(lines(index, "Rechnungsbetrag")["notes"])
    assert not lines(index, "Kino", filters=(Filter("file_extension", value="csv"),))["notes"]
    assert "`within`" in lines(index, "Festnetz Rechnungsbetrag")["notes"][-1]
    assert "occurs nowhere" in lines(index, "Tankstalle")["notes"][0]


def test_an_empty_first_cell_keeps_a_credit_under_its_column(index):
    assert texts(lines(index, "Erstattung")) == ["| 50,00 | **Erstattung**"]


def test_a_long_line_shows_its_matches_or_says_that_it_does_not(index):
    reply = lines(index, "Okapi")
    assert texts(reply)[0].count("**Okapi**") == 10
    assert "Too long to show all matches" in reply["notes"][-1]


def test_a_file_that_is_also_an_attachment_is_pointed_out(index):
    assert "wasser.eml > anhang.txt" in lines(index, "Jahresbetrag")["notes"][-1]


def test_it_is_said_when_within_chooses_nothing(index):
    assert "`within`" in lines(index, "Rechnungsbetrag", within="Festnetz Reiher")["notes"][0]


def test_every_line_of_one_file(index):
    assert texts(lines(index, "*", path="c.txt")) == ["Festnetz März", "Zu zahlen 64,22 EUR"]
    assert texts(lines(index, "-März", path="c.txt")) == ["Zu zahlen 64,22 EUR"]


def test_refusals(index, monkeypatch):
    with pytest.raises(InvalidRequest, match="past the end"):
        lines(index, "Fähre", offset=2)
    monkeypatch.setattr(finder, "MAX_CHUNKS", 20)
    for query in ("Markt", "*"):
        with pytest.raises(InvalidRequest, match="narrow"):
            lines(index, query)


def test_a_query_without_words_names_the_unread_files_too(index):
    reply = lines(index, "*", filters=(Filter("collection", value="bills"),))
    assert "Festnetz April.pdf" in " ".join(reply["notes"])


def test_context_leaves_a_heading_as_it_is(index):
    text = answer(index, "find_lines", query="Otter", context=1).text
    assert re.search(r"around chunk \d+ · # Command line options\n> Erst dies", text)
