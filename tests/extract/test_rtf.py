import pytest

from tests.extract.containers import document, text

FORM = r"{\field{\*\fldinst FORM{\*\formfield{%s}}}{\fldrslt}}"


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (r"Gr\'fc\'dfe", "Grüße"),
        (r"\ansicpg1250 \'bf\'f3\'b3w", "żółw"),
        (r"{\fonttbl{\f1\fcharset204 Arial;}{\f2\fcharset128 Gothic;}}\f1\'e4\'e0 \f2\'93\'8c", "да 東"),
        (r"\u8364?5 {\uc2\u26481\'93\'8c} \u252\'fcber", "€5 東 über"),
        (r"\u-10179?\u-8704?", "😀"),
        (r"Neben\-kosten\~\{a\}\\", "Nebenkosten {a}\\"),
        ("Was\r\nser{\\b hahn}", "Wasserhahn"),
        (r"a{\*\unknown b{c}}{\pict\bin3 }}} ff}d", "ad"),
        (r"{\field{\*\fldinst HYPERLINK x}{\fldrslt Verweis}}", "Verweis"),
        (r'{\field{\*\fldinst{HYPERLINK "http://a.example"}}{\fldrslt{Ort}}}', "Ort <http://a.example>"),
        (r"{\field{\*\fldinst EQ \\o(\\s\\up 9(oben),unten)}{\fldrslt}}", "unten\n\noben"),
        (r"$740{\super 1} 5 m{\up6 2}{\super\chftn{\footnote 12}}", "$740¹ 5 m²\n\n12"),
        (r"links\column rechts\pmartabqr aussen", "links\nrechts\taussen"),
        (r"\ansicpg1251{\fonttbl{\f1\fcharset0 Arial;}}\'e4\'e0 \f1 f\'fcr", "да für"),
        (r"{\b0\*\cs7 mitten}", "mitten"),
        (r"{\deleted alt}neu", "neu"),
        (r"\strike 450\strike0 390 {\striked1 alt}", "~~450~~ 390 ~~alt~~"),
        (FORM % r"\fftype1\ffres25\ffdefres1" + " ja " + FORM % r"\fftype1\ffres0\ffdefres1", "☒ ja ☐"),
        (FORM % r"\fftype2\ffres1{\*\ffname N}{\*\ffl bar}{\*\ffl Karte}", "Karte"),
        (r"{\fonttbl{\f1\fcharset2 Wingdings;}}{\f1\'fd} ja {\f1\u-3928?}", "☒ ja ☐"),
        (r'{\field{\*\fldinst SYMBOL 254 \\f "Wingdings"}{\fldrslt}}', "☑"),
        (r"a{\footnote{\upr{?}{\*\ud{\u26481?}}}b}", "a\n\n東b"),
        (r"\trowd\cellx9\cellx99 a\cell b\par c\cell\row", "a | b c"),
        (r"{\upr{?}{\*\ud{\u26481?}}}", "東"),
        (r"\intbl a\par b\cell c\cell\row\pard d", "a b | c\n\nd"),
        (r"Text{\footnote die abbricht {", "Text\n\ndie abbricht"),
        (r"{\*\htmltag <p>}\htmlrtf {\htmlrtf0 aus Outlook\htmlrtf }\htmlrtf0", "aus Outlook"),
    ],
)
def test_rich_text_reads_as_it_is_shown(body, shown):
    assert text(document("a.rtf", (r"{\rtf1\ansi " + body + "}").encode())).strip() == shown


def test_a_title_is_taken_in_its_unicode_form():
    read = document("a.rtf", rb"{\rtf1{\info{\upr{\title ?}{\*\ud{\title \u26481?}}}}Text}")
    assert (read.title, text(read).strip()) == ("東", "Text")


@pytest.mark.parametrize(("style", "title"), [("Title", "Mietvertrag"), ("Subtitle", "Vorlage")])
def test_the_title_style_beats_the_stated_title(style, title):
    head = r"{\rtf1{\stylesheet{\s0 Normal;}{\s15\b " + style + r";}}{\info{\title Vorlage}}"
    assert document("a.rtf", (head + r"\pard\s15 Mietvertrag\par\pard Text}").encode()).title == title
