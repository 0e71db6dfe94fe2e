import pytest

from tests.extract.samples import pdf, read, text

PROSE = ["Die Parteien halten ihre Abreden in dieser Urkunde fest und", "sind sich über alle Punkte einig."]


def page(*lines):
    """A page's content. A line is body text, or its words, size and font with a gap above."""
    content, y = "", 800
    for line in lines:
        words, size, font = (line, 11, "F") if isinstance(line, str) else line
        y -= size * (1.2 if isinstance(line, str) else 2.2)
        content += f"BT /{font} {size} Tf 50 {y:.1f} Td ({words}) Tj ET "
    return content


def bold(words, size=11):
    return words, size, "B"


def paths(document):
    return list(dict.fromkeys(section.heading for section in document.sections if section.heading))


def test_type_and_numbers_give_the_title_and_heading_paths(docs):
    first = page(bold("Wasser im Altbau", 20), bold("1 Anlass", 14), *PROSE, bold("2 Verfahren", 14))
    second = page(bold("2.1 Proben"), *PROSE, bold("2.1.1 Keller"), *PROSE, bold("3 Befund", 14), *PROSE)
    document = read(docs, "a.pdf", pdf(first, second, page(bold("Quellen", 14), *PROSE)))
    assert document.title == "Wasser im Altbau"
    assert [(s.heading, s.page, s.text.split("\n")[0]) for s in document.sections] == [
        ((), 1, "Wasser im Altbau"),
        (("1 Anlass",), 1, "1 Anlass"),
        (("2 Verfahren",), 1, "2 Verfahren"),
        (("2 Verfahren", "2.1 Proben"), 2, "2.1 Proben"),
        (("2 Verfahren", "2.1 Proben", "2.1.1 Keller"), 2, "2.1.1 Keller"),
        (("3 Befund",), 2, "3 Befund"),
        (("Quellen",), 3, "Quellen"),
    ]


@pytest.mark.parametrize("font", "FB")
@pytest.mark.parametrize("second", ["§ 3 Tierhaltung", "Artikel 4", "§ 4 Kündigung", "§ 5 KAUTION"])
def test_a_clause_is_a_heading_in_any_type_but_a_citation_is_none(docs, font, second):
    cited = ["§ 535 BGB gilt", *PROSE, "§ 2 Abs. 1 entfällt", *PROSE]
    content = page(("§ 2 Miete", 11, font), *PROSE, *cited, (second, 11, font), *PROSE)
    assert paths(read(docs, "a.pdf", pdf(content))) == [("§ 2 Miete",), (second,)]


def test_a_heading_may_take_two_lines_and_leaves_the_text_as_it_is(docs):
    lines = ["Artikel 1", "Zweck", *PROSE, "Artikel 2", "F¨ur G¨aste", *PROSE]
    document = read(docs, "a.pdf", pdf(page(*(line if line in PROSE else bold(line) for line in lines))))
    assert paths(document) == [("Artikel 1 Zweck",), ("Artikel 2 Für Gäste",)]
    assert text(document) == text(read(docs, "a.pdf", pdf(page(*lines))))


@pytest.mark.parametrize(
    "line",
    [
        bold("3 Befund . . . . . . . . 7"),
        bold("Summe 1.200,00 EUR"),
        bold("1. März 2024"),
        bold("12345 Musterstadt"),
        bold("Seite 2 von 3"),
        bold("Tabelle 1: Werte"),
        bold("Das ist sehr wichtig."),
        bold("Menge) Tj 200 0 Td (Preis) Tj 200 0 Td (Summe"),
        ("1. Schlüssel abgeben", 11, "F"),
        ("1 Siehe dazu den Anhang", 8, "F"),
    ],
)
def test_what_only_looks_like_a_heading_is_none(docs, line):
    content = page(bold("Anlass"), *PROSE, line, *PROSE, bold("Befund"), *PROSE, line, *PROSE)
    assert paths(read(docs, "a.pdf", pdf(page(*PROSE), content))) == [("Anlass",), ("Befund",)]


def test_a_running_head_is_neither_title_nor_heading(docs):
    pages = [page(bold("Example Energy", 14), *PROSE, bold(name), *PROSE) for name in ("Anlass", "Befund")]
    document = read(docs, "a.pdf", pdf(*pages))
    assert (document.title, paths(document)) == ("", [("Anlass",), ("Befund",)])


@pytest.mark.parametrize("sender", ["Example Energy GmbH", "Stadtwerke Musterstadt", "Kita Sonnenschein"])
@pytest.mark.parametrize(("subject", "title"), [("Rechnung 4711", "Rechnung 4711"), ("Ihre Frage", "")])
def test_a_letterhead_is_neither_title_nor_heading(docs, sender, subject, title):
    head = [bold(sender, 22), "Musterweg 1", "12345 Musterstadt", bold(subject, 14)]
    document = read(docs, "a.pdf", pdf(page(*head, "Sehr geehrte Damen und Herren,", *PROSE * 3)))
    assert (document.title, paths(document)) == (title, [])


def test_the_first_of_several_headings_is_no_title(docs):
    document = read(docs, "a.pdf", pdf(*(page(bold(name, 16), *PROSE) for name in ("Anlass", "Befund"))))
    assert (document.title, paths(document)) == ("", [("Anlass",), ("Befund",)])


@pytest.mark.parametrize(("info", "title"), [("", "Wasser im Altbau"), ("/Title (Gutachten)", "Gutachten")])
def test_bookmarks_and_a_stated_title_come_first(docs, info, title):
    marks = ["<< /First 5 0 R >>", "<< /Title (Anlass) /Dest [{0} /Fit] >>"]
    content = page(bold("Wasser im Altbau", 20), bold("1 Anlass", 14), *PROSE, bold("2 Befund", 14), *PROSE)
    document = read(docs, "a.pdf", pdf(content, catalog="/Outlines 4 0 R", objects=marks, info=info))
    assert (document.title, paths(document)) == (title, [("Anlass",)])


def test_invisible_text_of_a_scan_gives_no_headings(docs):
    content = page(bold("1 Anlass", 14), *PROSE, bold("2 Befund", 14), *PROSE)
    assert paths(read(docs, "a.pdf", pdf(content))) == [("1 Anlass",), ("2 Befund",)]
    assert paths(read(docs, "a.pdf", pdf("3 Tr " + content))) == []
