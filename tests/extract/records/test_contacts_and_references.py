import random
from base64 import b64encode
from datetime import date
from textwrap import wrap

import pytest

from tests.extract.samples import read, read_all, text


def test_a_phones_cards_are_documents(docs):
    cards = (
        "BEGIN:VCARD\r\nVERSION:2.1\r\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:B=C3=\r\n=BCro;;;;\r\n"
        "TEL;CELL;PREF:0123\r\nPHOTO;ENCODING=BASE64;JPEG:QUJD\r\nQUJD\r\n\r\nEND:VCARD\r\n"
        "BEGIN:VCARD\r\nFN:Praxis\r\nitem1.TEL:0456\r\nitem1.X-ABLabel:_$!<Main>!$_\r\n"
        "ADR;TYPE=work:;;Am Teich 1\\; Hof;Ulm\r\nBDAY:1604-02-03\r\nNOTE:Nur\\nvormittags\r\nEND:VCARD\r\n"
    )
    assert [(it.member, text(it).strip()) for it in read_all(docs, "a.vcf", cards)] == [
        ("Büro", "Büro · phone (cell): 0123"),
        (
            "Praxis",
            "Praxis · phone (Main): 0456 · address (work): Am Teich 1; Hof, Ulm · "
            "birthday: 03.02. (day and month)\n\nNur\nvormittags",
        ),
    ]


def test_an_entry_has_its_strings_and_what_it_refers_to(docs):
    library = r"""@string{amt = "Bau" # {amt}}
    @inproceedings{a, title = {D{\"a}cher}, author = amt # " and {Forst and Flur}", crossref = {b},
        month = mar}
    @proceedings{b, title = "Tagung", year = 2019, keywords = {Dach, Moos}}"""
    paper, volume = read_all(docs, "a.bib", library)
    assert (paper.member, paper.author, paper.issued) == (
        "2019 Dächer",
        "Bauamt; Forst and Flur",
        date(2019, 3, 1),
    )
    assert "booktitle: Tagung" in text(paper)
    assert volume.tags == ["Dach", "Moos"]


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"50% of {A} & \texttt{B}", "50% of A & B"),
        (r"{A} for $5", "A for $5"),
        (r"{A} for $5 and $10, or $x_1$", "A for $5 and $10, or x_1"),
        (r"Reply to~\cite{amt2019}", "Reply to amt2019"),
        (r"The \TeX book", "The TeXbook"),
        (r"\href{https://example.org}{Site}", "https://example.org Site"),
    ],
)
def test_latex_loses_no_words(docs, latex, plain):
    assert read(docs, "a.bib", f"@misc{{a, title = {{{latex}}}}}").title == plain


def test_a_malformed_or_repeated_entry_keeps_its_words(docs):
    library = "@misc{a, title = {Eins}}\n@misc{b, title = {Zwei\n@misc{a, title = {Drei}}\nNoch lesen"
    found = read_all(docs, "a.bib", library)
    assert [it.title for it in found[:2]] == ["Eins", "Drei"]
    assert [text(it).strip() for it in found[2:]] == ["@misc{b, title = {Zwei", "Noch lesen"]


def test_ris_entries_keep_repeated_and_unknown_tags_and_need_no_end(docs):
    library = (
        "TY  - JOUR\nTI  - Moos\nAU  - Bauamt\nAU  - Forstamt\nPY  - 2019\nDA  - 2019/03/04/\n"
        "SN  - 111\nSN  - 222\nZZ  - selten\nER  - \n\nTY  - BOOK\nT1  - Flechten\nAB  - auf\nSchiefer"
    )
    first, second = read_all(docs, "a.ris", library)
    assert (first.author, first.issued) == ("Bauamt; Forstamt", date(2019, 3, 4))
    assert all(words in text(first) for words in ("111; 222", "selten"))
    assert (second.title, "auf Schiefer" in text(second)) == ("Flechten", True)


@pytest.mark.parametrize("name", ["a.ics", "a.vcf", "a.bib", "a.ris", "a.enex"])
def test_a_file_without_records_is_read_as_text(docs, name):
    document = read(docs, name, "Nur ein Satz.")
    assert (document.member, text(document)) == (None, "Nur ein Satz.")


def test_a_name_in_nested_braces_stays_whole(docs):
    entry = r"@misc{a, author = {{Forst and G{\"a}rten} AND Bauamt}}"
    assert read(docs, "a.bib", entry).author == "Forst and Gärten; Bauamt"


def test_ris_text_outside_the_entries_is_kept(docs):
    library = "1.\nTY  - JOUR\nTI  - Moos\nER  - \n\nTI  - Ohne Typ\nER  - \n"
    entry, rest = read_all(docs, "a.ris", library)
    assert (entry.title, rest.member) == ("Moos", "(between the entries)")
    assert text(rest).startswith("TI  - Ohne Typ")


def test_a_key_in_a_title_stays_out_of_the_name(docs):
    body = b64encode(random.Random(0).randbytes(600)).decode()
    key = "\n".join(["-----BEGIN PRIVATE KEY-----", *wrap(body, 64), "-----END PRIVATE KEY-----"])
    assert body[:16] not in read(docs, "a.bib", f"@misc{{a, title = {{{key}}}}}").member
