"""Numbers, raised marks, links and ruby text, in each office format."""

import re

import pytest

from mcp_fts.extract.readers.office.ole.compound import packed
from mcp_fts.model.documents import Reason
from tests.extract.containers import document, holding, placed, saved, text, unzipped, workbook, zipped
from tests.extract.office.build import LINK, SPACES, docx, replaced, run, streams, xlsb

RAISED = '<w:vertAlign w:val="superscript"/>'
FIELD = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'
FORM = '<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{}</w:ffData></w:fldChar></w:r>' + FIELD.format("end")
CONTROL = (
    '<w:sdt><w:sdtPr><w:checkbox><w:checked w:val="{}"/></w:checkbox></w:sdtPr>'
    "<w:sdtContent>{}</w:sdtContent></w:sdt>"
)


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (run("$740") + run("1", RAISED), "$740¹"),
        (run("$740") + run("12", '<w:position w:val="6"/>'), "$740¹²"),
        (run("$7", '<w:position w:val="6"/>') + run("40", '<w:position w:val="6"/>'), "$740"),
        (run("links") + "<w:r><w:ptab/></w:r>" + run("rechts"), "links\trechts"),
        (f'<w:hyperlink r:id="web">{run("Portal")}</w:hyperlink>', "Portal <https://example.org/a>"),
        (f'<w:hyperlink r:id="web">{run("example.org/a")}</w:hyperlink>', "example.org/a"),
        (
            FIELD.format("begin")
            + '<w:r><w:instrText>HYPERLINK "mailto:a@example.org"</w:instrText></w:r>'
            + FIELD.format("separate")
            + run("Anna")
            + FIELD.format("end"),
            "Anna <mailto:a@example.org>",
        ),
        (FIELD.format("begin") + run("offen"), "offen"),
        ('<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>' + run("5") + run("x", "<w:vanish/>"), "−5"),
        (run("1") + run("s", RAISED) + run("t", RAISED), "1st"),
        (
            f"<w:r><w:ruby><w:rt>{run('とう')}</w:rt><w:rubyBase>{run('東')}</w:rubyBase></w:ruby></w:r>"
            + run("京"),
            "東京\n\nとう",
        ),
        (
            run("450", "<w:dstrike/><w:strike w:val='0'/>") + run("390", "<w:strike w:val='0'/>"),
            "~~450~~ 390",
        ),
        (FORM.format('<w:checkBox><w:default w:val="1"/></w:checkBox>'), "☒"),
        (FORM.format('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'), "☐"),
        (CONTROL.format(1, run("þ")) + run(" ja ") + CONTROL.format(0, run("o")), "☒ ja ☐"),
        (
            run("ý", '<w:rFonts w:ascii="Wingdings"/>') + run("\uf0a3", '<w:rFonts w:ascii="Wingdings 2"/>'),
            "☒☐",
        ),
        (f"<w:del>{run('alt')}</w:del><w:ins>{run('neu')}</w:ins>", "neu"),
    ],
)
def test_a_docx_paragraph_reads_as_it_is_shown(content, shown):
    assert text(document("a.docx", docx(f"<w:p>{content}</w:p>"))).strip() == shown


def test_a_runs_style_may_strike_it_and_the_run_may_undo_that():
    styles = '<w:style w:styleId="S"><w:rPr><w:strike/></w:rPr></w:style>'
    styled = '<w:rStyle w:val="S"/>'
    body = run("alt", styled) + run("neu", styled + '<w:strike w:val="false"/>')
    assert text(document("a.docx", docx(f"<w:p>{body}</w:p>", styles=styles))).strip() == "~~alt~~ neu"


def test_a_comment_that_nothing_refers_to_keeps_its_role():
    comment = f'<w:comment w:id="1" w:author="Kasse"><w:p>{run("zu hoch")}</w:p></w:comment>'
    parts = {"word/comments.xml": f"<w:comments {SPACES}>{comment}</w:comments>"}
    read = document("a.docx", docx("<w:p/>", links=[("comments", "comments.xml")], parts=parts))
    assert placed(read) == [("comment", "by Kasse", "zu hoch")]


def test_word_counts_lists_and_headings():
    def level(depth, style, pattern):
        return (
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
            f'<w:lvlText w:val="{pattern}"/></w:lvl>'
        )

    def item(words, depth, number=1):
        listed = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'
        return f"<w:p><w:pPr>{listed}</w:pPr>{run(words)}</w:p>"

    levels = level(0, "decimal", "§ %1") + level(1, "decimal", "%1.%2") + level(2, "lowerLetter", "%3)")
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
    )
    styles = (
        '<w:style w:styleId="H"><w:name w:val="heading 1"/>'
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    )
    heading = f'<w:p><w:pPr><w:pStyle w:val="H"/></w:pPr>{run("Tiere")}</w:p>'
    body = heading + item("A", 1) + heading + item("B", 1) + item("C", 2) + item("D", 1) + item("E", 0, 2)
    read = document("a.docx", docx(body, numbering=numbering, styles=styles))
    assert text(read) == "§ 1 Tiere\n\n1.1 A\n\n§ 2 Tiere\n\n2.1 B\na) C\n2.2 D\n§ 7 E\n\n"
    assert holding(read, "2.2 D").heading == ("§ 2 Tiere",)


