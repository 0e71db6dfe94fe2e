"""The citations that a query has."""

import pytest

from mcp_fts.query.citations import citations


@pytest.mark.parametrize(
    ("query", "steps", "abbreviation"),
    [
        ("§ 35a Abs. 3 EStG", "§ 35a, paragraph 3", "EStG"),
        ("Was gilt nach §7 SGB II?", "§ 7", "SGB II"),
        ("Paragraph 556 Absatz 3 S. 2 Nr. 1", "§ 556, paragraph 3, sentence 2, point 1", ""),
        ("§ 823 II 1 BGB", "§ 823, paragraph 2, sentence 1", "BGB"),
        ("Art. 5 des GG", "article 5", "GG"),
        ("Ziffer 4.2 Mietvertrag", "clause 4.2", ""),
        ("section 4(b) of the licence", "section 4, paragraph b", ""),
        ("Part II, Item 7A", "part II, item 7A", ""),
        ("manual p. 12", "page 12", ""),
    ],
)
def test_a_citation_has_its_numbers_and_its_law(query, steps, abbreviation):
    [found] = citations(query)
    assert ", ".join(f"{it.kind} {it.number}" for it in found.steps) == steps
    assert found.abbreviation == abbreviation


@pytest.mark.parametrize(
    "query",
    ["Startseite 7", "U.S. 2020", "Artikel 4711-08", "part a whole", '"§ 4"', "-§ 4", "§ 4 " + "Wort " * 100],
)
def test_other_numbers_and_pasted_texts_cite_nothing(query):
    assert citations(query) == []
