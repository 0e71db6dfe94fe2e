import hashlib
import struct
from datetime import datetime

import pytest

from mcp_fts.model.documents import Reason
from tests.extract.containers import document, documents, refusal, saved, text, zipped


def patched(data, offset, value):
    """With bytes changed in the first member's entry of the directory."""
    at = data.index(b"PK\1\2") + offset
    return data[:at] + value + data[at + len(value) :]


def test_each_member_is_a_document():
    inner = zipped({"notiz.txt": "Wasserhahn"})
    lease, note = documents("a.zip", zipped({"a/": "", "a/miete.docx": saved("lease.docx"), "b.zip": inner}))
    assert (lease.member, lease.file_type, lease.author) == ("a/miete.docx", "document", "Example Estates")
    assert (note.member, text(note), note.size) == ("b.zip/notiz.txt", "Wasserhahn", 10)
    assert note.modified == datetime(2020, 5, 6, 7, 8, 10)
    assert note.content_hash == hashlib.sha256(b"Wasserhahn").hexdigest()


@pytest.mark.parametrize(
    "raw",
    ["Büro.txt".encode("cp437"), "Büro.txt".encode(), "Bu\u0308ro.txt".encode()],
    ids=["dos", "utf-8", "mac"],
)
def test_names_come_out_right_without_the_flag_for_utf8(raw):
    stand_in = "x" * len(raw)
    data = zipped({stand_in: "Text"}).replace(stand_in.encode(), raw)
    assert document("a.zip", data).member == "Büro.txt"


def test_a_name_from_german_windows_keeps_its_section_sign():
    data = zipped({"xxxxxxx.txt": "Text"}).replace(b"xxxxxxx", "§ 3 Maß".encode("cp850"))
    assert document("a.zip", data).member == "§ 3 Maß.txt"


def test_members_of_one_name_are_told_apart():
    data = zipped({"a.txt": "eins", "b.txt": "zwei"}).replace(b"b.txt", b"a.txt")
    found = [(read.member, text(read)) for read in documents("a.zip", data)]
    assert found == [("a.txt", "eins"), ("a.txt (2)", "zwei")]


def test_secrets_and_clutter_are_skipped():
    names = ["app/.env", "id_rsa", "__MACOSX/._a.txt", ".aws/config", "a\\credentials.json", "./a.txt"]
    assert document("a.zip", zipped(dict.fromkeys(names, "Text"))).member == "./a.txt"


@pytest.mark.parametrize(
    ("offset", "value", "reason"),
    [(8, b"\1", Reason.PASSWORD), (10, b"\x09", Reason.UNSUPPORTED), (16, b"\0\0\0\0", Reason.DAMAGED)],
)
def test_a_bad_member_costs_only_itself(offset, value, reason):
    bad, good = documents("a.zip", patched(zipped({"a.txt": "eins", "b.txt": "zwei"}), offset, value))
    assert (bad.member, bad.file_type, [gap.reason for gap in bad.gaps]) == ("a.txt", "text", [reason])
    assert (text(good), good.gaps) == ("zwei", [])


def test_an_archive_with_a_password_is_refused_as_a_whole():
    assert "password" in refusal("a.zip", patched(zipped({"a.txt": "eins"}), 8, b"\1")).detail


def test_a_bomb_is_refused_before_it_is_unpacked():
    data = patched(zipped({"a.txt": "eins"}), 24, struct.pack("<I", 4_200_000_000))
    assert "max_unpacked_mb" in refusal("a.zip", data).detail


def test_a_member_gives_no_more_than_it_declares():
    data = patched(zipped({"a.txt": b"x" * 5_000_000}), 24, struct.pack("<I", 10))
    assert [gap.reason for gap in document("a.zip", data).gaps] == [Reason.DAMAGED]


def test_the_unpacked_size_is_summed_over_inner_archives():
    inner = zipped({"a.txt": "Wort " * 120_000})
    first, second = documents("a.zip", zipped({"1.zip": inner, "2.zip": inner}), max_unpacked_mb=1)
    assert (first.gaps, [gap.reason for gap in second.gaps]) == ([], [Reason.TOO_LARGE])


def test_archives_nest_as_deep_as_the_limit():
    data = zipped({"b.zip": zipped({"c.zip": zipped({"a.txt": "eins", "b.txt": "zwei"})})})
    assert len(documents("a.zip", data, max_nesting=3)) == 2
    assert "max_nesting" in document("a.zip", data, max_nesting=2).gaps[0].detail


def test_members_are_excluded_as_files_are():
    names = ["Privat/a.txt", "b/diary.txt", "lib/site-packages/c.py", "top/d.txt"]
    found = documents("a.zip", zipped(dict.fromkeys(names, "x")), exclude=("privat", "diary.*", "top/d.txt"))
    assert [each.member for each in found] == ["top/d.txt"]
