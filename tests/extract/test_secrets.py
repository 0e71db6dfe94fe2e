"""Private keys are taken out of documents, and tables of passwords are not read. All keys are random."""

import base64
import json
import random
import re
import textwrap
from urllib.parse import quote

import pytest

from mcp_fts.document.blocks import Aside, Document, Paragraph, Row, Table
from mcp_fts.document.builder import Builder
from mcp_fts.extract.clean.secrets.passwords import lists_passwords, names_list
from tests.extract.containers import message, workbook, zipped
from tests.extract.samples import lines, pdf, read, read_all, text

BEFORE, AFTER = "The server needs this key.", "Restart it afterwards with TLSv1 turned off."
BEGIN, END = "-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----"
SEEDS = range(5)


def material(size=1192, seed=0):
    return base64.b64encode(random.Random(seed).randbytes(size)).decode()


def wrapped(body, width=64):
    return [body[start : start + width] for start in range(0, len(body), width)]


def pem(body, width=64):
    return [BEGIN, *wrapped(body, width), END]


def each(form):
    return lambda key: "\n".join(form.format(line, number) for number, line in enumerate(key))


def leaks(document, body):
    """The runs of six characters of the body that are anywhere in the document."""
    kept = repr(document)
    return [body[start : start + 6] for start in range(len(body) - 5) if body[start : start + 6] in kept]


def assert_left_out(folder, name, pasted, body):
    content = f"{BEFORE}\n{pasted}\n{AFTER}\n"
    document = read(folder, name, content)
    assert leaks(document, body) == []
    found = text(document).split("\n")
    assert (found[0], found[-2], len(found)) == (BEFORE, AFTER, content.count("\n") + 1)


def rows_xml(rows):
    cell = '<c t="inlineStr"><is><t>{}</t></is></c>'.format
    return "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)


def opendocument(kind, body):
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{long}:1.0"'
        for name, long in {"office": "office", "text": "text", "table": "table", "draw": "drawing"}.items()
    )
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:document-content {names}>{content}</office:document-content>",
        }
    )


WRAPPINGS = {
    "plain.txt": each("{}"),
    "literals.py": each('    "{}\\n"'),
    "Literals.java": each('    + "{}\\r\\n"'),
    "Builder.java": each('    keyBuilder.append("{}").append(NEW_LINE);'),
    "array.js": each("  '{}',"),
    "continued.c": each("{}\\n\\"),
    "slashes.go": each("//{}"),
    "stars.c": each(" * {}"),
    "dashes.sql": each("-- {}"),
    "semicolons.ini": each("; {}"),
    "remarks.bat": each("REM {}"),
    "echo.sh": each('echo "{}" >> server.pem'),
    "headings.md": each("# {}"),
    "app.log": each("2024-03-01T10:00:{1:02}Z web01 INFO [main] loaded from the vault: {0}"),
    "records.jsonl": each('{{"time": {1}, "level": "debug", "message": "{0}"}}'),
    "added.patch": each("+{}"),
    "removed.diff": each("-{}"),
    "block.yaml": each("    {}"),
    "quoted.txt": each("> > {}"),
    "rows.csv": each("{1},{0},server"),
    "escapes.log": lambda key: json.dumps("\n".join(key)).replace("/", "\\/"),
    "escapes.json": lambda key: json.dumps("\n".join(key)).replace("/", "\\/"),
    "references.xml": "&#10;".join,
    "references.txt": "&#13;&#10;".join,
    "query.log": lambda key: quote("\n".join(key), safe=""),
    "spaces.txt": " ".join,
    "joined.txt": "".join,
    "typeset.txt": lambda key: "\n\n".join(key).replace("-----", "—–"),
    "narrow.txt": lambda key: "\n".join(piece for line in key for piece in wrapped(line, 19)),
}


@pytest.mark.parametrize("closed", [True, False], ids=["closed", "open"])
@pytest.mark.parametrize("size", [48, 121, 1192], ids=["Ed25519", "EC", "RSA"])
@pytest.mark.parametrize("name", WRAPPINGS)
def test_a_key_is_left_out_whatever_wraps_its_lines(docs, name, size, closed):
    for seed in SEEDS:
        key = pem(body := material(size, seed))
        assert_left_out(docs, name, WRAPPINGS[name](key if closed else key[:-1]), body)


