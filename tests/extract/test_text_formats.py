import json

import pytest

from tests.extract.samples import outline, read, text

LETTER = "Sehr geehrte Damen und Herren,\n\ndie Größe der Häuser für Müller & Söhne ist geprüft.\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman", "cp850"],
)
def test_text_reads_the_same_however_it_was_saved(docs, encoding, ending):
    assert text(read(docs, "brief.TXT", LETTER.replace("\n", ending).encode(encoding))) == LETTER


def test_an_umlaut_far_into_a_file_decides_its_encoding(docs):
    content = "plain words\n" * 30_000 + LETTER
    assert text(read(docs, "long.txt", content.encode("cp1252"))) == content


def test_a_log_loses_its_colour_codes(docs):
    assert text(read(docs, "run.log", "\x1b[31mERROR\x1b[0m disk full\n")) == "ERROR disk full\n"


def test_markdown_is_verbatim_under_its_headings(docs):
    content = (
        "Intro\n\n# The [`flat`](a.md) #\n\n```sh\n# no heading\n```\n\n"
        "Garage\n------\n\n### Door {#door}\n#hashtag\n\n# C#\n"
    )
    document = read(docs, "a.md", content)
    assert text(document) == content
    assert document.title == ""  # it is one part of two
    assert outline(document) == [
        ((), 1),
        (("The flat",), 3),
        (("The flat", "Garage"), 9),
        (("The flat", "Garage", "Door"), 12),
        (("C#",), 15),
    ]


@pytest.mark.parametrize(
    "front",
    [
        '---\n# a comment\ntitle: "Rent: 2024"\nauthor: Example Energy\n'
        "date: 2024-03-01\ntags:\n  - flat\n  - tax\n---",
        "---\ntitle: >\n  Rent:\n  2024\nauthor: [Example Energy]\n"
        "date: 01.03.2024\nkeywords: flat, tax\n---",
        '+++\ntitle = "Rent: 2024"\nauthor = "Example Energy"\n'
        'date = 2024-03-01\ntags = ["flat", "tax"]\n+++',
    ],
)
def test_front_matter_describes_the_document(docs, front):
    document = read(docs, "a.md", f"{front}\n# Body\n")
    assert (document.title, document.author, document.keywords or ", ".join(document.tags)) == (
        "Rent: 2024",
        "Example Energy",
        "flat, tax",
    )
    assert f"{document.created:%Y-%m-%d}" == "2024-03-01"
    assert outline(document) == [((), 1), (("Body",), front.count("\n") + 2)]


@pytest.mark.parametrize("name", ["a.rst", "a.rst.txt"])
def test_restructuredtext_levels_follow_the_order_of_their_styles(docs, name):
    content = (
        "=======\n Guide\n=======\n\n:Author: Example Energy\n\n.. _use:\n\n:mod:`os` use\n=============\n"
        "Deep\n~~~~\n\n=== ===\na   b\n=== ===\n\n-----\n\n    indented\n    --------\n\nEnd\n==="
    )
    document = read(docs, name, content)
    assert text(document) == content
    assert (document.title, document.author) == ("Guide", "Example Energy")
    assert outline(document) == [
        (("Guide",), 1),
        (("Guide", "os use"), 9),
        (("Guide", "os use", "Deep"), 11),
        (("Guide", "End"), 23),
    ]


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_table_is_one_row_a_line_whatever_its_separator(docs, separator):
    content = "Übersicht, 2024\r\n\r\nPosten§Betrag§\r\n§§\r\n"
    content += 'Strom§"12,50"§\r\n"Gas\r\n""neu"""§"3;4"§\r\nÖl§7§\r\n'
    document = read(docs, "a.csv", content.replace("§", separator))
    rows = text(document).split("\n")
    assert rows[1:] == ["", "Posten | Betrag", "", "Strom | 12,50", 'Gas "neu" | 3;4', "", "Öl | 7", ""]
    assert document.file_type == "spreadsheet"


def test_decimal_commas_do_not_split_cells(docs):
    assert text(read(docs, "a.csv", "Strom;12,50\nGas;3,10\n")) == "Strom | 12,50\nGas | 3,10\n"


def test_excel_can_declare_the_separator(docs):
    assert text(read(docs, "a.csv", "sep=:\na:b,c\n")) == "\na | b,c\n"


def test_json_escapes_are_spelled_out_without_moving_lines(docs):
    content = json.dumps({"name": "Müller\nKöln 😀", "path": "C:\\new"}, indent=1)
    assert text(read(docs, "a.json", content)) == '{\n "name": "Müller Köln 😀",\n "path": "C:\\new"\n}'


def test_xml_references_are_spelled_out_and_entities_are_not_followed(docs):
    (docs / "other.txt").write_text("private")
    content = '<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]>\n<a b="M&#252;ller">x&#10;&amp; &e;</a>'
    assert text(read(docs, "a.xml", content)).endswith('>]>\n<a b="Müller">x & &e;</a>')


def test_a_notebook_gives_prose_code_and_output_but_no_pictures(docs):
    output = {"data": {"text/plain": ["42"], "image/png": "iVBOR"}}
    cells = [
        {"cell_type": "markdown", "source": ["# Costs\n", "Per year."]},
        {"cell_type": "code", "source": "# sum\n6 * 7", "outputs": [output]},
    ]
    document = read(docs, "a.ipynb", json.dumps({"cells": cells}))
    assert text(document) == "# Costs\nPer year.\n\n```\n# sum\n6 * 7\n```\n\n```\n42\n```"
    assert outline(document) == [(("Costs",), None)]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.py",
            'import os\n\nclass A:\n    """The\n    class of all things."""\n\n    @property\n'
            "    def b(\n        self,\n    ):\n        pass\n\nmain()\n",
            [((), 1), (("A",), 3), (("A", "b"), 7), ((), 13)],
        ),
        (
            "A.java",
            "public class A {\n  /** Doc. */\n  public static int b(int c) {\n    if (c) {\n    }\n  }\n}\n",
            [(("A",), 1), (("A", "b"), 2)],
        ),
        ("a.c", "#include <a.h>\n\nstatic int *b(void)\n{\n\tc();\n}\n", [((), 1), (("b",), 3)]),
        ("a.go", "package a\n\nfunc (s *S) B() error {\n}\n", [((), 1), (("B",), 3)]),
        ("a.ts", "export const a = async (b) => {\n}\nfunction c() {}\n", [(("a",), 1), (("c",), 3)]),
    ],
)
def test_code_is_cut_at_its_definitions(docs, name, content, expected):
    document = read(docs, name, content)
    assert (text(document), outline(document), document.file_type) == (content, expected, "code")


def test_one_column_of_amounts_is_not_split_at_its_commas(docs):
    assert text(read(docs, "a.csv", "Betrag\n1,50\n1.234,56\n")) == "Betrag\n1,50\n1.234,56\n"


def test_a_file_without_cards_is_unfolded_and_keeps_its_lines(docs):
    card = (
        "SUMMARY:Kündi\r\n gung\\, bald\\nZahnarzt\r\n"
        "FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:B=C3=\r\n=BCro\r\n"
        "PHOTO;ENCODING=b:QUJD\r\n QUJD\r\nNOTE:Data: a\r\n"
    )
    values = [line.partition(":")[2] for line in text(read(docs, "a.vcf", card)).splitlines()]
    assert values == ["Kündigung, bald Zahnarzt", "", "Büro", "", "", "", "Data: a"]
