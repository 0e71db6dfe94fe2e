import base64
import random
import struct
from datetime import UTC, datetime

import pytest
from asn1crypto.cms import ContentInfo

from mcp_fts.model.documents import Reason
from tests.extract.containers import document, holding, message, saved, text, zipped


def read(mail, **settings):
    return document("a.eml", bytes(mail), **settings)


def test_a_mail_gives_its_headers_as_properties_and_text():
    mail = message("Rückerstattung für März")
    mail["Cc"] = "kasse@example.org"
    found = read(mail)
    assert (found.title, found.author, found.file_type) == ("Rückerstattung für März", "Büro Süd", "email")
    assert found.created == datetime(2019, 3, 4, 9, tzinfo=UTC)
    assert text(found) == (
        "From: Büro Süd <buero@example.org>\nTo: Verwaltung <verwaltung@example.org>\nCc: kasse@example.org\n"
        "Date: Mon, 04 Mar 2019 10:00:00 +0100\nSubject: Rückerstattung für März\n\nAnbei die Unterlagen.\n\n"
    )


@pytest.mark.parametrize(
    "subject",
    [
        "Grüße".encode(),
        "Grüße".encode("cp1252"),
        b"=?iso-8859-1?Q?Gr=FC=DFe?=",
        b"=?utf-8?Q?Gr=C3?=\r\n =?utf-8?Q?=BC=C3=9Fe?=",
        b"=?unknown?B?R3L832U?=",
    ],
)
def test_a_subject_is_read_however_it_was_encoded(subject):
    assert document("a.eml", b"Subject: " + subject + b"\r\nDate: never\r\n\r\nText").title == "Grüße"


@pytest.mark.parametrize(
    ("declared", "real"),
    [("iso-8859-1", "cp1252"), ("utf-8", "cp1252"), ("us-ascii", "utf-8"), ("x", "utf-8")],
)
def test_a_body_is_read_even_if_its_charset_lies(declared, real):
    data = f"Content-Type: text/plain; charset={declared}\n\nGebühr: 5 €".encode(real)
    assert "Gebühr: 5 €" in text(document("a.eml", data))


def test_of_two_forms_the_one_that_is_shown_is_read():
    mail = message(body="Bitte im Browser ansehen.")
    mail.add_alternative("<p>Die <b>Rech</b>nung</p>", subtype="html")
    assert text(read(mail)).endswith("Subject: Police\n\nDie Rechnung\n\n")


def test_attachments_are_cited_by_their_own_name_and_page():
    files = {"Übersicht.pptx": saved("talk.pptx"), "alles.zip": zipped({"a/notiz.txt": "Zählerstand"})}
    found = read(message(attachments=files))
    note = holding(found, "Sprechernotizwort")
    assert (note.attachment, note.page) == ("Übersicht.pptx", 3)
    assert holding(found, "Zählerstand").attachment == "alles.zip/a/notiz.txt"
    assert holding(found, "Attachments: Übersicht.pptx, alles.zip").attachment is None


def test_a_bad_attachment_costs_only_itself_and_secrets_stay_out():
    files = {"kaputt.docx": saved("lease.docx")[:900], "id_rsa": b"Lindwurm", ".NET gut.txt": b"Wasserhahn"}
    found = read(message(attachments=files))
    assert [(gap.reason, gap.part) for gap in found.gaps] == [(Reason.DAMAGED, "kaputt.docx")]
    assert "Wasserhahn" in text(found)
    assert "Lindwurm" not in text(found)


def test_a_logo_is_no_attachment():
    mail = message()
    mail.add_related(b"\x89PNG\r\n" + bytes(100), "image", "png", cid="<logo>")
    found = read(mail)
    assert (found.gaps, "Attachments" in text(found)) == ([], False)


def test_forwarded_mails_are_read_as_deep_as_the_limit():
    mail = message(body="Innerste Grüße")
    for name in ("eins.eml", "zwei.eml"):
        inner, mail = mail, message()
        mail.add_attachment(inner, filename=name)
    assert holding(read(mail), "Innerste Grüße").attachment == "zwei.eml/eins.eml"
    assert [gap.reason for gap in read(mail, max_nesting=1).gaps] == [Reason.TOO_LARGE]


