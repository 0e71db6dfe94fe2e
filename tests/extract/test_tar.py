import bz2
import gzip
import io
import lzma
import random
import tarfile
from contextlib import suppress

import cramjam
import pytest

from mcp_fts.errors import Unreadable
from mcp_fts.model.documents import Reason
from tests.extract.containers import document, documents, refusal, text
from tests.extract.iwork import letter
from tests.extract.samples import lines, pdf

PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zst": lambda data: bytes(cramjam.zstd.compress(data)),
}


def tarred(members, kinds=None):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size, member.type = len(data), (kinds or {}).get(name, tarfile.REGTYPE)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


TWO = tarred({"./Büro/a.txt": b"eins", "b.txt": b"zwei"})


@pytest.mark.parametrize(("suffix", "pack"), [("tar", bytes), ("tgz", gzip.compress), *PACKERS.items()])
def test_each_member_is_a_document(suffix, pack):
    found = [(read.member, text(read)) for read in documents(f"a.{suffix}", pack(TWO))]
    assert found == [("Büro/a.txt", "eins"), ("b.txt", "zwei")]


@pytest.mark.parametrize(("suffix", "pack"), PACKERS.items())
def test_a_compressed_file_is_the_file_inside_up_to_the_limit(suffix, pack):
    read = document(f"a.pdf.{suffix}", pack(pdf(lines("Miete"))))
    assert (read.member, read.file_type, text(read).strip()) == (None, "pdf", "Miete")
    assert "max_file_mb" in refusal(f"a.txt.{suffix}", pack(b"Wort " * 210_000), max_file_mb=1).detail
    assert refusal(f"a.txt.{suffix}", pack(b"Wort " * 100)[:-6]).reason == Reason.DAMAGED
    assert documents(f"id_rsa.{suffix}", pack(b"geheim")) == []


def test_links_devices_and_secrets_are_skipped():
    kinds = {"soft.txt": tarfile.SYMTYPE, "hard.txt": tarfile.LNKTYPE, "device.txt": tarfile.CHRTYPE}
    members = dict.fromkeys(kinds, b"") | dict.fromkeys(["id_rsa", ".git/a.txt", "._a.txt", "a.txt"], b"Text")
    assert document("a.tar", tarred(members, kinds)).member == "a.txt"


def test_a_package_folder_is_one_member():
    members = {f"x/Brief.pages/{part}": data for part, data in letter("Miete").items()}
    read = document("a.tar", tarred(members | {"x/Brief.pages/Metadata/DocumentIdentifier": b"1"}))
    assert (read.member, text(read)) == ("x/Brief.pages", "Miete\n\n")


def test_a_bomb_is_refused_by_its_header():
    member = tarfile.TarInfo("a.txt")
    member.size = 5_000_000_000
    assert "max_unpacked_mb" in refusal("a.tgz", gzip.compress(member.tobuf())).detail


@pytest.mark.parametrize("rest", [b"", b"b.t", b"x" * 2000], ids=["cut between", "cut within", "overwritten"])
def test_an_archive_that_breaks_off_says_so(rest):
    first, lost = documents("a.tar", TWO[: TWO.index(b"b.txt")] + rest)
    assert (text(first), [gap.reason for gap in lost.gaps]) == ("eins", [Reason.DAMAGED])


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_damaged_archive_gives_text_or_a_reason(suffix):
    chance, whole = random.Random(suffix), PACKERS[suffix](TWO)
    for _ in range(30):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(Unreadable):
            assert all(read.sections or read.gaps for read in documents(f"a.tar.{suffix}", bytes(data)))
