"""Text that would come out wrong, or be lost in silence, whatever its format."""

import base64
import json
import random

import pytest

from mcp_fts.model.documents import Reason
from mcp_fts.text.normalise import normalise
from mcp_fts.text.tokens import tokens
from tests.extract.containers import document, text

WORDS = "Schöne Grüße – „Löwenbräu“ für 5 €"
MISREAD = WORDS.encode().decode("latin-1")
NOISE = random.Random(1).randbytes(600)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("stray.txt", WORDS.encode() + b"\nGepr\xfcft"),
        ("twice.txt", MISREAD.encode()),
        ("appended.log", (WORDS + "\n").encode("cp1252") * 20 + WORDS.encode()),
        ("export.json", json.dumps(MISREAD).encode()),
        ("twice.html", f"<p>{WORDS[:12].encode().decode('cp1252')}{WORDS[12:]}".encode()),
        ("latin.eml", b"Subject: a\nContent-Type: text/plain; charset=iso-8859-15\n\n" + WORDS.encode()),
        ("stray.eml", b"Subject: a\nContent-Type: text/plain; charset=utf-8\n\n\xfc " + WORDS.encode()),
    ],
)
def test_umlauts_survive_wrong_encodings(name, data):
    found = text(document(name, data))
    assert WORDS in found
    assert "Ã" not in found


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.md", "![Karte](data:image/png;base64,{})"),
        ("a.xml", "<a>{}</a>"),
        ("a.html", "<p>{}"),
        ("a.txt", "{}"),
    ],
)
@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes])
def test_base64_is_no_text_and_lines_keep_their_numbers(name, frame, encode):
    written = frame.format(encode(NOISE).decode().strip()) + "\nEnde"
    found = text(document(name, written.encode()))
    assert set(tokens(found)) <= {*tokens(frame), "ende"}
    assert "Ende" in found
    assert name == "a.html" or found.count("\n") == written.count("\n")


@pytest.mark.parametrize("written", ["„ich weiß“", "Gruß\xa0an alle, die da sind"])
def test_windows_text_that_looks_like_utf8(written):
    mail = b"Subject: a\nContent-Type: text/plain; charset=windows-1252\n\n" + written.encode("cp1252")
    assert written in text(document("a.eml", mail))


@pytest.mark.parametrize(
    "following", ["\nKaufpreis) danach", "\nSumme=500", "\nGrundstücksverkehrsgesetz", "Haus"]
)
def test_text_after_base64_stays(following):
    assert following in text(document("a.txt", base64.encodebytes(NOISE[:570]) + following.encode()))


def test_a_links_login_and_token_stay_out():
    assert text(
        document("a.html", b'<a href="https://u:pw@a.example/x?access_token=1">hier</a>')
    ).split() == [
        "hier",
        "<https://a.example/x>",
    ]


def test_a_document_in_base64_is_listed():
    [gap] = document("a.xml", b"<a>" + base64.b64encode(b"%PDF-1.7" + NOISE) + b"</a>").gaps
    assert gap.part == "an embedded file"


@pytest.mark.parametrize(
    "kept",
    [
        NOISE.hex(),
        "ACGT" * 80,
        "/usr/share/doc" * 20,
        "A B C D E F",
        "M D M D F S S",
        "1 2 3 4 5 6",
        "a ¬b",
        "12 Å² IRMÃ”",
        "B A D C A B",
        "/Users/ACME/HR/DE/Vertrag/2024/Q1/NDA/KundeBMW/Anlage/A1/B2/C3\n" * 4,
    ],
)
def test_what_only_looks_like_a_fault_stays(kept):
    assert text(document("a.txt", kept.encode())) == kept


def test_spaced_letters_and_old_hyphens_make_words():
    written = "L E T Z T E R  W I L L E\nDie Nach¬\nbarschaft und die Haus¬ tür"
    assert text(document("a.txt", written.encode())) == "LETZTER WILLE\nDie Nachbarschaft\nund die Haustür"


def test_a_raised_mark_is_no_part_of_its_word():
    found = text(
        document("a.html", b"<p>$740<sup><a href=#1>1</a></sup> EU<sup>2</sup> m<sup>2</sup> 1<sup>st</sup>")
    )
    assert found.strip() == "$740¹ EU² m² 1st"
    assert tokens(normalise(found + "¹Der")) == ["740", "¹", "eu", "²", "m²", "1st", "¹", "der"]


def test_a_links_address_follows_its_line():
    page = (
        '<h1><a href="https://a.example/">Titel</a></h1><p>Im <a href="https://b.example/x">Shop</a> kaufen, '
    )
    read = document("a.html", (page + '<a href="https://c.example/">c.example</a>').encode())
    assert read.sections[0].heading == ("Titel",)
    assert (
        text(read).split()
        == "Titel <https://a.example/> Im Shop kaufen, c.example <https://b.example/x>".split()
    )


def test_a_file_with_content_and_no_text_is_listed():
    assert [gap.reason for gap in document("app.html", b"<script>draw()</script>").gaps] == [Reason.NO_TEXT]
    assert document("empty.txt", b" \n").gaps == []