def test_a_forwarded_mail_may_be_in_base64():
    headers = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    assert "Anbei" in text(document("a.eml", headers + base64.encodebytes(bytes(message()))))


@pytest.mark.parametrize(
    "kind", ["application/pkcs7-mime; name=smime.p7m", "multipart/encrypted; boundary=b"]
)
def test_an_encrypted_mail_keeps_its_headers(kind):
    found = document("a.eml", f"Subject: Gehalt\nContent-Type: {kind}\n\n--b\n\nMIAG\n--b--\n".encode())
    assert (text(found), [gap.reason for gap in found.gaps]) == ("Subject: Gehalt\n\n", [Reason.PASSWORD])


def test_apple_mail_keeps_notes_after_the_message():
    data = bytes(message())
    found = document("1.emlx", b"%d   \n%s<plist>flags</plist>" % (len(data), data))
    assert found.sections == read(message()).sections


def test_the_files_in_winmail_dat_are_read():
    def record(key, data):
        return struct.pack("<BHHI", 2, key, 6, len(data)) + data + bytes(2)

    name = "Zählerstände.txt\0".encode("utf-16-le")
    wrapped = (
        b"\x78\x9f\x3e\x22\0\0"
        + record(0x9002, bytes(14))
        + record(0x8010, b"ZHLERS~1.TXT\0")
        + record(0x800F, b"Wasseruhr")
        + record(0x9005, struct.pack("<IHHII", 1, 0x1F, 0x3707, 1, len(name)) + name)
    )
    found = read(message(attachments={"winmail.dat": wrapped}))
    assert holding(found, "Wasseruhr").attachment == "Zählerstände.txt"


def test_winmail_dat_may_keep_files_and_text_as_properties():
    def record(level, key, *properties):
        data = struct.pack("<I", len(properties)) + b"".join(properties)
        return struct.pack("<BHHI", level, key, 6, len(data)) + data + bytes(2)

    def value(kind, key, data):
        return struct.pack("<HHII", kind, key, 1, len(data)) + data + bytes(-len(data) % 4)

    named = struct.pack("<HH16sII8s", 0x40, 0x8001, b"", 0, 7, b"")
    files = record(2, 0x9002) + record(
        2, 0x9005, named, value(0x1E, 0x3707, b"a.txt"), value(0x102, 0x3701, b"Uhr")
    )
    wrapped = b"\x78\x9f\x3e\x22\0\0" + record(1, 0x9003, value(0x102, 0x1013, b"<p>Keller</p>")) + files
    for found in (read(message(attachments={"winmail.dat": wrapped})), document("winmail.dat", wrapped)):
        assert [holding(found, word).attachment for word in ("Uhr", "Keller")] == ["a.txt", "message.html"]
    chance = random.Random(3)
    for _ in range(200):
        torn = bytearray(wrapped)
        torn[chance.randrange(6, len(torn))] = chance.randrange(256)
        assert "Anbei" in text(read(message(attachments={"winmail.dat": bytes(torn)})))


def test_a_mail_that_is_wrapped_in_its_signature_is_read():
    inner = {"content_type": "data", "content": bytes(message(attachments={"a.txt": b"Uhr"}))}
    signed = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    mail = message()
    mail.set_content(
        ContentInfo({"content_type": "signed_data", "content": signed}).dump(), "application", "pkcs7-mime"
    )
    found = read(mail)
    assert ("Anbei" in text(found), holding(found, "Uhr").attachment, found.gaps) == (True, "a.txt", [])


def test_an_attachment_that_is_kept_beside_the_message_is_named():
    assert "Attachments: Police.pdf" in text(read(message(attachments={"Police.pdf": b""})))


def test_a_richer_form_that_only_points_elsewhere_is_not_the_only_one():
    mail = message(body="Sehr geehrte Damen und Herren, anbei die Rechnung.")
    mail.add_alternative("<p>Im Browser ansehen</p>", subtype="html")
    assert text(read(mail)).endswith(
        "Im Browser ansehen\n\nSehr geehrte Damen und Herren, anbei die Rechnung.\n\n"
    )