FORMS = {
    "encrypted": f"{BEGIN}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{'0F' * 16}\n\n{{}}\n{END}",
    "OpenSSH": "-----BEGIN OPENSSH PRIVATE KEY-----\n{}\n-----END OPENSSH PRIVATE KEY-----",
    "PGP": "-----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: 2\nComment: For the nightly backup\n\n{}\n=x9Qk\n"
    "-----END PGP PRIVATE KEY BLOCK-----",
    "SSH2": '---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----\nComment: "rsa key of the server"\n{}\n'
    "---- END SSH2 ENCRYPTED PRIVATE KEY ----",
    "PuTTY": f"PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 14\n{{}}\nPrivate-MAC: {'0f' * 32}",
}


@pytest.mark.parametrize("width", [8, 16, 70])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_key_is_left_out_at_any_width(docs, form, width):
    for seed in SEEDS:
        key = FORMS[form].format("\n".join(wrapped(body := material(seed=seed), width)))
        assert_left_out(docs, "a.txt", key, body)
        assert_left_out(docs, "a.c", textwrap.indent(key, " * "), body)


@pytest.mark.parametrize("joint", ["", "\n", '"\n  "', "\nPage 2 of the handbook\n"])
def test_an_age_key_is_left_out_also_in_two_parts(docs, joint):
    body = "".join(random.Random(0).choices("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", k=58))
    assert_left_out(docs, "a.txt", f"AGE-SECRET-KEY-1{body[:30]}{joint}{body[30:]}", body)


@pytest.mark.parametrize(("last", "end"), [("abcd", END), ("Qg==", ""), ("x9k2", "")])
def test_a_short_last_line_is_left_out(docs, last, end):
    key = each("10:00:{1:02} the vault says {0}")([BEGIN, *wrapped(material(96)), last, end])
    assert last not in text(read(docs, "a.log", key))


@pytest.mark.parametrize("cut", [1, 2, 12, -2, -1])
def test_a_key_is_left_out_across_a_page_break(docs, cut):
    key = pem(body := material(), 48)
    head = "Handbook of operations"
    pages = lines(head, BEFORE, *key[:cut], "Page 1 of 2"), lines(head, *key[cut:], AFTER, "Page 2 of 2")
    document = read(docs, "a.pdf", pdf(*pages, info=f"/Title ({body[60:100]})"))
    assert leaks(document, body) == []
    first, second = (section.text for section in document.sections)
    assert (BEFORE in first, AFTER in second, head in first) == (True, True, True)


def test_a_key_is_left_out_of_slides_rows_pages_and_mail(docs):
    key = pem(body := material())
    slide = (
        "<draw:page><draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>"
    )
    files = {
        "a.odp": opendocument("presentation", "".join(map(slide.format, [*key, AFTER]))),
        "a.xlsx": workbook(rows_xml(enumerate([*key, AFTER]))),
        "a.html": f"<title>{' '.join(key)}</title><h1>{'<h2>'.join(key)}</h2>{AFTER}",
        "a.eml": message(" ".join(key), AFTER, {"a.c": each("// {}")(key).encode()}).as_bytes(),
    }
    for name, content in files.items():
        document = read(docs, name, content)
        assert (name, leaks(document, body), AFTER in text(document)) == (name, [], True)


PUBLIC = "\n".join(wrapped(material(300, seed=9)))


@pytest.mark.parametrize(
    "public",
    [
        f"-----BEGIN CERTIFICATE-----\n{PUBLIC}\n-----END CERTIFICATE-----",
        f"---- BEGIN SSH2 PUBLIC KEY ----\n{PUBLIC}\n---- END SSH2 PUBLIC KEY ----",
        f"ssh-ed25519 AAAA{material(48, seed=9)} backup",
        f"Its checksum is {'0123456789abcdef' * 4}.",
    ],
    ids=["certificate", "SSH2", "OpenSSH", "checksum"],
)
def test_what_is_public_stays_even_after_a_key_without_an_end(docs, public):
    for key in (pem(material()), pem(material())[:-1], [BEGIN]):
        alone = text(read(docs, "b.txt", public))
        assert alone in text(read(docs, "a.txt", "\n".join([BEFORE, *key, public])))


@pytest.mark.parametrize(
    "manual",
    [
        f"{BEGIN}\n... (private key in base64 encoding) ...\n{END}",
        f"{BEGIN}\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC...\n{END}",
        f"It starts with {BEGIN}, has a fingerprint like SHA256:{material(32)[:43]} and ends with {END}.",
        f'pem.replace("{BEGIN}", "").replaceAll(System.lineSeparator(), "").replace("{END}", "");',
        "Private-Lines: 14 says how long it is. An age key starts with AGE-SECRET-KEY-1 and goes on.",
        f"{BEGIN}\nand some words\n" * 20_000,
    ],
    ids=["gap", "shortened", "prose", "code", "others", "thousands"],
)
def test_markers_without_a_key_stay(docs, manual):
    assert text(read(docs, "a.txt", f"{BEFORE}\n{manual}")) == f"{BEFORE}\n{manual}"


