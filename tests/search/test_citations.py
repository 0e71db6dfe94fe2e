"""A citation gets the section, clause or page that it names, from `search` and from `get_document`."""

from pathlib import Path

import pytest

from mcp_fts.errors import InvalidRequest, NotFound
from mcp_fts.model.search import Filter, SearchRequest
from tests.extract.samples import lines, pdf
from tests.support import answer, index_of

FILLER = "Die Parzelle ist so zu pflegen, dass niemand gestört wird. " * 14
FILES = {
    "garto.md": (
        "# Kleingartenordnung (GartO)\n\n## Kapitel 1 Bauten\n\n### § 4 Lauben\n\n"
        f"(1) Eine Laube ist klein. {FILLER}\n\n(2) Das Wohnen ist untersagt. {FILLER}\n\n"
        "(3) Feuerstätten bedürfen der Erlaubnis.\n\n"
        f"(4) Verboten sind\n\n1. Antennen. {FILLER}\n\n2. Zäune. {FILLER}\n\n3. Garagen.\n\n"
        "### § 4a Schuppen\n\nEiner genügt.\n\n## Kapitel 2 Schluss\n\n### § 9 Ausnahmen von § 4\n\n"
        "Von § 4 Abs. 3 GartO und § 4 Abs. 1 GartO kann abgewichen werden.\n\n### § 40 Ende\n\nSie gilt.\n"
    ),
    "buch_5.md": "# Vereinsbuch (VB) Fünftes Buch (V)\n\n## § 4 Beiträge\n\nSie sind jährlich fällig.\n",
    "buch_6.md": "# Vereinsbuch (VB) Buch (VI) v. 1990\n\n## § 4 Wahlen\n\nNach § 4 VB V wird gewählt.\n",
    "Pachtvertrag.txt": (
        "4. Zahlung\n\n4.1 Die Pacht ist im Mai fällig.\n\n4.2 Verzug kostet Zinsen, siehe Ziffer\n"
        "4.3 Satz 1 und das Gesetz.\n\n4.3 Bar wird nicht gezahlt.\n\n5. Ende\n\n5.1 Es gibt keines.\n"
    ),
    "Brief.txt": "Nach Ziffer 4.2 im Pachtvertrag und Seite 2 im Handbuch gilt das, so § 4 ZaunG.",
    "licence.txt": (
        "Garden Licence\n\n6. Use. Dig as section\n   7. allows it.\n\n7. Warranty. There is none.\n\n"
        "   (a) Not for seeds.\n\n   (b) Not for tools.\n\n8. End. That is all.\n"
    ),
    "terms.md": "# Terms\n\n1. Service\n    1. Access.\n    2. Help.\n2. Fees\n    1. Pay.\n",
    "agb.md": "# Miete\n\n## § 1 Preis\n\nZehn Euro.\n\n# Kauf\n\n## § 1 Preis\n\nHundert Euro.\n",
    "Entwurf Gliederung.txt": "1. Einleitung\n2. Methode\n3. Ergebnis\n",
    "Kapitel_3_Entwurf.txt": "Die Bienen fliegen aus.",
    "invoice.txt": "Item 5 toner",
    "Steuer.txt": "Anlage N\nWerbungskosten",
    "Handbuch.pdf": pdf(*map(lines, ["Das Ventil.", "Die Pumpe.", "Der Kessel."])),
    "Satzung.pdf": pdf(
        lines("1.1 Zweck", "Wir pflegen Beete."),
        lines("1.1 Zweck und Ziel 2", "Und Hecken.", "1.2 Sitz", "Er ist in Ulm."),
        catalog="/Outlines 4 0 R",
        objects=[
            "<< /First 5 0 R >>",
            "<< /Title (Zweck) /Dest [{0} /Fit] /Next 6 0 R >>",
            "<< /Title (Sitz) /Dest [{1} /Fit] >>",
        ],
    ),
    "Katalog.pdf": pdf(
        *map(lines, ["Der Umschlag.", "Die Rosen.", "Die Tulpen."]),
        catalog="/PageLabels << /Nums [0 << /S /r >> 1 << /S /D >>] >>",
    ),
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with index_of(tmp_path_factory.mktemp("citations"), FILES) as index:
        yield index


def first(index, query, **options):
    hit = index.search(SearchRequest(query, **options)).hits[0]
    return hit, "\n".join(it.text for it in hit.passages)


@pytest.mark.parametrize(
    ("query", "name", "shown", "hidden"),
    [
        ("§ 4 GartO", "garto.md", "Eine Laube", "abgewichen"),
        ("§ 4 Abs. 3 GartO", "garto.md", "(3) Feuerstätten", "Verboten"),
        ("§ 4 Abs. 4 Nr. 3 GartO", "garto.md", "3. Garagen", "Antennen"),
        ("Was steht in Paragraph 4 (3) der Kleingartenordnung?", "garto.md", "Feuerstätten", "Laube ist"),
        ("§ 4 GartO Garagen", "garto.md", "Garagen", "Laube ist"),
        ("Kapitel 2 GartO", "garto.md", "abgewichen", "Laube"),
        ("§ 4 VB V", "buch_5.md", "jährlich", "gewählt"),
        ("Ziffer 4.2 Pachtvertrag", "Pachtvertrag.txt", "das Gesetz", "Bar wird"),
        ("Ziffer 4.3", "Pachtvertrag.txt", "Bar wird", "keines"),
        ("Section 7(b) of the garden licence", "licence.txt", "tools", "seeds"),
        ("Clause 1.2 terms", "terms.md", "Help", "Access"),
        ("Seite 2 Handbuch", "Handbuch.pdf", "Pumpe", "Ventil"),
        ("Was steht auf S. 2 im Katalog?", "Katalog.pdf", "Tulpen", "Rosen"),
    ],
)
def test_the_cited_place_is_the_first_passage(index, query, name, shown, hidden):
    hit, text = first(index, query)
    assert hit.document.path.endswith(name)
    assert shown in text
    assert hidden not in text
    assert not hit.missing_terms


def test_a_section_that_goes_on_says_so(index):
    hit, text = first(index, "§ 4 GartO", passages=1)
    assert len(hit.passages) == 1
    assert text.endswith("…")
    assert not first(index, "§ 4 Abs. 3 GartO")[1].endswith("…")


def test_filters_and_exclusions_hold_for_a_cited_document(index):
    only_text = (Filter("file_extension", value="txt"),)
    assert first(index, "Seite 2 Handbuch", filters=only_text)[0].document.path.endswith("Brief.txt")
    assert first(index, "Ziffer 4.2 Pachtvertrag -Zinsen")[0].document.path.endswith("Brief.txt")
    assert "Pumpe" in first(index, "page 2 file_name:Handbuch")[1]


@pytest.mark.parametrize("query", ['"§ 4" GartO', "§ 4 ZaunG", "Seite 2", "Section 7", "§ 4 Euro"])
def test_a_quotation_or_an_unnamed_document_gets_no_place(index, query):
    assert not any("citation" in it.score_parts for it in index.search(SearchRequest(query)).hits)


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("§ 5 GartO", "No heading or clause of garto.md was found to be numbered § 5."),
        ("§ 4 Abs. 7 GartO", "No Abs. 7 is marked in § 4 of garto.md."),
        ("§ 4 Abs. 3 Satz 9 GartO", "No Satz 9 is marked in § 4 of garto.md."),
        ("§ 1 AGB", "§ 1 fits 2 places in agb.md."),
        ("§ 4 VB IX", "§ 4 was found in no document named VB IX."),
        ("Seite 9 Handbuch", "The index has no text for Seite 9 of Handbuch.pdf."),
        ("Seite 9 Pachtvertrag", "Pachtvertrag.txt has no pages."),
    ],
)
def test_a_place_that_is_absent_or_ambiguous_is_noted(index, query, note):
    assert note in " ".join(index.search(SearchRequest(query)).notes)


