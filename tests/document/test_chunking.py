from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from mcp_fts.document import recognise
from mcp_fts.document.blocks import Section
from mcp_fts.document.chunking import MOST_CHUNKS
from mcp_fts.text.normalise import normalise, visible
from tests.document.written import chunked

SENTENCE = "Das Wetter blieb den ganzen Tag über ruhig. "
TEXTS = st.lists(
    st.sampled_from(
        ["Wort", "Vertragslaufzeit ", " ", ". ", "\n", "\n\n", "\n```\n", "C++ ", "契約", SENTENCE * 3]
    ),
    max_size=120,
).map(lambda pieces: "Anfang " + "".join(pieces) + "\n")


def section(text, heading=(), page=None, **place):
    return Section(recognise.blocks(text, "".join(heading[-1:])), heading, page, **place)


def own(chunks):
    return [piece.text[: piece.length] for piece in chunks]


@given(st.lists(TEXTS, max_size=4), st.integers(200, 600))
def test_chunks_join_back_into_the_document_and_know_their_place(texts, size):
    chunks = chunked([section(text, page=page, line=1) for page, text in enumerate(texts)], size)
    whole = "".join(map(normalise, texts))
    assert "".join(own(chunks)) == whole
    for piece in chunks:
        assert 0 < piece.length <= size
        assert whole.startswith(piece.text, piece.start)
        page_start = next(other.start for other in chunks if other.page == piece.page)
        assert piece.line == 1 + whole.count("\n", page_start, piece.start)
        for end in piece.start + piece.length, piece.start + len(piece.text):
            assert not (whole[end - 1].isalpha() and whole[end : end + 1].isalpha())


def test_a_phrase_across_any_cut_is_whole_in_one_chunk():
    words = [f"w{number}" for number in range(2000)]
    chunks = chunked([section(" ".join(words))], 300)
    assert all(any(" ".join(words[n : n + 20]) in piece.text for piece in chunks) for n in range(len(words)))


def test_overlap_crosses_pages_but_not_headings_or_attachments():
    sections = [
        section("eins", ("A",), 1),
        section("zwei", ("B",), 1),
        section("drei", ("C",), 2),
        section("vier", ("C",), 3, attachment="a.pdf"),
    ]
    assert [piece.text.split() for piece in chunked(sections, 200)] == [
        ["eins"],
        ["zwei", "drei"],
        ["drei"],
        ["vier"],
    ]


def test_a_heading_with_no_text_joins_the_section_below_it_but_not_its_neighbour():
    sections = [
        section("# Haus\n\n", ("Haus",), line=1),
        section("## Dach\nZiegel\n", ("Haus", "Dach"), line=3),
        section("## Hof\n", ("Haus", "Hof"), line=5),
        section("## Tor\nEisen\n", ("Haus", "Tor"), line=6),
    ]
    found = [(piece.heading, piece.line) for piece in chunked(sections, 200)]
    assert found == [("Haus > Dach", 1), ("Haus > Hof", 5), ("Haus > Tor", 6)]


def test_the_best_boundary_wins():
    paragraph = SENTENCE + "\n" + SENTENCE * 2 + "\n\n"
    assert own(chunked([section(paragraph * 3)], 200)) == [paragraph] * 3
    assert all(text.rstrip().endswith(".") for text in own(chunked([section(SENTENCE * 30)], 200)))


def test_pieces_are_even():
    lengths = [piece.length for piece in chunked([section(SENTENCE * 47)], 2000)]
    assert (len(lengths), min(lengths) > 900) == (2, True)


def test_a_code_block_that_fits_stays_whole():
    code = "```\n" + "a = 1\n\nb = 2\n" * 14 + "```"
    for before in range(1, 8):
        assert any(
            code in text for text in own(chunked([section(f"{SENTENCE * before}\n{code}\n{SENTENCE}")], 200))
        )


def test_only_a_word_longer_than_a_chunk_is_cut():
    assert own(chunked([section("kurz " + "x" * 250 + "\n")], 200)) == [
        "kurz ",
        "x" * 200,
        "x" * 50 + "\n",
    ]


def test_text_without_spaces_is_cut_at_its_sentences():
    pieces = own(chunked([section("これは契約書です。" * 100)], 200))
    assert all(visible(text).rstrip().endswith("。") for text in pieces)


def test_text_and_headings_are_normalised_and_blank_sections_dropped():
    (piece,) = chunked([section(" \n", page=1), section("Mu\u0308ller\r\nﬁx", ("Bu\u0308ro",), 2)], 200)
    assert (piece.text, piece.heading) == ("Müller\nfix\n\n", "Büro")


def test_chunks_grow_rather_than_outnumber_their_ids():
    sections = [section(f"{number}\n", page=number) for number in range(MOST_CHUNKS + 1)]
    chunks = chunked(sections, 200)
    assert len(chunks) <= MOST_CHUNKS
    assert "".join(own(chunks)) == "".join(section.text for section in sections)
    assert all(first.start + first.length == second.start for first, second in pairwise(chunks))
