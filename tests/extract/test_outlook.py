import struct
from datetime import UTC, datetime

from mcp_fts.model.documents import Reason
from tests.extract.containers import compound, document, holding, message, outlook, refusal, text

SUBJECT, CLASS, BODY, RICH_TEXT, HTML, FILE_NAME, FILE_DATA = (
    0x37,
    0x1A,
    0x1000,
    0x1009,
    0x1013,
    0x3707,
    0x3701,
)
# The example in [MS-OXRTFCP], section 3.1.1.
COMPRESSED = bytes.fromhex(
    "2d0000002b0000004c5a4675f1c5c7a703000a007263706731323542320af32068656c090020627705b06c647d0a800fa0"
)


def read(properties, attachments=(), settings=None, **children):
    children |= {f"__attach_version1.0_#{n:08X}": storage for n, storage in enumerate(attachments)}
    return document("a.msg", compound(outlook(properties, **children)), **(settings or {}))


def test_a_message_gives_sender_recipients_date_and_text():
    sent = datetime(2019, 3, 4, 9, tzinfo=UTC)
    ticks = int((sent - datetime(1601, 1, 1, tzinfo=UTC)).total_seconds()) * 10**7
    sender = {0x0C1A: "Büro Süd", 0x0065: "/O=EXAMPLE/CN=BUERO", 0x5D01: "buero@example.org"}
    recipient = outlook({0x3001: "Kasse", 0x39FE: "kasse@example.org", 0x0C15: 2}, 8)
    found = read(
        {SUBJECT: "Police", BODY: "Grüße", 0x0039: ticks, 0x0E04: "Verwaltung", **sender},
        **{"__recip_version1.0_#00000000": recipient},
    )
    assert (found.title, found.author, found.created) == ("Police", "Büro Süd", sent)
    assert text(found) == (
        "From: Büro Süd <buero@example.org>\nTo: Verwaltung\nCc: Kasse <kasse@example.org>\n"
        "Date: Mon, 04 Mar 2019 09:00:00 +0000\nSubject: Police\n\nGrüße\n\n"
    )


def test_eight_bit_text_is_in_the_code_page_of_windows():
    for properties, word, codec in [
        ({0x3FDE: 65001}, "Grüße", "cp1252"),
        ({0x3FFD: 1251}, "Привет", "cp1251"),
    ]:
        assert read(properties, **{"__substg1.0_0037001E": word.encode(codec)}).title == word


def test_a_body_may_be_html_or_compressed_rich_text():
    assert "Grüße" in text(read({HTML: "<p>Grü<b>ße</b></p>".encode(), 0x3FDE: 65001}))
    assert "hello world" in text(read({RICH_TEXT: COMPRESSED}))


def test_attached_files_and_mails_are_read():
    inner = {"__substg1.0_3701000D": outlook({SUBJECT: "Früher", BODY: "Selbstbeteiligung"}, 24)}
    attachments = [
        outlook({FILE_NAME: "notiz.txt", FILE_DATA: b"Wasserhahn"}, 8),
        outlook({FILE_NAME: ".env", FILE_DATA: b"TOKEN=Lindwurm"}, 8),
        outlook({0x3001: "Früher"}, 8, **inner),
    ]
    found = read({SUBJECT: "Police"}, attachments)
    assert holding(found, "Wasserhahn").attachment == "notiz.txt"
    assert holding(found, "Selbstbeteiligung").attachment == "Früher"
    assert "Lindwurm" not in text(found)


def test_a_signed_mail_is_read_and_an_encrypted_one_is_a_gap():
    signed = outlook({FILE_DATA: bytes(message(attachments={"notiz.txt": b"Wasserhahn"}))}, 8)
    found = read({CLASS: "IPM.Note.SMIME.MultipartSigned"}, [signed])
    assert (holding(found, "Anbei").attachment, holding(found, "Wasserhahn").attachment) == (
        None,
        "notiz.txt",
    )
    found = read({CLASS: "IPM.Note.SMIME"}, [outlook({FILE_DATA: b"\x30\x80"}, 8)])
    assert [gap.reason for gap in found.gaps] == [Reason.PASSWORD]


def test_another_compound_file_is_no_message():
    assert refusal("a.msg", compound({"Other": b"x"})).reason is Reason.DAMAGED


def test_a_contact_has_its_details():
    names = {"__nameid_version1.0": {"__substg1.0_00030102": struct.pack("<IHH", 0x8083, 6, 2)}}
    found = read(
        {CLASS: "IPM.Contact", 0x3A16: "Beispiel AG", 0x3A1C: "0171 2345678", 0x8002: "a@example.org"},
        **names,
    )
    assert text(found) == "Company: Beispiel AG\nE-mail: a@example.org\nTelephone: 0171 2345678\n\n"