def test_a_file_that_is_called_so_is_what_the_query_means(index):
    assert first(index, "Kapitel 3 Entwurf")[0].document.path.endswith("Kapitel_3_Entwurf.txt")
    assert first(index, "Kapitel 2 Entwurf")[1] == "2. Methode"


@pytest.mark.parametrize("query", ["Anlage N Steuer", "item 5 invoice"])
def test_words_that_the_document_has_are_not_reported_as_an_absent_place(index, query):
    assert not any("numbered" in it for it in index.search(SearchRequest(query)).notes)


def test_a_word_that_the_law_lacks_does_not_hide_its_section(index):
    hit, text = first(index, "§ 4a GartO Zinsen")
    assert "Einer genügt" in text
    assert hit.missing_terms == ("Zinsen",)
    for match in ("auto", "all"):
        notes = index.search(SearchRequest("§ 4 GartO Zinsen", match=match)).notes
        assert not any("no document named" in it for it in notes)


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("§ 4 Abs. 3 GartO", ["garto.md"]),
        ("Klausel 4.2 Pachtvertrag", ["Pachtvertrag.txt", "Brief.txt"]),
        ("§ 4a GartO Zinsen", ["garto.md", "Pachtvertrag.txt"]),
    ],
)
def test_beside_the_place_a_partial_match_refers_to_it_or_has_what_is_asked(index, query, names):
    assert [Path(it.document.path).name for it in index.search(SearchRequest(query)).hits] == names


