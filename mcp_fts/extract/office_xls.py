"""XLS workbooks: cells from xlrd, which gives every row and its formats, and the rest from office-oxide."""

import io

import xlrd

from mcp_fts.errors import Unreadable
from mcp_fts.extract import office_tree
from mcp_fts.extract.flow import Flow, table_row
from mcp_fts.extract.numberformat import NumberStyle
from mcp_fts.extract.package import locked
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Document, Gap, Reason

_GERMAN_COUNTRIES = (43, 49)  # by dialling code
_TREE_ROWS = 10_000  # where office-oxide's tree ends a sheet


def read(source: Source) -> Document:
    """Each library opens some old or odd workbooks that the other refuses; one of them is enough."""
    try:
        cells = _cells(source)
    except Unreadable:
        raise
    except Exception:
        cells = {}
    try:
        tree = office_tree.parse(source, "xls")
    except Unreadable:
        if not cells:
            raise
        tree = {"metadata": {}, "sections": []}
    document = office_tree.described(tree)
    sheets = {sheet.get("title") or "": sheet for sheet in tree["sections"]}
    if document.title in sheets:  # the library's stand-in for a title
        document.title = ""
    flow = Flow(source)
    for number, name in enumerate(dict.fromkeys([*sheets, *cells]), 1):
        flow.page(number, name)
        for row in cells.get(name, ()):
            flow.line(row)
        sheet = sheets.get(name, {})
        for block in sheet.get("elements", ()):
            if block["type"] != "table" or name not in cells:
                flow.paragraph(_without_notice(office_tree.text([block])))
                if len(block.get("rows", ())) >= _TREE_ROWS:
                    advice = f"Only {_TREE_ROWS:,} rows could be read. Open it and save it as XLSX."
                    document.gaps.append(Gap(Reason.DAMAGED, advice, f"sheet {name}"))
        for margin in office_tree.margins(sheet):
            flow.paragraph(margin)
    if not cells and tree["metadata"].get("text_truncated"):
        advice = "Not all of it could be read. Open it and save it as XLSX."
        document.gaps.append(Gap(Reason.DAMAGED, advice, "part of the workbook"))
    document.file_type, document.sections = "spreadsheet", flow.sections()
    return document


def _without_notice(text: str) -> str:
    return "" if text.startswith("[") and "worksheet truncated" in text else text


def _cells(source: Source) -> dict[str, list[str]]:
    """The rows of each worksheet, by its name."""
    try:
        book = xlrd.open_workbook(
            file_contents=source.data(),
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
    except xlrd.biffh.XLRDError as error:
        if "encrypted" in str(error):
            raise locked() from error
        raise
    style = NumberStyle(german=book.countries[1] in _GERMAN_COUNTRIES, from_1904=bool(book.datemode))

    def code(key: int) -> str:
        stated = book.format_map[key].format_str if key in book.format_map else None
        # For a built-in format that the file does not spell out, xlrd gives the American code.
        return (
            stated
            if stated and stated != xlrd.formatting.std_format_strings.get(key)
            else style.built_in(key)
        )

    codes = {index: code(xf.format_key) for index, xf in enumerate(book.xf_list)}

    def shown(cell: xlrd.sheet.Cell) -> str:
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return style.show(float(cell.value), codes.get(cell.xf_index or 0, "General"))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return style.truth(bool(cell.value))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(int(cell.value), "")
        return str(cell.value)

    return {sheet.name: [table_row(map(shown, row)) for row in sheet.get_rows()] for sheet in book.sheets()}