def test_thousands_of_keys_without_an_end_are_left_out(docs):
    keys = "".join(f"{BEGIN}\n{material(48, seed)}\nKey number {seed}\n" for seed in range(5000))
    found = text(read(docs, "a.txt", f"{BEFORE}\n{keys}"))
    assert (found.count("Key number"), re.search(r"\w{12}", found)) == (5000, None)


def test_a_log_in_json_loses_only_its_key(docs):
    document = read(docs, "a.jsonl", WRAPPINGS["records.jsonl"]([*pem(body := material()), AFTER]))
    assert (leaks(document, body), AFTER in text(document)) == ([], True)


def joined(rows, separator, form="{}\n"):
    return "".join(form.format(separator.join(row)) for row in rows)


def table_xml(rows):
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    cells = joined((map(cell, row) for row in rows), "", "<table:table-row>{}</table:table-row>")
    return f"<table:table>{cells}</table:table>"


TABLES = {
    "a.csv": lambda rows: joined(rows, ";"),
    "a.txt": lambda rows: joined(rows, "\t"),
    "a.md": lambda rows: joined(rows, " | ", "| {} |\n"),
    "a.html": lambda rows: "<table>" + joined(rows, "<td>", "<tr><td>{}"),
    "a.xls": lambda rows: joined(rows, "\t"),
    "a.xlsx": lambda rows: workbook(rows_xml(rows)),
    "a.ods": lambda rows: opendocument("spreadsheet", table_xml(rows)),
    "a.odt": lambda rows: opendocument("text", table_xml(rows)),
    "a.pdf": lambda rows: pdf(lines(*map(" ".join, rows))),
}
ACCOUNTS = [["Shop", "office", "x7-Regen"], ["Bank", "4711", "Tanne.9"], ["Router", "admin", "blau44"]]


@pytest.mark.parametrize("header", [["Dienst", "Benutzername", "Passwort"], ["Site", "Login", "PW"]])
@pytest.mark.parametrize("above", [[], [["Unsere Konten"], [""], ["Stand:", "2024"]]], ids=["bare", "titled"])
@pytest.mark.parametrize("name", TABLES)
def test_a_table_of_passwords_gives_nothing(docs, name, above, header):
    assert read_all(docs, name, TABLES[name]([*above, header, *ACCOUNTS])) == []


@pytest.mark.parametrize(
    "rows",
    [
        [["Parameters"], ["Name", "Type", "Meaning"], ["password", "string", "Login secret"], *ACCOUNTS],
        [["Methods"], ["Service", "Login", "Password"], ["Mail", "yes", "yes"], ["Print", "yes", "no"]],
        [["Spenden"], ["Datum", "Spender", "Kennwort"], *ACCOUNTS],
        [["Audit"], ["Site", "User", "Password age"], *ACCOUNTS],
    ],
    ids=["parameters", "comparison", "donations", "audit"],
)
@pytest.mark.parametrize("name", TABLES)
def test_a_table_that_names_passwords_is_read(docs, name, rows):
    assert rows[-1][0] in text(read(docs, name, TABLES[name](rows)))


@pytest.mark.parametrize("form", ["<s>{}</s>", "<a href=https://example.org/a>{}</a>", "{}<sup>1</sup>"])
def test_a_header_shows_passwords_however_its_names_are_set(docs, form):
    header = [form.format(name) for name in ("Dienst", "Benutzer", "Passwort")]
    assert read_all(docs, "a.html", TABLES["a.html"]([header, *ACCOUNTS])) == []


@pytest.mark.parametrize("role", ["comment", "speaker note"])
def test_a_long_comment_does_not_make_a_table_of_passwords_a_text(role):
    header = Row(["Site", "User", "Password"], asides=[Aside(role, [Paragraph(AFTER * 9)])])
    (builder := Builder()).add(Table([header, *(Row([*cells]) for cells in ACCOUNTS)]))
    assert lists_passwords("a.docx", Document(builder.sections(), "document"))


def test_a_manual_with_a_small_table_of_passwords_is_read(docs):
    table = TABLES["a.md"]([["Site", "User", "Password"], *ACCOUNTS])
    assert AFTER in text(read(docs, "a.md", table + f"\n{AFTER}\n" * 9))


def test_a_mail_stays_when_its_attachment_is_a_table_of_passwords(docs):
    table = TABLES["a.xlsx"]([["Konten"], ["Site", "User", "Password"], *ACCOUNTS])
    found = text(read(docs, "a.eml", message(body=AFTER, attachments={"a.xlsx": table}).as_bytes()))
    assert (AFTER in found, "Regen" in found) == (True, False)


