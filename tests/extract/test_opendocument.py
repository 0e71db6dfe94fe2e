import pytest

from mcp_fts.model.documents import Reason
from tests.document.written import rows
from tests.extract.containers import document, refusal, text, zipped

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def content(kind, body):
    return f"<root {NAMESPACES}><office:body><office:{kind}>{body}</office:{kind}></office:body></root>"


def package(kind, body, parts=None):
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": mimetype, "content.xml": content(kind, body), **(parts or {})})


def test_repeated_rows_and_cells_do_not_swell():
    sheet = """<table:table table:name="A">
        <table:table-row table:number-rows-repeated="2">
          <table:table-cell table:number-columns-repeated="2"><text:p>ja</text:p></table:table-cell>
          <table:table-cell table:number-columns-repeated="16000"/></table:table-row>
        <table:table-row table:number-rows-repeated="1000000">
          <table:table-cell table:number-columns-repeated="16000"><text:p>0</text:p></table:table-cell>
        </table:table-row>
        <table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>
        </table:table>"""
    found = text(document("a.ods", package("spreadsheet", sheet)))
    assert found.strip() == "ja | ja\nja | ja\n0 (× 16000) (× 1000000)"


def test_spaces_are_kept_and_deleted_text_is_not():
    body = """<text:tracked-changes><text:deletion><text:p>gestrichen</text:p></text:deletion>
        </text:tracked-changes><text:p>Neben<text:span>kosten</text:span><text:s/>im<text:tab/>Mai</text:p>"""
    assert text(document("a.odt", package("text", body))).strip() == "Nebenkosten im\tMai"


def test_an_embedded_object_is_read_once_even_if_it_holds_itself():
    frame = '<text:p><frame><object href="./Object 1"/></frame></text:p>'
    parts = {"Object 1/content.xml": content("chart", "<text:p>Umsatz</text:p>" + frame)}
    assert text(document("a.odt", package("text", frame, parts))).split() == ["Umsatz"]


def test_an_encrypted_file_asks_for_its_password():
    parts = {"META-INF/manifest.xml": "<manifest><file-entry><encryption-data/></file-entry></manifest>"}
    gap = refusal("a.odt", package("text", "", parts))
    assert gap.reason is Reason.PASSWORD
    assert "password" in gap.detail


def test_the_title_style_beats_the_stated_title():
    styles = '<automatic-styles><style name="P1" parent-style-name="Title"/></automatic-styles><office:body>'
    meta = {"meta.xml": "<meta><title>Vorlage</title></meta>"}
    for style, title in [("Title", "Mietvertrag"), ("P1", "Mietvertrag"), ("Subtitle", "Vorlage")]:
        body = content("text", f'<text:p text:style-name="{style}">Mietvertrag</text:p><text:p>Text</text:p>')
        parts = meta | {"content.xml": body.replace("<office:body>", styles)}
        assert document("a.odt", package("text", "", parts)).title == title


def test_what_is_repeated_meets_the_limit_on_text():
    cell = '<table:table-cell table:number-columns-repeated="200"><text:p>ja</text:p></table:table-cell>'
    table = (
        "<table:table>" + f'<table:table-row table:number-rows-repeated="200">{cell}</table:table-row>' * 20
    )
    for kind in ("spreadsheet", "text"):
        assert (
            refusal("a.odt", package(kind, table + "</table:table>"), max_text_mb=1).reason
            is Reason.TOO_LARGE
        )


def test_a_forms_controls_stand_where_they_are_drawn():
    form = """<forms><checkbox id="a" current-state="checked" label="Hund"/><radio id="b" label="Katze"/>
        <text id="c" current-value="3100"/><text id="d" echo-char="*" current-value="geheim"/>
        <listbox id="e"><option label="bar"/>
        <option label="Karte" current-selected="true"/></listbox></forms>"""
    lines = "".join(f'<text:p>{key}: <control control="{key}"/></text:p>' for key in "abcde")
    found = text(document("a.odt", package("text", form + lines)))
    assert found.split("\n\n")[:5] == ["a: ☒ Hund", "b: ☐ Katze", "c: 3100", "d:", "e: Karte"]


@pytest.mark.parametrize(
    ("kind", "shown"), [("text", "| Jugend\nSegeln | 12"), ("spreadsheet", "Jugend, Segeln")]
)
def test_a_chart_has_its_figures_unless_a_sheet_has_them(kind, shown):
    cell = "<table-cell><p>{}</p></table-cell>".format
    figure = '<table-cell value-type="float"><p>12</p></table-cell>'
    lines = (
        f"<table-row>{cell('')}{cell('Jugend')}</table-row><table-row>{cell('Segeln')}{figure}</table-row>"
    )
    chart = content("chart", f"<chart><title><p>Sparten</p></title><table>{lines}</table></chart>")
    frame = '<frame><object href="./Object 1"/></frame>'
    body = f"<table:table><table:shapes>{frame}</table:shapes></table:table>"
    found = text(document("a.odt", package(kind, body, {"Object 1/content.xml": chart})))
    assert found.strip() == f"Sparten\n{shown}"


def test_the_row_that_a_sheet_prints_on_each_page_is_its_header():
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>"
    row = f"<table:table-row>{cell}{cell}</table:table-row>".format
    body = (
        f"<table:table-header-rows>{row('Farn', 'Rose')}</table:table-header-rows>{row('feucht', 'trocken')}"
    )
    found = document("a.ods", package("spreadsheet", f"<table:table>{body}</table:table>"))
    assert rows(found.sections) == [("feucht | trocken", "Farn | Rose")]
