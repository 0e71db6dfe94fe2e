"""The header above a body of figures, and whether a table goes on. Each case says why a rule is there."""

import pytest

from mcp_fts.document.blocks import Grid, Table
from mcp_fts.document.table import settled
from mcp_fts.extract.readers import layout
from mcp_fts.extract.readers.layout.geometry import Rule, Rules, Ruling
from mcp_fts.extract.readers.layout.tables import columns, names
from tests.extract.phrases import level, lines, why

BODY = "Dach@0|4,00@100|5,00@160|6,00@220|7,00@280"
NAMES = "Art@0|A@110|B@170|C@230|D@290"
PLAIN = "Art,A,B,C,D"


def header(specs, body=BODY, ruling=Ruling()):  # noqa: B008
    """Return the names above the body, with commas between them, and any caption after a colon."""
    own = lines(*specs, body)
    if not (found := names.find(own, range(len(own) - 1), columns.find(own[-1:]), ruling)):
        return None
    [grid] = (
        it for it in settled(Table(found.rows, len(found.rows), "", found.merges)) if isinstance(it, Grid)
    )
    return ",".join(grid.header.names()) + (f": {found.caption}" if found.caption else "")


HEADERS = {
    "a caption is no group": (["Table 2: Costs@160", NAMES], PLAIN),
    "dashes are no names": ([NAMES, "Hof@0|—@110|—@170|—@230|—@290"], PLAIN),
    "two groups are side by side": (
        ["Frauen und so@105|Männer und so@225", NAMES],
        "Art,Frauen und so A,Frauen und so B,Männer und so C,Männer und so D",
    ),
    "a group may have two lines": (
        ["Alle jungen@112", "Frauen und so@105", NAMES],
        "Art,Alle jungen Frauen und so A,Alle jungen Frauen und so B,C,D",
    ),
    "a short first line of a group is the group's": (
        ["Die@108", "Frauen und so@105", NAMES],
        "Art,Die Frauen und so A,Die Frauen und so B,C,D",
    ),
    "a group has only named columns": (
        ["Frauen und so@105", "Art@0|A@110|C@230|D@290"],
        "Art,Frauen und so A,C,D",
    ),
    "a name between columns goes to the nearest": (
        ["Erste@70", "Art@0|B@170|C@230|D@290"],
        "Art,Erste,B,C,D",
    ),
    "one name over all figures names none": (["Kosten aller Häuser in den letzten vier Jahren@90"], None),
    "the same words above repeated names are their first line": (
        ["Anteil@95|Anteil@215", "Art@0|A@110|B@170|A@230|B@290"],
        "Art,Anteil A,B,Anteil A,B",
    ),
    "a name over the labels is theirs": (
        ["Unsere@0|Frauen und so@105|Männer und so@225", 11, "Ware@0|A@110|B@170|A@230|B@290"],
        "Unsere Ware,Frauen und so A,Frauen und so B,Männer und so A,Männer und so B",
    ),
    "a unit over one column is part of its name": (["in EUR@100", NAMES], "Art,in EUR A,B,C,D"),
    "one across several is the caption": (
        ["Alle Angaben in EUR@100", NAMES],
        f"{PLAIN}: Alle Angaben in EUR",
    ),
    "a unit in a line of names ends nothing": (
        ["Neu@105", "in EUR@0|Alt@105", NAMES],
        "in EUR Art,Neu Alt A,B,C,D",
    ),
    "nor does one below the names": (
        ["Neu@105", NAMES, "(in millions)@170"],
        "Art,Neu A,B,C,D: (in millions)",
    ),
    "a row with a unit is no caption": ([NAMES, "Preis in EUR@0|—@110"], PLAIN),
    "a line without a label is part of the names": (
        ["Art@0|Alt@105|Neu@165|Alt@225|Neu@285", "A@110|B@170|C@230|D@290"],
        "Art,Alt A,Neu B,Alt C,Neu D",
    ),
    "so is a bold one": (["*Ware@0|E@110|F@170|G@230|H@290", f"*{NAMES}"], "Ware Art,E A,F B,G C,H D"),
    "and one that begins with a bracket": (
        ["Ware@0|E@110|F@170|G@230|H@290", f"({NAMES}"],
        "Ware (Art,E A,F B,G C,H D",
    ),
    "a plain line below bold names is a row": ([f"*{NAMES}", "holz@0|E@110|F@170|G@230|H@290"], PLAIN),
    "a far line does not go on with a name": ([NAMES, 20, "und mehr@0"], PLAIN),
    "half a line lower it does": ([NAMES, 6, "Ware@0"], "Art Ware,A,B,C,D"),
    "and in brackets": ([NAMES, "(Ware)@0"], "Art (Ware),A,B,C,D"),
    "each group has its own lines": (
        ["Alle jungen@112|Alle alten@232", "Frauen und so@105|Männer und so@225", NAMES],
        "Art,Alle jungen Frauen und so A,Alle jungen Frauen und so B,"
        "Alle alten Männer und so C,Alle alten Männer und so D",
    ),
    "a name may miss the edge of its figures by a space": (
        ["Art@0|A@110|B@170|Satz Preis in Euro je kg@220"],
        "Art,A,B,Satz,Preis in Euro je kg",
    ),
    "names a space apart each keep their column": (
        ["Art@0|Grundsteuer Wassergelds Muellabfuhr@83|D@290"],
        "Art,Grundsteuer,Wassergelds,Muellabfuhr,D",
    ),
    "two words over two columns are one name": (
        ["Gemeinsames Grundstueck@83", NAMES],
        "Art,Gemeinsames Grundstueck A,Gemeinsames Grundstueck B,C,D",
    ),
    "a title over the middle of the table is no group": (["Kosten der Wohnanlage@100", NAMES], PLAIN),
    "a name that cuts through a group goes to the caption": (
        ["Stand im Herbst des Jahres@112", "Frauen und so@105|Männer und so@225", NAMES],
        "Art,Frauen und so A,Frauen und so B,Männer und so C,Männer und so D: Stand im Herbst des Jahres",
    ),
    "a unit is not yet a header": (["in EUR@0"], None),
}


