import pytest

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.search import Filter
from mcp_fts.query import limits
from mcp_fts.query.parser import parse
from mcp_fts.query.tree import FieldTest, Fuzzy, Group, Or, Phrase, Query, Regex, Wildcard, Word

RENT, HOUSE, GARAGE = Word("Miete"), Word("Haus"), Word("Garage")
ELEVEN_WORDS = "one two three four five six seven eight nine ten eleven"


def keywords(*nodes):
    return Group(keywords=tuple(Word(node) if isinstance(node, str) else node for node in nodes))


def required(*nodes):
    return Group(required=nodes)


def value(field, text):
    return FieldTest(Filter(field, value=text))


def between(field, start, end):
    return FieldTest(Filter(field, "range", start=start, end=end))


@pytest.mark.parametrize("text", ["", " \n", "*", "*:*"])
def test_an_empty_query_is_every_document(text):
    assert parse(text) == Query(Group())


@pytest.mark.parametrize("text", ["???", "--", "()", '""', "**", "* *", "€", "~^2", "*^ ^2?", "\ud800"])
def test_a_query_without_words_is_not_every_document(text):
    [word] = parse(text).root.keywords
    assert isinstance(word, Word)


@pytest.mark.parametrize(
    ("text", "root"),
    [
        ("Miete Haus", keywords(RENT, HOUSE)),
        ("Miete and Haus", keywords(RENT, "and", HOUSE)),
        ("Miete AND Haus", required(RENT, HOUSE)),
        ("Miete OR Haus AND Garage", required(Or((RENT, required(HOUSE, GARAGE))))),
        ("(Miete OR Haus)AND(Garage)", required(Or((RENT, HOUSE)), GARAGE)),
        ("Miete Haus OR Garage", Group((Or((HOUSE, GARAGE)),), (RENT,))),
        ("Miete (Haus Garage)", Group((keywords(HOUSE, GARAGE),), (RENT,))),
        ("+Miete Haus -Garage", Group((RENT,), (HOUSE,), (GARAGE,))),
        ("Miete AND NOT Haus", Group((RENT,), excluded=(HOUSE,))),
        ("Miete OR Haus NOT Garage", Group((Or((RENT, HOUSE)),), excluded=(GARAGE,))),
        ("Miete NOT Haus OR Garage", Group(keywords=(RENT,), excluded=(Or((HOUSE, GARAGE)),))),
        ("NOT Haus OR Garage", required(Or((Group(excluded=(HOUSE,)), GARAGE)))),
        ("NOT NOT Haus", required(HOUSE)),
        ("* AND NOT Haus", Group(excluded=(HOUSE,))),
        ("Miete -2023", Group(keywords=(RENT,), excluded=(Word("2023"),))),
        ("Miete NOT -rf", Group(keywords=(RENT,), excluded=(Word("rf"),))),
        ("Haus^2, Meier~1,", keywords(Word("Haus", boost=2), Fuzzy("Meier", 1))),
        ("printf( (Miete OR Haus)", Group((Or((RENT, HOUSE)),), (Word("printf"),))),
        ("Miete main ()", keywords(RENT, "main")),
        ('-"a b"~5', Group(excluded=(Phrase("a b", 5),))),
        ("»a\n b«^2", required(Phrase("a b", boost=2))),
        ("(Miete^2 OR Haus)^1.5", required(Or((Word("Miete", boost=3), Word("Haus", boost=1.5))))),
        ("pre* *fix te?t,", keywords(Wildcard("pre*"), Wildcard("*fix"), Wildcard("te?t"))),
        ("Meier~ Meier~1 Meier~9", keywords(Fuzzy("Meier"), Fuzzy("Meier", 1), Fuzzy("Meier"))),
        ("/m(a|e)ier/^2", keywords(Regex("m(a|e)ier", boost=2))),
        ("RE-2024/08*", required(Word("RE-2024"), Wildcard("08*"))),
        ("file_name:*.pdf", required(Word("pdf", "file_name"))),
    ],
)
def test_syntax(text, root):
    assert parse(text) == Query(root)


