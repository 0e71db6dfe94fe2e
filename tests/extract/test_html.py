import pytest

from mcp_fts.extract.readers.web import html
from tests.extract.samples import outline, read, text


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<p>Die Dach<b>rinne</b>\n  reinigen.<p>M&uuml;ller", "Die Dachrinne reinigen.\n\nMüller"),
        ("<script>a</script><style>b</style><!-- c --><template>d</template>e", "e"),
        ("<script>a('<script/>'); b</script>c", "c"),
        ('<?xml version="1.0"?><title/><script src="a.js"/><style /><p>a<script src="b/">c</script>', "a"),
        ('<input value="a"><input type="password" value="b"><input type="hidden" value="c">', "a"),
        ("a<br>b<ul><li>c<li>d</ul>e", "a\nb\n\nc\nd\n\ne"),
        ("<table><tr><th>a<th>b<tr><td><p>c<p>d<td>e</table>", "a | b\nc d | e"),
        ("<table><tr><td><p>a<p>b</table>", "a\n\nb"),
        ("<table><tr><td>a<td><table><tr><td>b<td>c</table></table>", "a\n\nb | c"),
        ("<pre>if a:\n    <b>b</b> &lt; c<br>d</pre>", "```\nif a:\n    b < c\nd\n```"),
        ("<pre>```</pre>", "~~~~\n```\n~~~~"),
        ('<img alt="Plan of the flat"><img alt="Next">', "Plan of the flat"),
        ("<nav><a href=a>Home</a></nav>Text", "Text"),
        ("<nav><a href=a>Home</a><p>Never closed", "Home\n\nNever closed"),
    ],
)
def test_html_reads_as_a_browser_shows_it(markup, shown):
    assert "".join(section.text for section in html.sections(markup)).strip() == shown


def test_headings_give_paths_and_the_first_is_the_title(docs):
    markup = "a<h1>Haus<a class=headerlink>¶</a></h1><h3>Dach</h3>b<h2></h2>c<table><tr><td>d<td><h2>Hof</h2>"
    document = read(docs, "a.html", markup)
    assert document.title == "Haus"
    paths = [(), ("Haus",), ("Haus", "Dach"), ("Haus", "Hof")]
    assert outline(document) == [(path, None) for path in paths]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_the_head_describes_the_page_even_if_it_names_the_wrong_encoding(docs, encoding):
    markup = (
        '<meta charset="utf-8"><title> Die  Größe </title><meta name="Author" content="Example Energy">'
        '<meta name="keywords" content="Haus, Hof"><meta name="DC.date" content="2024-03-01">'
        "<p>Häuser für alle"
    )
    document = read(docs, "a.htm", markup.encode(encoding))
    assert (document.title, document.author, document.keywords) == (
        "Die Größe",
        "Example Energy",
        "Haus, Hof",
    )
    assert (document.created.year, text(document)) == (2024, "Häuser für alle\n\n")


MANY = 20_000


@pytest.mark.parametrize(
    ("start", "repeated", "end", "between"),
    [
        ("", "<div>{}", "</div>", "\n\n"),
        ("", "<DIV title='a > b'>{}", "", "\n\n"),
        ("", "<blockquote><p>{}</p>", "</blockquote>", "\n\n"),
        ("", "<ul><li>{}", "</ul>", "\n\n"),
        ("", "<span><div>{}</span></div>", "", "\n\n"),
        ("", "<font size={0}>{0} ", "", " "),
        ("", "<x-{0}>{0} ", "", " "),
        ("", "<table><tr><td>{}", "</table>", "\n\n"),
        ("<select>", "<option selected>{}", "", "\n"),
        ("<select>", "<optgroup><option>{}</optgroup>", "", "\n"),
        ("<table><tr>", "<td><font>{}", "", " | "),
        ("<table>", "<tr><td></td></tr>{} ", "", " "),
    ],
)
def test_deep_nests_and_long_lists_are_read_whole(docs, start, repeated, end, between):
    markup = start + "".join(map(repeated.format, range(MANY))) + end * MANY
    assert text(read(docs, "a.html", markup)).strip().split(between) == list(map(str, range(MANY)))


def test_a_page_reads_the_same_at_any_depth(docs):
    page = (
        "<h1>Haus</h1><div>Dach<b>rinne</b></div>Hof<script>a = '<div>'</script><!-- <div> -->"
        "<table><tr><td><div>a</div><td>b</table><pre>if a:\n  b</pre><textarea><div></textarea>"
        '<nav><a href=a>Home</a></nav><img alt="Plan of the flat">'
    )
    deep = read(docs, "a.html", "<div>" * MANY + page + "</div>" * MANY + "<p>Ende")
    assert deep == read(docs, "a.html", page + "<p>Ende")


def test_deep_nests_do_not_reach_the_parser():
    tree = html.parse("<div><nav><span>" * MANY)
    assert len(tree.css("div, nav, span")) < 1000


@pytest.mark.parametrize(
    ("markup", "parts"),
    [
        ("<p>a<p hidden>b<h2>c", [(None, "a"), ("covered text", "b"), (None, "c")]),
        (
            "<table><tr><td>a<td><i hidden>05</i>5<tr><td>b<td><i hidden>06</i>6</table>",
            [(None, "a | 5\nb | 6"), ("covered text", "05\n\n06")],
        ),
        (
            '<p>4<span style="DISPLAY: none">9<b hidden>8</b></span>5',
            [(None, "45"), ("covered text", "9\n\n8")],
        ),
        ("<div hidden><h2>a</h2></div>b", [(None, "b"), ("covered text", "a")]),
        ("<table hidden><tr><td>a<td>b</table>", [("covered text", "a | b")]),
        (
            '<table><tr><th>a<th>b<tr style="display:none"><td>c<td>5<tr><td>d<td>6</table>',
            [(None, "a | b"), ("hidden row", "c | 5"), (None, "d | 6")],
        ),
        ("<table><tr><th>a<th>b<tbody hidden><td>c<td>5</table>", [(None, "a | b"), ("hidden row", "c | 5")]),
        ("Press <span id=key><span id=pc hidden>Ctrl</span></span>+A", [(None, "Press Ctrl+A")]),
        ("<div hidden><h1>a</h1>b</div>", [(None, "a\n\nb")]),
        ("<p hidden=until-found>a <input type=checkbox hidden checked>", [(None, "a ☒")]),
    ],
)
def test_what_a_browser_hides_has_a_role(markup, parts):
    assert [(it.role, it.text.strip()) for it in html.sections(markup)] == parts


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ("<option>Polen<option selected>Irland", "Land Irland"),
        ("<optgroup><option>Polen<option selected>Irland", "Land Irland"),
        (" <option>Polen<option>Irland", "Land Polen\nIrland"),
    ],
)
def test_a_lists_value_is_on_the_line_of_its_label(options, shown):
    assert html.sections(f"Land<select>{options}</select>")[0].text.strip() == shown
