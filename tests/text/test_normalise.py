import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_fts.text.normalise import clean, normalise, spelled, visible
from mcp_fts.text.respell import respellings
from mcp_fts.text.tokens import identifiers, tokens


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Neben\xadkosten", ["nebenkosten"]),
        ("Mu\u0308ller", ["müller"]),
        ("P\ufb02anze", ["pflanze"]),
        ("ＡＢＣ１", ["abc1"]),
        ("東京の契約", ["東", "京", "の", "契", "約"]),
        ("iPhone用", ["iphone", "用"]),
        ("Vertrag² über 80 m²", ["vertrag", "²", "über", "80", "m²"]),
        ("Danke🥳", ["danke", "🥳"]),
        ("\uf0b7Punkt", ["\uf0b7", "punkt"]),
        ("الضم\u0640\u0640ان", ["الضمان"]),
        ("Marke™", ["marke"]),
        ("a\ud800b\x00c", ["a", "b", "c"]),
        ("C, C++ and C#", ["c", "c++", "and", "c#"]),
        ("page.html#top a++b", ["page", "html", "top", "a", "b"]),
    ],
)
def test_the_tokenizer_finds_the_words_that_a_reader_sees(text, words):
    assert [spelled(word) for word in tokens(normalise(text))] == words


@given(st.text(st.characters() | st.sampled_from("C+# 契\u200b\ufe00\r\n")))
def test_marks_are_invisible_and_any_text_can_be_stored(text):
    stored = normalise(text)
    assert visible(stored) == clean(text)
    assert stored.encode().decode() == stored


def test_every_kind_of_line_end_is_one_line_break():
    assert clean("a\r\nb\rc\nd\x0ce\u2028f") == "a\nb\nc\nd e f"


def test_camel_case_is_remembered():
    text = "call getUserName or XMLHttpRequest, not PDFs or Haus"
    assert identifiers([text], tokens(text)) == {
        "getusername": "get user name",
        "xmlhttprequest": "xml http request",
    }


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("1.234,56", "1234 56"),
        ("1,234.56", "1234 56"),
        ("1234,56", "1 234 56"),
        ("1 234 567", "1234567"),
        ("Uhlandstraße", "uhlandstr"),
        ("Kolleg*innen", "kollegen"),
        ("E-Mail", "email"),
        ("get_user_name", "getusername"),
        ("getUserName", "get user name"),
    ],
)
def test_respellings(text, other):
    assert other in [" ".join(tokens(spelling)) for spelling in respellings(text)]


@pytest.mark.parametrize("text", ["12,50", "3.11", "12:30", "Haus", "0815"])
def test_a_decimal_sign_is_never_dropped(text):
    assert respellings(text) == []
