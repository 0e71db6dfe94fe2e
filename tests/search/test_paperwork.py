"""A document's own date, mail and e-invoices, as a user asks for them."""

import base64
import os
import shutil
import time
from contextlib import closing
from pathlib import Path

import pytest

from mcp_fts import Index, SearchRequest
from mcp_fts.model.search import Filter
from mcp_fts.store import backfill
from mcp_fts.store.database import Database
from mcp_fts.store.file import schema
from tests.extract.samples import read
from tests.store.filling import put
from tests.support import answer, index_of, write


def mail(number, sender, to, subject, body, *headers):
    lines = [f"From: {sender}@example.org", f"To: {to}@example.org", f"Subject: {subject}", *headers]
    lines += [f"Date: {number} Aug 2024 00:30 +0200", f"Message-ID: <{number}@example.org>"]
    return "\n".join([*lines, "", body, ""])


FIRST = mail(1, "einkauf", "verkauf", "Etiketten", "Das Budget reicht nicht.", "Cc: lager@example.org")
CITED = "<p>Danke!</p><blockquote type=cite><p>Das Budget reicht nicht.</p></blockquote><p>Bis bald.</p>"
ANSWER = "Dann erhöhen wir das Budget, auch wenn uns das in diesem Jahr wirklich nicht leichtfällt."
UBL = f"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
<ID>RE-7</ID><IssueDate>2025-02-27</IssueDate><DueDate>2025-03-13</DueDate>
<DocumentCurrencyCode>EUR</DocumentCurrencyCode><AccountingCost>Kostenstelle Nord</AccountingCost>
<AdditionalDocumentReference><Attachment><EmbeddedDocumentBinaryObject filename="stunden.txt"
>{base64.b64encode(b"The timesheet of the week").decode()}</EmbeddedDocumentBinaryObject></Attachment>
</AdditionalDocumentReference>
<AccountingSupplierParty><Party><PartyName><Name>Beispiel GmbH</Name></PartyName></Party>
</AccountingSupplierParty>
<LegalMonetaryTotal><PayableAmount>2318.5</PayableAmount></LegalMonetaryTotal>
<InvoiceLine><InvoicedQuantity unitCode="HUR">2.50</InvoicedQuantity><Item><Name>Wartung</Name></Item>
</InvoiceLine>
</Invoice>"""
CII = """<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
<r:ExchangedDocument><ID>CN-8</ID><TypeCode>381</TypeCode><IssueDateTime><S>20250301</S></IssueDateTime>
</r:ExchangedDocument>
<r:Transaction><ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Example Ltd</Name>
<PostalTradeAddress><CountryID>GB</CountryID></PostalTradeAddress></SellerTradeParty>
</ApplicableHeaderTradeAgreement></r:Transaction></r:CrossIndustryInvoice>"""
FILES = {
    "amt.txt": "Datum 14.02.2023\nEinspruch gegen die Steuer",
    "2021-07-05 Keller.txt": "Steuer im Keller",
    "notiz.md": "---\ndate: 2022-12-31\n---\nSteuer",
    "zettel.txt": "Steuer auf dem Zettel",
    "1.eml": FIRST,
    "box.mbox": "".join(
        f"From - Thu Aug 1 10:00:00 2024\n{each}\n"
        for each in (
            FIRST,
            mail(2, "verkauf", "einkauf", "AW: Etiketten", ANSWER, "In-Reply-To: <1@example.org>"),
        )
    ),
    "3.eml": mail(
        3,
        "verkauf",
        "einkauf",
        "Neu",
        CITED,
        "References: <0@example.org> <2@example.org>",
        "Content-Type: text/html",
    ),
    "4.eml": mail(4, "einkauf", "verkauf", "AW: Etiketten", "Bestellt."),
    "5.eml": mail(5, "fremd", "einkauf", "Re: Etiketten", "Werbung."),
    "konto.txt": "Konto 0815 und Auftrag 47110, Telefon (555) 123-4567",
    "torn.xml": UBL.replace("VGhl", "ä").replace("Wartung", "Reparatur"),
    "ubl.xml": UBL,
    "cii.xml": CII,
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with index_of(tmp_path_factory.mktemp("paperwork"), FILES) as index:
        yield index


def names(index, query, **more):
    hits = index.search(SearchRequest(query, **more)).hits
    return [hit.document.member or Path(hit.document.path).name for hit in hits]


def test_each_source_of_a_date_and_the_order_by_it(index):
    hits = index.search(SearchRequest("Steuer", sort_by="date", sort_order="asc")).hits
    assert [(hit.document.date, hit.document.date_source) for hit in hits] == [
        ("2021-07-05", "name"),
        ("2022-12-31", "header"),
        ("2023-02-14", "text"),
        (time.strftime("%Y-%m-%d", time.localtime(hits[-1].document.modified_date)), "file"),
    ]
    assert "`zettel.txt` · file time 20" in answer(index, "search", query="Steuer").text


@pytest.mark.parametrize(
    "clause", ["date:2023", "year:2023", "date:14.02.23", "date:[2023-02 TO 2023]", "date:14-FEB-2023"]
)
def test_a_filter_on_the_date_counts_the_files_that_have_none(index, clause):
    result = index.search(SearchRequest(f"Steuer {clause}"))
    assert [hit.document.date for hit in result.hits] == ["2023-02-14"]
    assert result.notes == ["With no date of their own, and left out by the file's time: 1 document."]
    later = index.search(SearchRequest("Steuer", filters=(Filter("date", start="2024"),)))
    assert later.notes == ["With no date of their own, and matched by the file's time: 1 document."]


def test_the_date_follows_a_new_name_and_a_new_time(tmp_path):
    with index_of(tmp_path, {"2021-07-05.txt": "Keller"}) as index:
        file = (tmp_path / "docs/2021-07-05.txt").rename(tmp_path / "docs/keller.txt")
        os.utime(file, (1_592_222_400,) * 2)
        index.wait(index.sync())
        assert names(index, "date:2020-06-15") == ["keller.txt"]


def test_a_facet_of_the_users_keeps_a_name_that_is_built_in(tmp_path):
    rules = "\n".join(f"facets.{name} = {{ path = '/(20\\d\\d)/' }}" for name in ("year", "date", "from"))
    write(tmp_path, {"home/config.toml": rules})
    with index_of(tmp_path, {"2019/a.txt": "Datum: 14.02.2023"}) as index:
        for name in ("year", "date", "from"):
            assert names(index, f"{name}:2019") == names(index, f"{name}:[2018 TO 2020]") == ["a.txt"]
            assert [each.value for each in index.search(SearchRequest()).facets[name]] == ["2019"]
            assert [each.value for each in index.suggest("", name)] == ["2019"]


@pytest.mark.parametrize("query", ["0815 47110", "+1 555 123 4567"])
def test_numbers_that_look_like_a_telephone_number(index, query):
    assert names(index, query) == ["konto.txt"]


def test_a_mails_people_subject_and_day(index):
    assert set(names(index, "from:verkauf")) == {"2024-08-02 00:30 AW: Etiketten", "3.eml"}
    assert len(names(index, "to:lager@example.org subject:Etikett date:2024-08-01")) == 2
    assert names(index, "from:lager") == []
    assert [each.value for each in index.suggest("fr", "from")] == ["fremd"]


def test_quoted_words_are_labelled_and_rank_below_the_senders_own(index):
    own, quoting = index.search(SearchRequest("Budget from:verkauf")).hits
    assert (own.passages[0].quoted, quoting.passages[0].quoted) == (False, True)
    assert "quoted from an earlier mail" in answer(index, "find_lines", query="Budget", path="3.eml").text


def test_a_conversation_spans_files_and_mailboxes_and_has_each_message_once(index):
    thread = answer(index, "get_document", path="3.eml", thread=True).data
    bodies = [" ".join(each.text.partition("\n\n")[2].split()) for each in thread.messages]
    assert bodies == ["Das Budget reicht nicht.", ANSWER, "Danke! Bis bald."]
    assert "not in the index: 1 earlier mail" in thread.notes[0]
    assert answer(index, "get_document", path="5.eml", thread=True).data.total == 1


def test_an_answer_typed_into_a_quotation_is_the_senders_own(tmp_path):
    def mail(number, body):
        links = f"Message-ID: <{number}@example.org>\nReferences: <1@example.org>"
        return f"From: a@example.org\nDate: {number} May 2024 10:00 +0000\nSubject: Dach\n{links}\n\n{body}"

    question = "Ist das Gerüst im Preis enthalten?\n"
    block = "Von: Einkauf\nGesendet: Freitag\nAn: Verkauf\nBetreff: Dach\n\n"
    files = {"1.eml": mail(1, question), "2.eml": mail(2, f"Unten.\n\n{block}{question}450 Euro extra\n")}
    with index_of(tmp_path, files) as index:
        thread = answer(index, "get_document", path="2.eml", thread=True).data
        assert thread.messages[1].text.endswith("\n\nUnten.\n\n450 Euro extra")
        for tool, arguments in (("search", {}), ("find_lines", {"path": "2.eml"})):
            assert "quoted" not in answer(index, tool, query="extra", **arguments).text
        assert "quoted" not in answer(index, "get_document", path="2.eml").text
        assert "quoted" in answer(index, "find_lines", query="Gerüst", path="2.eml").text


def test_an_answer_that_names_no_mail_is_joined_by_subject_and_people(index):
    thread = answer(index, "get_document", path="4.eml", thread=True, max_chars=300).data
    assert (thread.total, thread.next_offset) == (4, 1)
    assert "joined by their subject" in thread.notes[-1]


def test_an_e_invoice_reads_as_an_invoice(index):
    found = index.excerpt(path="ubl.xml", limit=5000)
    about = found.document
    assert (about.title, about.author, about.language) == ("Rechnung RE-7", "Beispiel GmbH", "de")
    assert (about.date, about.date_source) == ("2025-02-27", "header")
    for text in (
        "Fällig am: 13.03.2025",
        "Bezeichnung | Menge\nWartung | 2,5 h",
        "Zahlbetrag: 2.318,50 EUR",
        "Nord",
    ):
        assert text in found.text
    assert index.search(SearchRequest("timesheet")).hits[0].passages[0].attachment == "stunden.txt"
    assert index.search(SearchRequest("Reparatur")).hits[0].document.unread == "stunden.txt: damaged"
    note = index.excerpt(path="cii.xml", limit=5000).document
    assert (note.title, note.author, note.date) == ("Credit note CN-8", "Example Ltd", "2025-03-01")


def test_offline_documents_of_an_older_format_get_what_their_text_allows(home, tmp_path):
    (released := tmp_path / "migrations").mkdir()
    for script in schema.scripts(schema.MIGRATIONS)[:3]:
        shutil.copy(script, released)
    with closing(Database(home / "index.db", migrations=released)) as database:
        put(database, "/docs/amt.txt", FILES["amt.txt"])
        put(database, "/docs/2021-07-05.txt", "Keller")
        put(database, "/docs/1.eml", FIRST, file_type="email")
    shutil.copy(home / "index.db", tmp_path / "old.db")
    with (
        Index() as index,
        closing(Database(tmp_path / "old.db", read_only=True, complete=backfill.finish)) as copy,
    ):
        assert "just been upgraded" in index.search(SearchRequest("Keller")).notes[0]
        index.wait(index.sync())
        assert names(index, "from:einkauf to:lager subject:Etiketten") == ["1.eml"]
        for database in (index, copy):
            with database.read() as connection:
                days = connection.execute("SELECT date FROM documents ORDER BY id").get
                assert days == ["2023-02-14", "2021-07-05", "2024-08-01"]


@pytest.mark.parametrize(
    ("tool", "arguments"), [("purge_index", {"confirm": True}), ("remove_folder", {"path": "1.eml"})]
)
def test_a_mails_people_are_erased_with_it(tmp_path, tool, arguments):
    with index_of(tmp_path, {"1.eml": FIRST, "other.txt": "Keller"}) as index:
        answer(
            index, tool, **{k: str(tmp_path / "docs" / v) if k == "path" else v for k, v in arguments.items()}
        )
        assert index.check() == []
    assert not any(b"lager" in file.read_bytes() for file in (tmp_path / "home").glob("index.db*"))


@pytest.mark.parametrize(("code", "kind"), [("875", "Instalment"), ("877", "Final"), ("325", "Pro forma")])
def test_an_invoice_is_named_by_its_kind(tmp_path, code, kind):
    assert read(tmp_path, "a.xml", CII.replace("381", code)).title.startswith(f"{kind} invoice")
