import unicodedata
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_fts.catalog import excerpt
from mcp_fts.document.blocks import Section
from mcp_fts.errors import FtsError, InvalidRequest, NotFound
from mcp_fts.model.documents import Gap, Reason
from mcp_fts.store.database import Database
from tests.store.filling import drop, put

LONG = "".join(f"Line {n} is about C++ and 東京.\n" for n in range(1, 201))
LABELS = ["i", "ii", "1", "2", "A-1", "A-2", "x", "x", "1021", "1022"]
LOCKED = Gap(Reason.PASSWORD, "It is protected by a password.")
DECOMPOSED = unicodedata.normalize("NFD", "/docs/Verträge/Müller.txt")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    with closing(Database(tmp_path_factory.mktemp("retrieve") / "index.db")) as database:
        put(database, "/docs/long.txt", LONG, size=300)
        pages = [
            Section.verbatim(f"Text {n}.", page=n, page_label=label) for n, label in enumerate(LABELS, 1)
        ]
        put(
            database, "/docs/book.pdf", pages, pages=12, gaps=[Gap(Reason.NEEDS_OCR, "Scans.", "pages 11-12")]
        )
        attached = [Section.verbatim(f"Policy {n}.", page=n, attachment="policy.pdf") for n in (1, 2)]
        put(database, "/docs/mail.eml", [Section.verbatim("Hello."), *attached])
        put(database, "/docs/locked.pdf", gaps=[LOCKED])
        put(database, "/docs/2023/notes.txt", "old")
        put(database, "/docs/2024/notes.txt", "new")
        put(database, DECOMPOSED, "Miete")
        put(database, str(Path.home() / "mine.txt"), "mine")
        put(database, "C:\\Docs\\Tax\\form.txt", "form", folder="C:\\Docs")
        for n in range(40):
            put(database, "/docs/box.zip", f"Member {n}.", member=f"inner/{n}.txt")
        with database.read() as connection:
            yield connection


def read(db, path=None, limit=10_000, **arguments):
    return excerpt.excerpt(db, path=path, limit=limit, **arguments)


@settings(max_examples=25)
@given(st.integers(20, 8000))
def test_excerpts_of_any_size_join_to_the_document(db, limit):
    text, offset = "", 0
    while offset is not None:
        part = read(db, "long.txt", limit, offset=offset)
        assert len(part.text) <= limit
        assert part.pieces[0].line == text.count("\n") + 1
        text, offset = text + part.text, part.next_offset
    assert text == LONG


def test_a_chunk_comes_with_its_neighbours_in_the_document(db):
    ids = [piece.chunk_id for piece in read(db, "long.txt").pieces]
    around = read(db, chunk_id=ids[5], context=2)
    assert [piece.chunk_id for piece in around.pieces] == ids[3:8]
    assert (around.previous_chunk, around.next_chunk, around.next_offset) == (ids[2], ids[8], None)
    whole = read(db, chunk_id=ids[0], context=10**30)
    assert (whole.text, whole.previous_chunk, whole.next_chunk) == (LONG, None, None)


def test_the_chunk_asked_for_is_never_crowded_out_by_its_neighbours(db):
    ids = [piece.chunk_id for piece in read(db, "long.txt").pieces]
    around = read(db, chunk_id=ids[15], context=12, limit=1000)
    assert [piece.chunk_id for piece in around.pieces] == ids[14:17]
    assert (around.next_chunk, around.next_offset) == (ids[17], None)
    assert "context" in around.notes[0]


def places(found):
    return [(piece.attachment, piece.page, piece.page_label, piece.text.strip()) for piece in found.pieces]


def test_pages_and_attachments_are_kept_for_citing(db):
    assert places(read(db, "book.pdf", pages="2-3")) == [
        (None, 2, "ii", "Text 2."),
        (None, 3, "1", "Text 3."),
    ]
    assert places(read(db, "mail.eml"))[:2] == [
        (None, None, None, "Hello."),
        ("policy.pdf", 1, None, "Policy 1."),
    ]


def test_the_line_that_names_a_page_counts_against_the_limit(db):
    found = read(db, "book.pdf", 100)
    assert found.total <= 100  # the text alone would fit
    assert len(found.pieces) == 4


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ("3", [3]),
        ("2 – 4", [2, 3, 4]),
        ("1, 9-", [1, 9, 10]),
        ("-2", [1, 2]),
        ("9-500", [9, 10]),
        ("II", [2]),
        ("i-ii", [1, 2]),
        ("A-1", [5]),
        ("A-1-A-2", [5, 6]),
        ("1021-1022", [9, 10]),
        ("12", []),
    ],
)
def test_pages_by_position_or_printed_label(db, pages, expected):
    assert [piece.page for piece in read(db, "book.pdf", pages=pages).pieces] == expected


