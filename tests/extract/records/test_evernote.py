from base64 import b64encode

import pytest

from mcp_fts.extract.readers.records import evernote
from tests.extract.samples import read, read_all, text
from tests.support import answer, index_of


def note(title, body="", more=""):
    content = f"<content><![CDATA[<en-note>{body}</en-note>]]></content>"
    return f"<note><title>{title}</title><created>20210304T090000Z</created>{content}{more}</note>\n"


def notebook(*notes):
    return f'<?xml version="1.0"?><en-export>{"".join(notes)}</en-export>'


def resource(name, data):
    about = f"<resource-attributes><file-name>{name}</file-name></resource-attributes>"
    return f"<resource><data>{b64encode(data).decode()}</data>{about}</resource>"


def test_a_note_has_its_tags_tasks_and_attachments(docs):
    body = (
        '<div><en-todo checked="true"/>Druck</div>'
        '<ul><li style="--en-checked:false;"><div>Filter</div></li></ul>'
        '<div style="--en-task-group:true">Content not supported</div><en-crypt>QUJD</en-crypt>'
    )
    more = "<tag>Haus</tag><task><title>Anruf</title></task>" + resource("Plan.txt", b"Ventil")
    found = read(docs, "a.enex", notebook(note("Heizung", body, more)))
    assert (found.member, found.tags) == ("2021-03-04 09:00 Heizung", ["Haus"])
    assert text(found).split() == "☒ Druck ☐ Filter ☐ Anruf Ventil".split()
    assert found.sections[-1].attachment == "Plan.txt"
    assert [gap.part for gap in found.gaps] == ["its encrypted text"]


@pytest.mark.parametrize("block", [1, 7, 1000])
def test_a_malformed_note_keeps_its_words_wherever_a_block_ends(docs, monkeypatch, block):
    monkeypatch.setattr(evernote, "_BLOCK", block)
    first, second = read_all(docs, "a.enex", notebook(note("Salz & Brot", "Teig"), note("Mus", "Zucker")))
    assert text(first).split("\n") == ["Salz & Brot", "20210304T090000Z", "Teig"]
    assert (second.title, text(second).strip(), second.gaps) == ("Mus", "Zucker", [])


def test_the_size_limit_holds_for_each_note_and_not_for_the_notebook(docs):
    large = note("Scan", "Beleg", resource("a.bin", bytes(3_000_000)))
    first, second = read_all(docs, "a.enex", notebook(large, note("Mus")), max_file_mb=1)
    assert ("Beleg" in text(first), first.gaps[0].reason, second.title) == (True, "too large", "Mus")


def test_records_that_are_named_as_lists_of_passwords_are_kept_out(tmp_path):
    entry = "Bank: x7-Regen"
    titles = ("Passwörter", "WLAN Passwort", "Passwörter ändern", "Heizung")
    files = {
        "a.enex": notebook(*(note(title, entry) for title in titles)),
        "Zugangsdaten.enex": notebook(note("Konto", "Die Bank will von uns Regen hören.")),
        "Zugangsdaten.vcf": "BEGIN:VCARD\nFN:Bank\nNOTE:Die Bank will von uns Regen hören.\nEND:VCARD",
    }
    with index_of(tmp_path, files) as index:
        hits = answer(index, "search", query="Bank").data.result.hits
    assert {hit.document.title for hit in hits} == {"Passwörter ändern", "Heizung"}
