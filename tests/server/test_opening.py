"""`open_document`, with a stand-in for the system's opener."""

import os
import sys
from pathlib import Path

import pytest

from mcp_fts.crawl.disk import drives
from mcp_fts.errors import FtsError, InvalidRequest, NotFound
from mcp_fts.research.opener import command
from tests.extract.containers import unzipped, workbook, zipped
from tests.support import answer, index_of, write

AWKWARD = "-a; $(touch x) & 'b'.txt"
SHEET = workbook('<row><c t="inlineStr"><is><t>Miete</t></is></c></row>')
OPENED = {AWKWARD: "Miete", "plain.xlsx": SHEET, "plain.csv": "Miete;-5,00;a|b"}
SHOWN = {
    "run.sh": "echo",
    "page.html": "<p>Miete",
    "script.txt": "#!/bin/sh",
    "macro.xlsx": zipped(unzipped(SHEET) | {"xl/vbaProject.bin": b""}),
    "page.doc": "<html><p>Miete</p>",
    "page.pdf": "<html><script>go()</script>Miete",
    "command.csv": "a;=program|topic!A0",
    "renamed.xlsx": zipped(
        unzipped(SHEET) | {"xl/_rels/other.rels": '<R Type="/vbaProject" Target="code.bin"/>'}
    ),
    "macro.rtf": zipped(unzipped(SHEET) | {"xl/vbaProject.bin": b""}),
    "template.rtf": r"{\rtf1{\*\template http://example.invalid/a.dotm}Miete}",
    "wide.csv": "Miete\n=program|topic!A0".encode("utf-16"),
    "broken.xlsx": SHEET[:-30],
    "all.zip": zipped({"a.txt": "Miete"}),
}

posix = pytest.mark.skipif(sys.platform == "win32", reason="there, the opener is no program")


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with index_of(tmp_path_factory.mktemp("opening").resolve(), OPENED | SHOWN) as index:
        yield index


@pytest.fixture
def launched(tmp_path, monkeypatch):
    for name in ("open", "xdg-open"):
        write(tmp_path, {name: f'#!/bin/sh\nprintf "%s\\n" "$@" > "{tmp_path}/log"\nexit $OPENER_STATUS'})
        (tmp_path / name).chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return lambda: (tmp_path / "log").read_text().splitlines()


@posix
@pytest.mark.parametrize("name", OPENED | SHOWN)
def test_a_document_is_opened_and_what_could_run_is_shown_in_its_folder(index, launched, name):
    opened = answer(index, "open_document", path=name).data
    assert (os.path.basename(opened.path), opened.in_folder) == (name, name in SHOWN)
    assert launched() == command(sys.platform, opened.path, in_folder=name in SHOWN)[1:]
    assert (launched() == [opened.path]) == (name in OPENED)


@posix
def test_only_an_indexed_file_is_opened_and_a_failure_is_told(index, launched, tmp_path, monkeypatch):
    with pytest.raises(NotFound):
        answer(index, "open_document", path=str(write(tmp_path, {"other.txt": "x"}) / "other.txt"))
    monkeypatch.setenv("OPENER_STATUS", "3")
    with pytest.raises(FtsError, match="no program"):
        answer(index, "open_document", path="plain.xlsx")


@posix
def test_another_file_at_the_same_path_is_not_opened(launched, tmp_path, monkeypatch):
    with index_of(tmp_path / "site", {"sub/a.txt": "Miete", "b.txt": "Strom"}) as index:
        [docs] = index.folders()
        (docs / "sub").rename(tmp_path / "away")
        (docs / "sub").symlink_to(write(tmp_path / "outside", {"a.txt": "Urlaub"}))
        with pytest.raises(FtsError, match="through a link"):
            answer(index, "open_document", path="a.txt")
        write(docs, {"b.txt": "A stranger's notes"})
        monkeypatch.setattr(drives, "volume", lambda *_: "second")
        with pytest.raises(FtsError, match="Another drive"):
            answer(index, "open_document", path="b.txt")


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has `startfile`")
def test_windows_gets_the_name_as_it_is(index, monkeypatch):
    monkeypatch.setattr(os, "startfile", (started := []).append)
    assert [answer(index, "open_document", path=AWKWARD).data.path] == started


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has `startfile`")
def test_windows_opens_a_long_path_or_says_that_it_cannot(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "startfile", (started := []).append)
    room = 259 - len(str(tmp_path / "docs")) - len(r"\.txt")
    fitting, too_long = "a" * room + ".txt", "b" * room + "b.txt"
    write(Path(rf"\\?\{tmp_path}\docs"), {fitting: "Miete", too_long: "Strom"})
    with index_of(tmp_path, {}) as index:
        answer(index, "open_document", path=fitting)
        with pytest.raises(InvalidRequest, match="259 characters"):
            answer(index, "open_document", path=too_long)
    assert started == [str(tmp_path / "docs" / fitting)]


@pytest.mark.parametrize(
    ("disk", "plain"),
    [(rf"\\?\C:\{'a' * 256}", rf"C:\{'a' * 256}"), (r"\\?\UNC\nas\Akten\a.exe", r"\\nas\Akten\a.exe")],
    ids=["drive", "share"],
)
def test_explorer_gets_no_verbatim_path(disk, plain):
    assert command("win32", disk, in_folder=True).endswith(f' /select,"{plain}"')


@pytest.mark.parametrize(
    ("name", "fault"),
    [("a" * 257, "259"), ("🗂" * 129, "259"), (r"Akten.\a.pdf", "a dot"), ("a.pdf ", "a space")],
    ids=["long", "wide", "dot", "space"],
)
def test_a_path_that_explorer_cannot_take_is_refused(name, fault):
    with pytest.raises(InvalidRequest, match=fault):
        command("win32", rf"\\?\C:\{name}", in_folder=True)


def test_explorer_gets_a_name_with_a_comma_in_quotes():
    assert command("win32", r"C:\a, b.exe", in_folder=True).endswith(r' /select,"C:\a, b.exe"')
