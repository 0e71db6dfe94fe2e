import random
from itertools import combinations
from pathlib import Path

import pytest

from mcp_fts.errors import InvalidRequest
from mcp_fts.model.search import Filter
from mcp_fts.operations.call import Call
from mcp_fts.operations.explore import find_duplicates
from mcp_fts.operations.sandbox import SandboxedCall
from mcp_fts.research import duplicates, minhash, wording
from tests.support import answer, index_of


def groups(found, library):
    return [[Path(each.path).relative_to(library).as_posix() for each in g.documents] for g in found.groups]


def test_identical_files_and_archives_are_grouped_with_the_original_first(index, library):
    found = find_duplicates(Call(index), kind="identical")
    assert groups(found, library) == [
        ["birds/a.zip", "birds/backup/a.zip"],
        ["birds/heron.txt", "birds/heron - Kopie.txt"],
    ]
    assert found.wasted == sum((library / name).stat().st_size for name in ("birds/a.zip", "birds/heron.txt"))


def test_one_letter_in_two_formats_is_near_and_the_newer_is_kept(index, library):
    letters = (Filter("collection", value="letters"),)
    found = find_duplicates(Call(index), filters=letters)
    assert groups(found, library) == [["letters/roof.docx", "letters/roof.pdf"]]
    assert 0.95 < found.groups[0].documents[1].similarity < 1
    assert find_duplicates(Call(index), threshold=1, filters=letters).total == 0
    assert (
        find_duplicates(
            Call(index),
        ).total
        == 3
    )


def test_equal_titles(index, library):
    assert groups(find_duplicates(Call(index), kind="title"), library) == [
        ["birds/a.zip", "birds/backup/a.zip"]
    ]


def test_layout_case_and_signs_do_not_count():
    typeset = minhash.shingles(["Größe: „sehr\ngut“ – ", "oder NICHT?"])
    assert typeset.tolist() == minhash.shingles(['größe "sehr gut", oder nicht']).tolist()
    assert [len(minhash.shingles([text])) for text in ("–", "a", "a b", "a b a b a")] == [0, 1, 1, 2]


def edited(words, share, chance):
    return [f"x{chance.random()}" if chance.random() < share else word for word in words]


@pytest.mark.parametrize("threshold", [0.5, 0.7, 0.85, 0.95])
def test_it_finds_what_comparing_all_pairs_finds(threshold):
    chance, texts = random.Random(1), []
    for _ in range(60):
        words = [f"w{chance.randrange(3000)}" for _ in range(chance.choice([8, 60, 900]))]
        changed = edited(words, chance.random() * 0.2 * (1.1 - threshold), chance)
        texts += [" ".join(words), " ".join(changed[: round(len(words) * chance.uniform(threshold, 1))])]
    sets = [minhash.shingles([text]) for text in texts]
    pairs = {
        (b, a) for a, b in combinations(range(120), 2) if minhash.similarity(sets[a], sets[b]) >= threshold
    }
    assert 10 < len(pairs) < 60
    assert {found[:2] for found in minhash.followers(range(120), lambda n: [texts[n]], threshold)} == pairs


def test_texts_from_one_template_are_not_all_compared_and_their_twins_are_found():
    chance, reads = random.Random(2), []
    template = [f"w{number}" for number in range(150)]
    texts = [" ".join([*template, *(f"x{chance.random()}" for _ in range(40))]) for _ in range(300)]
    texts += [text + " paid" for text in texts[-20:]]

    def read(number):
        reads.append(number)
        return [texts[number]]

    found = minhash.followers(range(320), read, 0.85)
    assert [pair[:2] for pair in found] == [(number, number - 20) for number in range(300, 320)]
    assert len(reads) <= 5 * len(texts)


def test_bills_are_no_duplicates_and_drafts_are_versions_by_their_own_date(tmp_path):
    terms = " ".join(f"Absatz{chr(97 + n % 26)}{chr(97 + n // 26)} gilt für beide Seiten." for n in range(90))
    files = {
        f"Rechnung ({month}).txt": f"Rechnungsdatum: 03.{month:02}.2024\nBetrag: {month}9,99 EUR\n{terms}"
        for month in range(1, 13)
    }
    clauses = terms.replace("beide Seiten", "den Verlag")
    files["Vertrag neu.txt"] = f"Stand: 07.02.2023\nDie Haftung ist auf den Auftragswert begrenzt.\n{clauses}"
    files["Vertrag.txt"] = f"Stand: 09.01.2023\nDie Auftragnehmerin haftet ohne Grenze.\n{clauses}"
    files["Vertrag Entwurf.txt"] = files["Vertrag neu.txt"].replace("07.02.2023", "02.01.2023")
    with index_of(tmp_path, files) as index:
        found = answer(index, "find_duplicates")
    assert groups(found.data, tmp_path / "docs") == [
        ["Vertrag neu.txt", "Vertrag.txt", "Vertrag Entwurf.txt"]
    ]
    assert (found.data.wasted, found.data.series, found.data.groups[0].keep) == (0, 12, None)
    assert "3 versions" in found.text
    assert "keep" not in found.text


def test_two_transactions_on_one_form_are_no_versions(tmp_path):
    terms = " ".join(f"Absatz{chr(97 + n % 26)}{chr(97 + n // 26)} gilt für beide Seiten." for n in range(90))
    files = {
        "a.txt": f"Auftrag 70113\nKauf von Anteilen am weltweiten Fonds\nEndbetrag 50,00 EUR\n{terms}",
        "b.txt": f"Auftrag 70954\nVerkauf einer Anleihe des Bundes\nEndbetrag 70,00 EUR\n{terms}",
    }
    with index_of(tmp_path, files) as index:
        assert not answer(index, "find_duplicates").data.groups


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Mieter zahlt Vermieter", "Vermieter zahlt Mieter"),
        ("☒ Ja ☐ Nein", "☐ Ja ☒ Nein"),
        ("5 €", "5 $"),
        ("a | 5", "a |  | 5"),
        ("5", "-5"),
    ],
)
def test_texts_with_the_same_words_may_say_different_things(one, other):
    assert wording.of([one]).key != wording.of([other]).key


def test_a_tool_is_refused_a_comparison_that_would_outlast_its_client(index, monkeypatch):
    monkeypatch.setattr(duplicates, "MAX_CHUNKS", 2)
    with pytest.raises(InvalidRequest, match="Narrow the documents"):
        find_duplicates(SandboxedCall(index))
    assert find_duplicates(SandboxedCall(index), kind="identical").total
    assert find_duplicates(Call(index)).total


def test_equal_texts_have_one_leader():
    words = [f"w{number}" for number in range(300)]
    far, near = ([*words[:-count], *(f"x{count}y{n}" for n in range(count))] for count in (36, 1))
    texts = [far, words, [*(f"z{n}" for n in range(20)), *near[20:]], words]
    leaders = {a: b for a, b, _ in minhash.followers(range(4), lambda n: [" ".join(texts[n])], 0.85)}
    assert leaders == {1: 0, 3: 0}
