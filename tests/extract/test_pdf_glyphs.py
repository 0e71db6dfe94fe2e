"""What a PDF's text layer gets wrong: raised digits, spaced letters, hyphens and character maps."""

import codecs

import pytest

from mcp_fts.model.documents import Reason
from tests.extract.samples import lines, pdf, read, text

LETTER = "Sehr geehrte Damen und Herren,", "Ihre Hausratversicherung wird im kommenden Jahr teurer."


def line(content, matrix="1 0 0 1"):
    return f"BT /F 12 Tf {matrix} 200 400 Tm {content} ET"


def shifted(words, rise=4):
    return f"/F 8 Tf {rise} Ts ({words}) Tj /F 12 Tf 0 Ts"


def mapped(content, mapping):
    """The PDF, with a font that claims other characters for its glyphs."""
    pairs = " ".join(f"<{code:02x}> <{ord(mapping(chr(code))):04x}>" for code in range(33, 127))
    cmap = f"begincmap 94 beginbfchar {pairs} endbfchar endcmap"
    data = pdf(content, objects=[f"<< /Length {len(cmap)} >>\nstream\n{cmap}\nendstream"])
    return data.replace(b"/Type /Font /Subtype", b"/ToUnicode 4 0 R /Subtype")


@pytest.mark.parametrize("matrix", ["1 0 0 1", "0 1 -1 0"])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"(It is $740) Tj {shifted('1')} ( in all) Tj", "It is $740¹ in all"),
        (f"(Wegerecht) Tj {shifted('12,13')}", "Wegerecht¹²,¹³"),
        (f"(10) Tj {shifted('-6')} ( m) Tj {shifted('2')}", "10⁻⁶ m²"),
        (f"{shifted('2')} (Der Verein) Tj", "² Der Verein"),
        (f"(CO) Tj {shifted('2', -2)} ( und 7401) Tj {shifted('5', 0)}", "CO2 und 74015"),
        ("/F 48 Tf (19) Tj /F 24 Tf 17 Ts (99) Tj", "19⁹⁹"),
    ],
)
def test_raised_digits_become_superscripts(docs, content, expected, matrix):
    assert text(read(docs, "a.pdf", pdf(line(content, matrix)))).split() == expected.split()


def spaced(*words):
    return line("[" + " -700 ".join(" -300 ".join(f"({it})" for it in word) for word in words) + "] TJ")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (spaced("URKUNDE"), "URKUNDE"),
        (spaced("ZEUGNIS", "DER", "REIFE"), "ZEUGNIS DER REIFE"),
        (spaced("abcde"), "a b c d e"),
    ],
)
def test_spaced_letters_are_closed_up(docs, content, expected):
    assert text(read(docs, "a.pdf", pdf(content))) == expected


def test_a_not_sign_is_a_hyphen_only_at_the_end_of_a_word_and_line(docs):
    assert (
        text(read(docs, "a.pdf", pdf(lines("Nachbar¬", "schaft: a und ¬", "b"))))
        == "Nachbarschaft: a und ¬\nb"
    )


@pytest.mark.parametrize(
    "mapping",
    [
        lambda it: codecs.encode(it, "rot13"),
        lambda it: chr(max(ord(it) - 29, 33)),
        lambda it: chr(ord(it) + 127),
    ],
)
def test_a_wrong_character_map_needs_ocr(docs, mapping):
    document = read(docs, "a.pdf", mapped(lines(*LETTER * 3), mapping))
    assert (text(document), [gap.reason for gap in document.gaps]) == ("", [Reason.NEEDS_OCR])


def test_text_without_known_words_is_no_gibberish(docs):
    content = lines("XKCD QWZ-77 (0x3F), zxcvnm", "Wszczecie postepowania", 'if (!rc) strncmp("%s", 1.5);')
    assert read(docs, "a.pdf", mapped(content, str)).gaps == []