def test_a_key_that_has_only_its_closing_marker_is_left_out(docs):
    for seed in SEEDS:
        assert_left_out(docs, "a.patch", each("-{}")(pem(body := material(seed=seed))[1:]), body)


def test_a_short_key_is_left_out_of_a_log_with_long_lines(docs):
    assert_left_out(docs, "a.log", each("{} " + "pod=api " * 50)(pem(body := material(48))), body)


@pytest.mark.parametrize(
    "name", ["WLAN Passwort.txt", "Bank logins.txt", "Passwörter zum Onlinebanking.docx"]
)
def test_further_names_of_password_lists(name):
    assert names_list(name.lower())


def table(header, values):
    """Return rows that have these values under the header's last label."""
    labels = header.split(";")
    return [labels, *([f"Nr {n}"] * (len(labels) - 1) + [value] for n, value in enumerate(values.split(",")))]


@pytest.mark.parametrize(
    "rows",
    [
        table("Name;Betrag;Kennwort", "Nothilfe"),
        table("Kontoinhaber;E-Mail;Spende (EUR);Kennwort", "Nothilfe,Flut 2021,Brot für die Welt"),
        table("Name;Betrag;Kennwort", "Flut21,Orgel24,Flut21,Flut21"),
        table("Name;Datum;Kennwort", "Nothilfe,Orgel,Nothilfe,Orgel"),
        table("Gottesdienst;Kollekte;Kennwort", "Nothilfe,Orgel,Nothilfe,Orgel"),
        table("Begriff;Passwort", "password,mot de passe"),
    ],
)
@pytest.mark.parametrize("name", TABLES)
def test_a_column_of_references_is_read(docs, name, rows):
    assert rows[-1][-1] in text(read(docs, name, TABLES[name](rows)))


@pytest.mark.parametrize(
    "rows",
    [
        table("Name;Kennwort", "Sonne,Tanne,Regen"),
        table("Name;Kennwort", "Willkommen,Willkommen,Willkommen"),
        table("Name;Betrag;Kennwort", "x7-Regen,Tanne.9,blau44"),
        table("Benutzer;Betrag;Kennwort", "Sonne,Tanne,Regen"),
        table("Name;Betrag;Passwort", "Sonne,Tanne,Regen"),
        table("Name;Betrag;Kennwort;Passwort", "Sonne,Tanne,Regen"),
        table("Gerät;Kennwort", "x7-Regen,Tanne.9,blau44"),
        [["Konten"], ["Ordner", "Benutzer", "Passwort"], ["", "office", "x7-Regen"], ["", "admin", "blau44"]],
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.md", "a.xlsx", "a.odt"])
def test_a_column_of_passwords_is_known_by_its_values_and_neighbours(docs, name, rows):
    assert read_all(docs, name, TABLES[name](rows)) == []


@pytest.mark.parametrize(
    "content",
    [
        "# Banks\n\nThese are mine, so please do not share them.\n\n- Savings: sunshine\n- Card: 4711\n",
        "# Banks\n\nMy password for the savings account is `x7-Regen`.\n",
        "Savings sunshine\nCard moonlight\n",
    ],
    ids=["labelled", "sentence", "bare"],
)
@pytest.mark.parametrize("name", ["bank-passwords.md", "bank_passwords.rst", "bank-passwords", "a.zip"])
def test_a_list_that_is_named_like_a_page_gives_nothing(docs, name, content):
    packed = zipped({"how to/bank-passwords.md": content}) if name == "a.zip" else content
    assert read_all(docs, name, packed) == []
    assert text(read(docs, "notes.md", content)) == content


@pytest.mark.parametrize("name", ["wlan-passwort.md", "bank-logins.md", "WLAN Passwort.rtf"])
def test_a_note_of_one_password_gives_nothing(docs, name):
    assert read_all(docs, name, "Router: x7-Regen\n") == []


@pytest.mark.parametrize(
    "content",
    [
        "# Passwords\n\n- Use at least twelve characters\n- Never use one of them twice\n",
        "# Passwords\n\n" + f"{BEFORE} {AFTER}\n" * 3 + "\n    password: hunter2\n",
        "# Passwords\n\n" + f"{BEFORE} {AFTER}\n\n    method: sha256\n\n" * 30,
        "",
    ],
    ids=["advice", "example", "long", "empty"],
)
def test_a_page_about_passwords_is_read(docs, content):
    assert text(read(docs, "user-passwords.md", content)) == content


def test_a_name_that_makes_passwords_a_topic_leaves_a_list_alone(docs):
    assert "length" in text(read(docs, "password-policy.md", "Least length: 12\nHash: sha256\n"))