@pytest.mark.parametrize(("specs", "expected"), why(HEADERS))
def test_a_header(specs, expected):
    assert header(specs) == expected


def test_columns_of_words_need_no_names():
    body = "1@0|Leim@30|Topf@70|Blau@110|4,00@160|Rest@220"
    assert header(["Preis@160"], body).strip(",") == "Preis"


def test_groups_over_repeated_names_may_have_a_further_name_beside_them():
    specs = ["Plan@100|Echt@220|Alle@340", "Art@0|A@110|B@170|A@230|B@290|Summe@340"]
    assert header(specs, f"{BODY}|8,00@340") == "Art,Plan A,Plan B,Echt A,Echt B,Alle Summe"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("2017@130|2016@250", "Art,2017 A,2017 B,2016 A,2016 B"),
        ("Haushalt@130|(in Talern)@250", "Art,A,B,A,B"),
    ],
    ids=["one for each repeat", "a title and its remark"],
)
def test_a_line_that_a_rule_parts_from_the_names(line, expected):
    rules = [Rule(17, 0, 300), *([Rule(2, 0, 300)] if "(" in line else [])]
    assert header([line, "Art@0|A@110|B@170|A@230|B@290"], ruling=Ruling(Rules(rules))) == expected


def test_only_the_nearest_upright_rules_at_a_names_height_count():
    rules = Rules([*(Rule(x, 0, 40) for x in (20, 90, 210, 310)), Rule(150, 20, 40)])
    assert (
        header(["Plan@140|Echt@250", NAMES], ruling=Ruling(vertical=rules))
        == "Art,Plan A,Plan B,Echt C,Echt D"
    )


@pytest.mark.parametrize(
    "rule", [Rule(17, 0, 180), Rule(17, 124, 156)], ids=["with the labels", "over nothing"]
)
def test_a_rule_that_marks_out_no_columns_of_figures_says_nothing(rule):
    found = header([f"{'Plan@160' if rule.start == 0 else 'Plan@130'}", NAMES], ruling=Ruling(Rules([rule])))
    assert found.startswith("Art,") and "Plan B" in found  # noqa: PT018


def tables(*pages):
    """Return for each table of the last page whether it goes on."""
    items = []
    for specs in pages:
        phrases = [it for number, spec in enumerate(specs) for it in level(spec, 14 * number)]
        items = layout.arranged(phrases, Ruling(), items)
    return [item.goes_on for item in items if isinstance(item, layout.Found)]


FIRST = ["Art@0|Plan@100|Ist@160", "Dach@0|4,00@100|5,00@160"]
GOES_ON = {
    "rows in the same columns go on": ([FIRST, ["Hof@0|4,00@100|5,00@160"]], [True]),
    "a column that was empty for a page keeps its edge": (
        [FIRST, ["Hof@0|4,00@100"], ["Tor@0|12,00@175"]],
        [],
    ),
    "but not below a table without names": ([FIRST[1:] * 2, FIRST[1:] * 2], [False]),
    "nor with a figure across two columns": ([FIRST, ["Hof@0|12.345.678.901,00@95"] * 2], [False]),
    "a long label does no harm": ([FIRST, ["Hof mit Zaun, Tor und Weg@0|5,00@160"]], [True]),
    "dots may lead to a figure that is no page": ([["Art@0|Plan@100", "Dach.....@0|4,00@100"]], [False]),
    "a number among words makes no column of figures": (
        [["Art@0|Ort@100", "A@0|7@100", "B@0|Weg@100", "C@0|Tor@100", "D@0|Hof@100", "E@0|8@100"]],
        [],
    ),
    "numbered rows of amounts are no scale": ([["1@0|Leim@30|4,00@100", "2@0|Holz@30|5,00@100"]], [False]),
    "nor are labels with amounts": ([["Leim@30|4,00@100", "Holz@30|5,00@100"]], [False]),
    "a missing count is no page": (
        [["Art@0|Zahl@100", "Dach@0|9@110", "Hof@0|—@110", "Tor@0|4@110"]],
        [False],
    ),
    "counts without names may be anything": ([["Dach@0|9@110", "Hof@0|7@110", "Tor@0|4@110"]], []),
    "bars have no full columns": (
        [["A@0|1@50|2@150", "B@0|3@100|4@200", "C@0|5@50|6@200", "D@0|7@100|8@150"]],
        [],
    ),
    "even below a legend": (
        [["Gut@50|Böse@150", "A@0|1@50|2@150", "B@0|3@100|4@200", "C@0|5@50|6@200", "D@0|7@100|8@150"]],
        [],
    ),
    "subtitles are no rows of words": ([["*Art@0|Ort@60", "Zelt@0|Hof@60", "Bau@0", "Dach@0", "Tor@0"]], []),
}


@pytest.mark.parametrize(("pages", "expected"), why(GOES_ON))
def test_whether_there_is_a_table_and_whether_it_goes_on(pages, expected):
    assert tables(*pages) == expected