def test_an_old_word_file_has_its_numbers_and_marks():
    parts = streams("lease.doc")
    mark = re.search(
        rb"(?<=[a-z.]\0)\x02\0", parts["WordDocument"]
    ).start()  # the footnote's, which is raised
    parts["WordDocument"] = parts["WordDocument"][:mark] + b"7" + parts["WordDocument"][mark + 1 :]
    # Each level of bullets becomes one of figures, whose pattern is the outermost number.
    level = re.compile(rb"(?s)(?<=\x01\0\0\0)\x17(.{23,80}?\x01\0)(?:\x22\x20|.\xf0|.\x25)")
    parts["1Table"] = level.sub(lambda found: b"\0" + found[1] + b"\0\0", parts["1Table"])
    found = text(document("a.doc", packed(parts)))
    assert "⁷" in found
    assert "1 Listenwort" in found


def test_an_opendocument_has_its_numbers_marks_and_links():
    content = """<d xmlns="urn:x" xmlns:t="urn:t"><automatic-styles>
        <style name="T"><text-properties text-position="super 58%"/></style>
        <outline-style><l level="1" num-format="1" num-prefix="§ "/></outline-style>
        <list-style name="L"><l level="1" num-format="1" num-suffix="." start-value="2"/>
        <l level="2" num-format="a" display-levels="2"/></list-style></automatic-styles><body><text>
        <h outline-level="1">Tiere</h><list style-name="L"><list-item><p>$740<span style-name="T">1</span></p>
        <list><list-item><p><a href="https://example.org/">Portal</a></p></list-item></list></list-item></list>
        <p><ruby><ruby-base>東</ruby-base><ruby-text>とう</ruby-text></ruby>京</p></text></body></d>"""
    read = document("a.odt", zipped(unzipped(saved("lease.odt")) | {"content.xml": content}))
    assert (
        read.sections[0].text
        == "§ 1 Tiere\n\n2. $740¹\n2.a Portal <https://example.org/>\n\n東京\n\nとう\n\n"
    )


def test_a_slide_has_its_numbers_marks_and_notes_page():
    shape = (
        '<p:sp><p:txBody><a:p><a:pPr><a:buAutoNum type="alphaLcParenR" startAt="2"/></a:pPr>'
        '<a:r><a:t>40 m</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>2</a:t></a:r></a:p></p:txBody></p:sp>'
        "<a:tbl><a:tr><a:tc><a:p><a:r><a:t>Zelle</a:t></a:r></a:p></a:tc></a:tr></a:tbl></p:spTree>"
    )
    notes = max(name for name in unzipped(saved("talk.pptx")) if name.startswith("ppt/notesSlides/notes"))
    read = document("a.pptx", replaced("talk.pptx", notes, "</p:spTree>", shape))
    assert holding(read, "b) 40 m²\n\nZelle").page == 3


def test_a_cell_has_its_marks_and_links():
    rows = (
        '<row r="1"><c t="inlineStr"><is><r><t>740</t></r>'
        '<r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r>'
        '</is></c><c t="str"><f>HYPERLINK("https://example.org/b","B")</f><v>B</v></c></row>'
        f'<hyperlink {SPACES} ref="A1" r:id="web"/>'
    )
    data = workbook(rows, parts={"xl/_rels/sheet.xml.rels": f"<Relationships>{LINK}</Relationships>"})
    assert (
        text(document("a.xlsx", data)).strip() == "740¹ <https://example.org/a> | B <https://example.org/b>"
    )


def test_a_binary_workbook_shows_cells_as_displayed():
    (section,) = document("a.xlsb", xlsb()).sections
    assert (section.heading, section.text.strip()) == (("Kosten",), "Miete |  | 01.03.2024 | 12")


def test_a_part_with_text_that_is_not_reached_is_a_gap():
    parts = {"word/new.xml": f"<w:new {SPACES}>{run('Neuland')}</w:new>"}
    (gap,) = document("a.docx", docx("<w:p/>", links=[("future", "new.xml")], parts=parts)).gaps
    assert gap.reason is Reason.UNSUPPORTED
    assert "word/new.xml" in gap.detail