@pytest.mark.parametrize(
    ("pages", "message"),
    [("x", "by position: 7, 8"), ("13", "1 to 12"), ("0", "1 to 12"), ("5-2", "1 to 12")],
)
def test_pages_that_are_missing_or_ambiguous_name_the_choices(db, pages, message):
    with pytest.raises(InvalidRequest, match=message):
        read(db, "book.pdf", pages=pages)


def test_notes_say_how_pages_were_understood(db):
    assert "printed as 2 is page 4" in read(db, "book.pdf", pages="2").notes[0]
    assert "no text" in read(db, "book.pdf", pages="11-12").notes[0]
    assert "no pages" in read(db, "long.txt", pages="2").notes[0]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/docs/Verträge/Müller.txt", "Miete"),
        ("müller.TXT", "Miete"),
        ("2024/notes.txt", "new"),
        ("./2023/notes.txt", "old"),
        ("2024\\notes.txt", "new"),
        (' "/docs/2023/../2024/notes.txt" ', "new"),
        ("file:///docs/Vertr%C3%A4ge/M%C3%BCller.txt", "Miete"),
        ("~/mine.txt", "mine"),
        ("c:/docs/tax/form.txt", "form"),
        ("/docs/box.zip/inner/7.txt", "Member 7."),
    ],
)
def test_paths_as_people_give_them(db, path, text):
    assert read(db, path).text.strip() == text


@pytest.mark.parametrize(
    ("path", "error", "message"),
    [
        ("notes.txt", InvalidRequest, "2 files.*\n- /docs/2023/notes.txt\n- /docs/2024/notes.txt"),
        ("/elsewhere/long.txt", NotFound, "same name:\n- /docs/long.txt"),
        ("/2024/notes.txt", NotFound, "not in the index"),
        ("ong.txt", NotFound, "not in the index"),
        ("/docs/2024/", NotFound, "is a folder"),
        ("/", NotFound, "is a folder"),
        ("2024", NotFound, "is a folder"),
        ("024", NotFound, "not in the index"),
        (__file__, NotFound, "not in the index"),
        (" ", InvalidRequest, "path"),
        (None, InvalidRequest, "`path` or `chunk_id`"),
    ],
)
def test_a_path_that_names_no_one_document_says_what_to_do(db, path, error, message):
    with pytest.raises(error, match=message):
        read(db, path)


def test_an_archive_lists_its_members_a_part_at_a_time(db):
    names, offset = [], 0
    while offset is not None:
        part = read(db, "box.zip", 1000, offset=offset)
        assert (part.document, part.total) == (None, 40)
        assert len(part.members) < 20
        names, offset = names + [member.member for member in part.members], part.next_offset
    assert names == [f"inner/{n}.txt" for n in range(40)]


def test_a_member_is_read_by_its_name(db):
    assert (
        excerpt.find_document(db, "box.zip", "inner/3.txt") == read(db, "box.zip", member="3.txt").document.id
    )
    with pytest.raises(InvalidRequest, match="40 documents"):
        excerpt.find_document(db, "box.zip")
    with pytest.raises(NotFound, match=r"It has:\n- inner/0\.txt"):
        read(db, "box.zip", member="other.txt")


def test_an_unread_document_says_why(db):
    locked = read(db, "locked.pdf", pages="1")
    assert (locked.text, locked.gaps, locked.document.unread) == ("", (LOCKED,), "password")
    assert read(db, "book.pdf").document.unread == "pages 11-12: needs OCR"


def test_a_stale_chunk_id_is_an_error_and_never_other_text(home):
    with closing(Database(home / "index.db")) as database:
        drop(database, old := put(database, "/docs/a.txt", "old"))
        put(database, "/docs/a.txt", "new")
        with database.read() as connection:
            assert excerpt.document_info(connection, [old]) == {}
            with pytest.raises(NotFound, match="search again"):
                read(connection, chunk_id=old << 16)


odd_text = st.text(st.characters() | st.sampled_from("/\\~.-,0\0\ud800"), max_size=12)


@given(
    path=st.sampled_from(["book.pdf", "box.zip"]) | odd_text,
    member=st.none() | odd_text,
    pages=st.none() | odd_text,
    chunk_id=st.none() | st.integers(),
    offset=st.just(0) | st.integers(),
)
def test_any_request_gets_an_excerpt_or_a_message(db, path, member, pages, chunk_id, offset):
    try:
        answer = read(db, path, member=member, pages=pages, chunk_id=chunk_id, offset=offset).path
    except FtsError as error:
        answer = str(error)
    assert answer
