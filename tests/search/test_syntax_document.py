"""Every example in docs/syntax.md does what the document says."""

import json
import os
import re
from datetime import datetime
from pathlib import Path

import pytest

from mcp_fts.config import load_settings
from mcp_fts.model.filter_fields import FIELDS
from mcp_fts.model.search import Filter, SearchRequest
from mcp_fts.query import limits
from mcp_fts.search.match.facets import MAX_VALUES
from tests.support import indexed, search, write

DOCUMENT = (Path(__file__).parents[2] / "docs" / "syntax.md").read_text("utf-8")


def rows(header):
    tables = re.findall(rf"(?m)^\| {re.escape(header)} \|.*\n\|[-|]+\n((?:\|.*\n)+)", DOCUMENT)
    lines = "".join(tables).splitlines()
    assert lines
    return [[cell.strip().strip("`") for cell in line.strip("|").split(" | ")] for line in lines]


TEXT_EXAMPLES = [row[:3] for row in rows("Query | Finds | Not")]
TEXTS = list(dict.fromkeys(text for _, *texts in TEXT_EXAMPLES for text in texts))

FILES = {
    "2019/Rechnung.md": ("2019-06-01", "# Jahresbericht\n\nDer Strom ist in diesem Jahr nicht teuer."),
    "2024/fields.md": ("2024-03-15", "# Model fields\n\nThe word Strom is the one that you see on the bill."),
    "Steuer 2024/Belege/long.txt": ("2025-01-01", "Der Strom ist auch hier nicht teuer. " * 200),
    "other/mail.eml": (
        "2018-01-01",
        "From: Example Energy <a@example.org>\nDate: 1 Jan 2018 12:00\n\nDas ist für Sie",
    ),
}
# What each example on fields finds among those files.
FOUND = {
    "title:Jahresbericht": "Rechnung",
    'heading:"Model fields"': "fields",
    "file_name:(Rechnung OR Quittung)": "Rechnung",
    "Strom file_extension:txt": "long",
    "Strom collection:2019 collection:2024": "Rechnung fields",
    "Strom -language:en": "Rechnung long",
    "modified_date:2024-03": "fields",
    "modified_date:[2019 TO 2024]": "Rechnung fields",
    "created_date:[* TO 2019]": "mail",
    "file_size:>5kB": "long",
    'file_path:"Steuer 2024/Belege"': "long",
}
ADMITTED = ["long", "Rechnung fields", "Rechnung long mail", "Rechnung fields long", "fields"]


def searcher(folder, home):
    database = indexed(folder, home)

    def find(query, *filters):
        with database.read() as connection:
            request = SearchRequest(query, filters=filters, page_size=100, passages=0)
            return sorted(
                Path(hit.document.path).stem for hit in search(connection, request, load_settings(home)).hits
            )

    yield find
    database.close()


@pytest.fixture(scope="module")
def find_text(tmp_path_factory):
    files = {f"t{number}.txt": text for number, text in enumerate(TEXTS)}
    yield from searcher(write(tmp_path_factory.mktemp("docs"), files), tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="module")
def find_file(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("docs"), {name: text for name, (_, text) in FILES.items()})
    for name, (day, _) in FILES.items():
        os.utime(folder / name, (datetime.fromisoformat(day).timestamp(),) * 2)
    yield from searcher(folder, tmp_path_factory.mktemp("home"))


@pytest.mark.parametrize(("query", "finds", "misses"), TEXT_EXAMPLES)
def test_an_example_finds_one_text_and_not_the_other(find_text, query, finds, misses):
    found = find_text(query)
    assert f"t{TEXTS.index(finds)}" in found
    assert f"t{TEXTS.index(misses)}" not in found


@pytest.mark.parametrize("query", [row[0] for row in rows("Query | Meaning")])
def test_an_example_of_a_field_clause(find_file, query):
    assert find_file(query) == FOUND[query].split()


@pytest.mark.parametrize(("row", "filtered"), list(zip(rows("Filter | Meaning"), ADMITTED, strict=True)))
def test_an_example_of_a_filter(find_file, row, filtered):
    given = json.loads(row[0])
    start, end, values = given.pop("from", None), given.pop("to", None), tuple(given.pop("values", ()))
    assert find_file("", Filter(**given, values=values, start=start, end=end)) == filtered.split()


def test_the_document_names_every_field_and_limit():
    assert [field for field in FIELDS if f"`{field}`" not in DOCUMENT] == []
    stated = sorted(int(value.replace(",", "")) for _, value in rows("Limit | Value"))
    assert stated == sorted(value for name, value in vars(limits).items() if name.startswith("MAX_"))
    assert f"{MAX_VALUES} commonest values" in DOCUMENT
