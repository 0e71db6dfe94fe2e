"""Which reader a file gets, and which files get none."""

import io
import subprocess
import sys
import zipfile

import pytest

from mcp_fts import extract
from mcp_fts.errors import Unreadable
from mcp_fts.model.documents import Reason
from tests.extract.samples import lines, pdf, read, read_all, settings, text

KEY = "-----BEGIN RSA PRIVATE KEY-----\n" + ("Ab+/" * 16 + "\n") * 3 + "Ab==\n-----END RSA PRIVATE KEY-----\n"
MAIL = "From: office@example.org\nMessage-ID: <1@example.org>\nSubject: Hahn\n\nWasserhahn\n"


def zipped(name, content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "file_type"),
    [
        ("README", "Wasserhahn", "text"),
        ("notes.unheard-of", "Wasserhahn", "text"),
        ("deploy", "#!/bin/sh\necho Wasserhahn", "code"),
        ("scan.txt", pdf(lines("Wasserhahn")), "pdf"),
        ("download", pdf(lines("Wasserhahn")), "pdf"),
        ("padded.pdf", b"junk\n" + pdf(lines("Wasserhahn")), "pdf"),
        ("letter.doc", r"{\rtf1\ansi Wasserhahn}", "document"),
        ("letter.doc", "Wasserhahn", "text"),
        ("export.xls", "<table><tr><td>Wasserhahn", "html"),
        ("export.xls", "Posten\tWasserhahn\n", "spreadsheet"),
        ("page.pdf", "<!DOCTYPE html><p>Wasserhahn", "html"),
        ("Inbox", "From - Mon Jan  1 10:00:00 2024\n" + MAIL, "email"),
        ("Sent", "From \n" + MAIL, "email"),
        ("1704103200.M1,S=90", MAIL, "email"),
        ("story.txt", "From here at 10:00 on\nNote: Wasserhahn", "text"),
        ("tags.txt", "<html> is the Wasserhahn", "text"),
        ("crash.log", b"started\n" * 99 + bytes(4099) + b"Wasserhahn\n", "text"),
        ("formats.md", "# About %PDF-1.7\n\nWasserhahn", "markdown"),
    ],
)
def test_content_decides_where_the_name_lies_or_is_silent(docs, name, content, file_type):
    document = read(docs, name, content)
    assert (document.file_type, "Wasserhahn" in text(document)) == (file_type, True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("blob.bin", bytes(range(256)) * 9),
        ("film.ts", bytes(range(256)) * 9),
        ("project.sketch", zipped("a.txt", "a")),
        ("notes.txt", KEY),
        ("notes.md", KEY.encode("utf-16")),
        ("project-4711.json", '{\n "private_key": "' + KEY.replace("\n", "\\n") + '"}'),
        ("server.key", "0123456789abcdef"),
        ("export.csv", "name,url,username,password\nshop,example.org,me,x\n"),
        *(("a.csv", f"{row}\nx\n") for row in ("user,password", "Password,User")),
        ("a.csv", "E-Mail; Kennwort ;Notiz\nx;y\n"),
        ("a.csv", "sep=;\r\nAccess key ID;Secret access key\r\nx;y"),
        ("a.tsv", 'url\t"password"\nx\ty'),
    ],
)
def test_secrets_and_unknown_binaries_give_nothing(docs, name, content):
    assert read_all(docs, name, content) == []


def test_a_key_inside_a_document_is_left_out_and_the_rest_keeps_its_lines(docs):
    found = text(read(docs, "server.md", f"# Server\n{'words ' * 900}\n{KEY}after"))
    assert ("Ab" not in found, found.split("\n").index("after")) == (True, 8)


def test_an_age_key_is_left_out(docs):
    found = text(read(docs, "keys.txt", f"# created: today\nAGE-SECRET-KEY-1{'QX7' * 19}\n"))
    assert ("created" in found, "QX7" in found) == (True, False)


def test_a_table_about_passwords_is_no_secret(docs):
    for row in ("user,password policy", "Datum,Spender,Kennwort", "password,Passwort"):
        assert "Wasserhahn" in text(read(docs, "a.csv", f"{row}\npassword,Wasserhahn\n"))


def test_a_manual_that_shows_how_a_key_begins_is_whole(docs):
    content = "-----BEGIN PRIVATE KEY-----\n...\nis how such a file begins.\n"
    assert text(read(docs, "keys.txt", content)) == content


