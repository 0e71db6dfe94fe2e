"""In JSON and XML, no passage runs from one record into the next."""

import json

import pytest

from mcp_fts.crawl.workers.analyse import analyse
from tests.extract.test_chats import read
from tests.support import answer, index_of

RECORDS = [{"name": f"tool{n}x", "note": "a } and a ]", "shelf": {"place": f"shelf{n}x"}} for n in range(200)]
ELEMENTS = [
    f'<tool id="a>b">\n<name>tool{n}x</name><!-- <tool> -->\n<at>1</at><at>shelf{n}x</at>\n</tool>'
    for n in range(200)
]
FILES = {
    "indented.json": json.dumps({"about": "tools", "data": {"tools": RECORDS}}, indent=2),
    "minified.json": json.dumps(RECORDS, separators=(",", ":")),
    "keyed.json": json.dumps({it["name"]: it["shelf"] for it in RECORDS}, indent=1),
    "rows.json": json.dumps([[it["name"], it["shelf"]["place"]] for it in RECORDS]),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "cut short.json": json.dumps(RECORDS, indent=1)[:-3],
    "indented.xml": "<stock><tools>\n" + "\n".join(ELEMENTS) + "\n</tools></stock>",
    "minified.xml": "<tools>" + "".join(ELEMENTS).replace("\n", "") + "</tools>",
}


@pytest.mark.parametrize("name", FILES)
def test_a_reply_shows_one_record_and_cites_its_line(tmp_path, name):
    text = FILES[name]
    line = text.count("\n", 0, text.index("tool150x")) + 1
    with index_of(tmp_path, {name: text}) as index:
        replies = [answer(index, tool, query="tool150x").text for tool in ("search", "find_lines")]
    assert "shelf150x" in replies[0]
    for reply in replies:
        assert f"line {line}\n" in reply
        assert "149x" not in reply
        assert "151x" not in reply


@pytest.mark.parametrize("name", FILES)
def test_chunks_hold_whole_records_and_all_of_the_text(tmp_path, name):
    [document] = read(tmp_path, name, FILES[name])
    chunks = analyse(document, 500).chunks
    assert "".join(it.text for it in chunks).rstrip() == FILES[name].rstrip()
    assert all(f"shelf{n}x" in it.text for it in chunks for n in range(200) if f"tool{n}x" in it.text)


def test_the_overlap_in_a_long_record_ends_with_it(tmp_path):
    for words in range(90, 220, 10):
        [document] = read(tmp_path, "a.json", json.dumps([{"a": "long " * words}, {"a": "next"}]))
        chunks = analyse(document, 300).chunks
        assert any(it.text[it.length :] for it in chunks)
        assert not any("next" in it.text[it.length :] for it in chunks)


def test_elements_within_a_sentence_are_no_records(tmp_path):
    text = '<p>See <link to="a">this</link> and <link to="b">that</link> about the pump.</p>'
    with index_of(tmp_path, {"a.xml": text}) as index:
        assert "1 line " in answer(index, "find_lines", query="see pump").text