@pytest.mark.parametrize(
    ("text", "root"),
    [
        ("Title:Miete Haus", Group((Word("Miete", "title"),), (HOUSE,))),
        ("title:(Miete OR heading:Haus)", required(Or((Word("Miete", "title"), Word("Haus", "heading"))))),
        ("version:2.0", required(value("version", "2.0"))),
        ("project:7", required(value("project", "7"))),
        ("file_path:/a.b/", required(value("file_path", "/a.b/"))),
        ('topic:"Der „Plan“ B"', required(value("topic", "Der „Plan“ B"))),
        ("language:(de en)", required(Or((value("language", "de"), value("language", "en"))))),
        ("project:1 AND project:2", required(value("project", "1"), value("project", "2"))),
        ("file_size:[1 MB TO *]", required(between("file_size", "1 MB", None))),
        ("file_size:<=5 kB", required(between("file_size", None, "5 kB"))),
        (
            "created_date:{2019 TO 2024]",
            Group((between("created_date", "2019", "2024"),), excluded=(value("created_date", "2019"),)),
        ),
    ],
)
def test_fields(text, root):
    assert parse(text, ["project"]) == Query(root)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("RE-2024/0815, 12:30.", ["RE-2024/0815", "12:30"]),
        (r"/etc/fstab /node_modules/ C:\Users\x", ["etc/fstab", "node_modules", r"C:\Users\x"]),
        ("https://example.org/a?b=c*", ["https://example.org/a?b=c"]),
        ("Betreff: Miete", ["Betreff", "Miete"]),
        ("Subject: Miete", ["Subject", "Miete"]),
        ("std::vector content::type", ["std::vector", "content::type"]),
        ("f(x, y) main()", ["f(x", "y", "main"]),
        ("push --force -rf -X -5 +49", ["push", "force", "rf", "X", "5", "49"]),
        ("C++, C#. C\\+\\+", ["C++", "C#", "C++"]),
        ("**kwargs 2*3 x^2 10^3", ["kwargs", "2*3", "x^2", "10^3"]),
        ('27" Monitor - neu && gut', ["27", "Monitor", "neu", "gut"]),
        ("IBAN DE89 3704 0044 0532 0130 00 BANK", ["IBAN", "DE89 3704 0044 0532 0130 00", "BANK"]),
        ("GB29 NWBK 6016 1331 9268 19.", ["GB29 NWBK 6016 1331 9268 19"]),
        ("1 234,56 € und 250 000", ["1 234,56", "und", "250 000"]),
        ("2022 2023 2024", ["2022", "2023", "2024"]),
        ("301 302", ["301", "302"]),
        ("Mu\u0308ller\x00Haus\ud800", ["Müller", "Haus"]),
        ("हिन्दी 契約*", ["हिन्दी", "契約"]),
    ],
)
def test_text_that_only_looks_like_syntax(text, words):
    assert parse(text) == Query(keywords(*words))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('"Miete -Haus', "quotation mark"),
        ("(Miete Haus", "not closed"),
        ("Miete) Haus", "not opened"),
        ("Miete Haus AND", "nothing to join"),
        ("Miete /[Haus/", "regular expression"),
        ("Miete /(?R)Haus/", "not supported"),
        ("Miete file_size:[Haus]", "range"),
    ],
)
def test_bad_syntax_is_searched_as_plain_words_with_a_note(text, cause):
    query = parse(text)
    assert query.root.keywords[0] == RENT
    assert not query.root.required + query.root.excluded
    assert cause in query.notes[0]


@pytest.mark.parametrize(
    ("text", "hint"), [("titel:Miete", "title?"), ("ext:pdf", "file_extension?"), ("title: Miete", "space")]
)
def test_a_near_miss_of_a_field_gets_a_note(text, hint):
    query = parse(text)
    assert not query.root.required
    assert hint in query.notes[0]


def test_in_prose_signs_only_rank():
    query = parse('Ist "das Haus" (oder -das *neue*) Kündig*?')
    assert query.prose
    assert (
        query.root.keywords
        == keywords("Ist", "das", "Haus", "oder", "das", "neue", Wildcard("Kündig*")).keywords
    )
    assert query.root.preferred == (Phrase("das Haus"),)
    assert "AND" in query.notes[0]


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        (ELEVEN_WORDS, True),
        (ELEVEN_WORDS.removesuffix(" eleven"), False),
        (f"{ELEVEN_WORDS} NOT twelve", False),
        (f"{ELEVEN_WORDS} language:de", False),
        (f'"{ELEVEN_WORDS}"', False),
        (f"({ELEVEN_WORDS})", False),
        (f"({ELEVEN_WORDS}) (twelve)", True),
        ("Miete?", True),
    ],
)
def test_what_is_prose(text, prose):
    assert parse(text).prose is prose


def test_pasted_pages_are_a_query():
    page = 'Die *Miete* (siehe "§ 5", Abs. 2) -steigt um 3,5 %: char* p = f(x; ' * 600
    assert len(parse(page).root.keywords) > 6000


@pytest.mark.parametrize(
    "text",
    [
        "a" * (limits.MAX_LENGTH + 1),
        "a " * (limits.MAX_CLAUSES + 1),
        "(" * (limits.MAX_DEPTH + 1) + "a" + ")" * (limits.MAX_DEPTH + 1),
        " OR ".join(["ab*"] * (limits.MAX_PATTERNS + 1)),
        "a" * limits.MAX_PATTERN_LENGTH + "*",
        "/((a{999}){999}){999}/",
        "/" + "(" * 30 + "a" + ")+" * 30 + "/",
    ],
    ids=["length", "words", "depth", "patterns", "pattern length", "counts", "nested repeats"],
)
def test_a_query_past_a_limit_is_refused(text):
    with pytest.raises(InvalidRequest):
        parse(text)