@pytest.mark.parametrize(
    ("rule", "names"),
    [
        (
            "secret",
            ".env .env.local prod.env id_rsa ID_ED25519.bak server.PEM credentials.json a/b/secrets.yaml "
            ".netrc client_secret_12.json vault.kdbx Passwörter.xlsx passwords.txt bitwarden_export_1.json "
            "Passwörter-Kopie.txt passwords_copy(2).txt Zugangsdaten_Router.txt env.local prod.env.txt",
        ),
        ("Office lock file", "~$miete.docx .~lock.miete.odt#"),
        ("system file", "._notiz.txt Thumbs.db"),
        ("audio or video", "song.mp3 film.MKV"),
        ("program", "setup.exe"),
        (
            None,
            "talk.key password-policy.pdf secretary.json secrets.rst.txt credentials.html secrets.py README "
            "environment.md Trade-Secrets.docx tokenizer.json env.py",
        ),
    ],
)
def test_names_are_skipped_by_a_named_rule(rule, names):
    chosen = settings()
    assert {name: extract.skip_rule(name, chosen) for name in names.split()} == dict.fromkeys(
        names.split(), rule
    )


@pytest.mark.parametrize(
    "name",
    (
        "Passwörter.pdf|Bank passwords.txt|Passwo\u0308rter Oma 23.docx|Bankpasswörter.odt|WiFiPasswords.rtf"
        "|passwords for work.pptx|online-banking-passwords.xlsx|Passwortliste_Verein.ods|Passwörter.html"
        "|Kennwort-Übersicht.pdf|Password list (2).numbers|Zugangsdaten Router.pdf|Bank passwords.md"
        "|Meine Passwörter.jpg|Login details.docx|Bank passwords|Passwörter für die Arbeit.doc.bak"
    ).split("|"),
)
def test_a_list_of_passwords_is_known_by_its_name(name):
    assert extract.skip_rule(name, settings()) == "secret"


@pytest.mark.parametrize(
    "name",
    (
        "auth-password.html|passwords.html|User-Passwords.html|passwords.rst.txt|user-passwords.md"
        "|How to reset passwords.docx|Managing passwords.pdf|ResetPasswords.pdf|Strong passwords.pptx"
        "|Sichere Passwörter.pdf|Passwörter ändern.docx|Umgang mit Passwörtern.pdf|Passwortrichtlinie.pdf"
        "|Anschreiben Zugangsdaten.docx|Passwortliste Vorlage.xlsx|Neue Passwörter.eml|passwords.png"
        "|Passwords and the evolution of imperfect memory.pdf|Password manager.pdf|Failed logins.xlsx"
        "|passwords.py"
    ).split("|"),
)
def test_a_text_about_passwords_is_not_skipped_by_its_name(name):
    assert extract.skip_rule(name, settings()) is None


@pytest.mark.parametrize(
    ("name", "content", "advice", "file_type"),
    [
        ("mail.PST", b"!BDN".ljust(1_000_001, b"\0"), "Outlook", "email"),
        ("plan.vsdx", zipped("visio/document.xml", "a"), "as PDF", "document"),
        ("Umfrage.gform", '{"doc_id": "1"}', "Google Drive", "document"),
    ],
    ids=["Outlook", "Visio", "Google"],
)
def test_a_format_without_a_reader_says_how_to_export(docs, name, content, advice, file_type):
    with pytest.raises(Unreadable, match=advice) as caught:
        read(docs, name, content, max_file_mb=1)
    assert (caught.value.gap.reason, extract.file_type(name)) == (Reason.UNSUPPORTED, file_type)


@pytest.mark.parametrize("setting", ["max_file_mb", "max_text_mb"])
def test_a_file_past_a_limit_is_refused_with_the_setting_to_raise(docs, setting):
    assert len(text(read(docs, "a.txt", "a" * 1_000_000, **{setting: 1}))) == 1_000_000
    with pytest.raises(Unreadable, match=setting) as caught:
        read(docs, "a.txt", "a" * 1_000_001, **{setting: 1})
    assert caught.value.gap.reason == Reason.TOO_LARGE


def test_a_mailbox_may_be_larger_than_any_file(docs):
    message = "From - Mon Jan  1 10:00:00 2024\n" + MAIL + "Text text.\n" * 60_000
    documents = read_all(docs, "Inbox", message * 2, max_file_mb=1, max_unpacked_mb=1)
    assert [document.gaps for document in documents] == [[], []]


def test_nesting_is_limited(docs):
    content = zipped("b.zip", zipped("c.txt", "deep"))
    assert text(read(docs, "a.zip", content, max_nesting=2)) == "deep"
    assert "max_nesting" in read(docs, "a.zip", content, max_nesting=1).gaps[0].detail


def test_the_recipe_follows_the_reader():
    first, same, other = (extract.recipe(name, settings()) for name in ("a.pdf", "B.PDF", "a.md"))
    assert first == same != other


def test_importing_the_package_loads_no_reader():
    heavy = "{'pypdfium2', 'PIL', 'selectolax', 'chardet', 'olefile', 'lingua'}"
    code = f"import sys, mcp_fts.extract; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