def test_a_list_by_date_shows_the_place_too(index):
    hits = index.search(SearchRequest("Seite 2 Handbuch", sort_by="date")).hits
    assert [it.passages[0].page for it in hits if it.document.path.endswith("Handbuch.pdf")] == [2]


def test_a_word_that_only_cites_is_not_reported_as_absent(index):
    assert not any("occurs" in it for it in index.search(SearchRequest("Klausel 4.2 Pachtvertrag")).notes)


@pytest.mark.parametrize(
    ("path", "section", "start", "end"),
    [
        ("garto.md", "§ 4", "# Kleingartenordnung", "3. Garagen."),
        ("garto.md", "Paragraph 4a", "### § 4a", "Einer genügt."),
        ("garto.md", "§ 4 Abs. 3 GartO", "(3) Feuer", "Erlaubnis."),
        ("Pachtvertrag.txt", "Ziffer 4.2", "4.2 Verzug", "das Gesetz."),
        ("Pachtvertrag.txt", "4.3", "4.3 Bar", "gezahlt."),
        ("licence.txt", "Section 7", "7. Warranty", "tools."),
        ("Satzung.pdf", "1.1", "1.1 Zweck\nWir", "Und Hecken."),
        ("agb.md", "Kauf > § 1", "# Kauf", "Hundert Euro."),
    ],
)
def test_get_document_reads_the_same_place(index, path, section, start, end):
    excerpt = answer(index, "get_document", path=path, section=section).data
    assert excerpt.text.strip().startswith(start)
    assert excerpt.text.strip().endswith(end)
    assert excerpt.total == len(excerpt.text)


def test_a_clause_inside_the_last_chunk_is_not_the_end_of_the_document(index):
    assert (
        "End of document" not in answer(index, "get_document", path="licence.txt", section="Section 7").text
    )


def test_get_document_refuses_an_absent_or_ambiguous_number(index):
    with pytest.raises(NotFound):
        answer(index, "get_document", path="garto.md", section="§ 5")
    with pytest.raises(InvalidRequest, match=r"(?s)Miete > § 1.*Kauf > § 1"):
        answer(index, "get_document", path="agb.md", section="§ 1")
