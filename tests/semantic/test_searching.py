"""Searching an index that a real model has embedded."""

import json
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from pyroaring import BitMap

from mcp_fts.config import change_settings, load_settings
from mcp_fts.errors import InvalidRequest
from mcp_fts.index import Index
from mcp_fts.model.search import Filter, SearchRequest
from mcp_fts.search import searcher
from mcp_fts.search.hybrid import fusion
from mcp_fts.store.database import Database
from tests.extract.samples import lines, pdf
from tests.support import answer, write

TEXTS = {
    "cars/policy.txt": "The insurance covers damage to your car after a collision, and theft of the vehicle.",
    "cars/garage.txt": "The mechanic replaced the brakes and changed the engine oil of the car.",
    "pets/vet.txt": "Your dog is due for its rabies shot. Please bring him to the vet on Monday.",
    "pets/cat.txt": "The cat sleeps on the sofa all day and hunts mice at night.",
    "bills/power.txt": "Electricity invoice RE-2024/0816: you used 2,300 kWh, which comes to 812 euros.",
    "bills/water.txt": "Water invoice RE-2024/0817: you used 90 cubic metres, which comes to 310 euros.",
    "notes/attic.txt": "Grandmother's piano, the skis and a box marked RE-2024/0815 are in the attic.",
    "notes/scrap.txt": "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ qs zx lkj",
    "work/handbook.md": (
        "# Handbook\n\n## Parking\n\nSpaces behind the building are for visitors.\n\n"
        "## Leave\n\nEmployees get thirty days of paid annual leave for holidays.\n\n"
        "## Kitchen\n\nPlease empty the dishwasher and wipe the table.\n"
    ),
    "work/pay.txt": "Your monthly pay is 4,000 euros gross, transferred on the last working day.",
    "work/torn.pdf": b"%PDF-1.7\n\0",
}


@pytest.fixture(scope="module")
def index(model, tmp_path_factory):
    top = tmp_path_factory.mktemp("embedded")
    change_settings(top / "home", semantic=True, semantic_model=str(model))
    with Index(settings=load_settings(top / "home")) as index:
        index.add(write(top / "docs", TEXTS))
        assert index.wait(index.sync()).notes == []
        yield index


@pytest.fixture
def copy(index, home, tmp_path):
    """The same, restored from a backup into an index that a test may change."""
    index.backup(tmp_path / "backup.db")
    home.mkdir()
    shutil.copy(index.settings.home / "config.toml", home)
    with Index() as copy:
        copy.restore(tmp_path / "backup.db")
        yield copy


def search(index, query, **options):
    return index.search(SearchRequest(query, **options))


def found(index, query, **options):
    return [Path(hit.document.path).stem for hit in search(index, query, **options).hits]


def change(index, sql):
    with closing(Database(index.path)) as database, database.write() as connection:
        connection.execute(sql)


@pytest.mark.parametrize("mode", ["auto", "hybrid", "semantic"])
@pytest.mark.parametrize(
    ("query", "name"),
    [("puppy vaccination", "vet"), ("feline", "cat"), ("salary", "pay"), ("kitten", "cat")],
)
def test_meaning_finds_what_the_words_do_not(index, query, name, mode):
    assert found(index, query, mode="keyword") == []
    result = search(index, query, mode=mode)
    assert Path(result.hits[0].document.path).stem == name
    assert result.total == len(result.hits) <= 2
    assert all(hit.semantic_only for hit in result.hits)
    assert "similar in meaning" in result.notes[-1]
    assert "Found by meaning" in answer(index, "search", query=query, mode=mode).text


@pytest.mark.parametrize("mode", ["hybrid", "semantic"])
@pytest.mark.parametrize(
    "query",
    [
        "asdfghjkl",
        "xyzzy plugh",
        "qwertyuiop zxcvbnm",
        "flurble wibble znork",
        "medieval falconry",
        "origami",
    ],
)
def test_nonsense_and_absent_subjects_find_nothing(index, query, mode):
    result = search(index, query, mode=mode)
    assert (result.total, result.hits, result.facets) == (0, [], {})


def test_nearness_does_not_depend_on_the_range_of_a_models_cosines(model):
    import numpy as np

    from mcp_fts.semantic.calibration import Calibration
    from mcp_fts.semantic.model import Model

    class Narrow(Model):
        """With a constant dimension added, all its cosines lie above 0.8, as those of the e5 models do."""

        def _embed(self, prefix, texts):
            return np.pad(super()._embed(prefix, texts), ((0, 0), (0, 1)), constant_values=3) / 10**0.5

    values = []
    for each in (Model(model, 1), Narrow(model, 1)):
        direction, offset = Calibration.measure(each).direction(each.query("feline"))
        values.append(each.passages([t for t in TEXTS.values() if isinstance(t, str)]) @ direction - offset)
    assert values[0] == pytest.approx(values[1], abs=0.01)


@pytest.mark.parametrize("weight", [0.6, 0.25, 0, 1])
@pytest.mark.parametrize("query", ["car repair", "invoice RE-2024/0815", "dog or cat at night on the sofa?"])
def test_the_score_is_the_weighted_mean_and_the_sum_of_its_parts(index, query, weight):
    with Index(index.path, replace(index.settings, semantic_weight=weight)) as weighted:
        reply = json.loads(answer(weighted, "search", query=query, json=True).text)
    assert reply["mode"] == "hybrid"
    assert len(reply["documents"]) > 1
    for hit in reply["documents"]:
        mixed = (1 - weight) * hit["keyword_score"] + weight * hit["semantic_score"]
        assert hit["score"] == pytest.approx(mixed, abs=1e-4)
        assert hit["score"] == pytest.approx(sum(hit["score_parts"].values()), abs=1e-4)
    scores = [hit["score"] for hit in reply["documents"]]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("mode", ["hybrid", "semantic"])
def test_meaning_stands_in_for_bare_words_only(index, mode):
    def near(query, **options):
        return set(found(index, f"automobile {query}", mode=mode, **options))

    assert near("") == {"policy", "garage"}
    assert near("-mechanic") == near("NOT mechanic") == {"policy"}
    assert near('"engine oil"') == near("+brakes") == near("file_name:garage") == {"garage"}
    assert near("", filters=(Filter("file_name", value="policy"),)) == {"policy"}
    assert near("", filters=(Filter("collection", value="pets"),)) == near("collection:pets") == set()
    assert set(found(index, "automobile OR feline", mode=mode)) >= {"policy"}
    assert "relax them" in search(index, "automobile", match="all", mode=mode).notes[-1]
    assert near("", match="all") == near("", exact=True) == set()
    assert "The exclusion removed 1 document." in search(index, "automobile -mechanic", mode=mode).notes


@pytest.mark.parametrize("mode", ["hybrid", "semantic"])
def test_an_identifier_comes_first_and_has_no_neighbours(index, mode):
    assert found(index, "RE-2024/0815", mode=mode) == ["attic"]
    assert found(index, "RE-2024/0818", mode=mode) == []
    first, *others = found(index, "electricity invoice RE-2024/0815", mode=mode)
    assert (first, others[0]) == ("attic", "power")


def test_totals_and_facets_count_both_kinds_and_say_so(index):
    result = search(index, "vehicle")
    assert [hit.semantic_only for hit in result.hits] == [False, True]
    assert result.total == 2
    assert [(each.value, each.count) for each in result.facets["collection"]] == [("cars", 2)]
    assert "The total and the facets count 1 document by the words, and 1 more by meaning." in result.notes


def test_every_page_and_order_lists_the_same_documents(index):
    query = "euros for the dog, the cat and the automobile?"
    every = found(index, query)
    assert len(every) == search(index, query).total > 4
    assert [name for page in (1, 2, 3, 4) for name in found(index, query, page=page, page_size=2)] == every
    assert found(index, query, sort_order="asc") == every[::-1]
    assert sorted(found(index, query, sort_by="file_size")) == sorted(every)


def test_the_passage_is_the_nearest_one(index):
    [passage] = search(index, "vacation entitlement", passages=1).hits[0].passages
    assert (passage.heading, passage.highlights) == ("Handbook > Leave", ())
    assert "thirty days" in passage.text


def test_a_document_without_vectors_is_not_held_back(copy):
    def scores():
        return {Path(hit.document.path).stem: hit for hit in search(copy, "car brakes oil engine theft").hits}

    assert scores()["garage"].score == 1
    change(copy, "DELETE FROM vectors WHERE chunk_id IN (SELECT id FROM chunks WHERE text LIKE '%brakes%')")
    assert scores()["garage"].score == 1
    assert any(note.startswith("Only 11 of 12 chunks") for note in search(copy, "car").notes)
    assert search(copy, "torn").hits[0].score == 1  # it has no text at all

    change(copy, "DELETE FROM vectors")
    result = search(copy, "car", mode="semantic")
    assert (result.mode, result.total) == ("keyword", 2)
    assert "nothing is embedded yet" in result.notes[0]


def test_a_backup_brings_its_vectors_and_a_removal_takes_them(copy, index):
    assert found(copy, "feline") == ["cat"]
    assert copy.check() == []
    copy.wait(copy.remove(collection="pets"))
    assert found(copy, "feline") == []
    assert found(index, "feline") == ["cat"]


def test_vectors_of_another_model_are_not_used(copy, model, home, tmp_path):
    other = shutil.copytree(model, tmp_path / "other", copy_function=lambda a, b: Path(b).symlink_to(a))
    change_settings(home, semantic_model=str(other))
    assert found(copy, "feline") == ["cat"]  # the same model under another name

    write(other, {"1_Pooling/config.json": '{"pooling_mode_cls_token": true}'})
    result = search(copy, "car")
    assert (result.mode, result.total) == ("keyword", 2)
    assert "not of the model that is set now" in result.notes[0]


def test_a_search_never_downloads(copy, home):
    change_settings(home, semantic_model="Xenova/all-MiniLM-L6-v2")
    assert "There is no model in" in search(copy, "car").notes[0]
    assert not (home / "models").exists()


def test_off_is_off(copy, home):
    change_settings(home, semantic=False)
    assert (search(copy, "feline").mode, found(copy, "feline")) == ("keyword", [])
    with pytest.raises(InvalidRequest, match="mcp-fts semantic on"):
        search(copy, "feline", mode="hybrid")


def test_neighbours(index, monkeypatch):
    ids = {Path(hit.document.path).stem: hit.document.id for hit in search(index, "*", page_size=20).hits}
    with closing(Database(index.path)) as database, database.read() as connection:

        def neighbours(name, among=None):
            return fusion.neighbours(connection, index.settings, ids[name], among and BitMap(among), 3)

        assert next(iter(neighbours("power"))) == ids["water"]
        assert len(neighbours("power")) < 3  # the others are unrelated
        monkeypatch.setattr(fusion, "LEAST_COSINE", -1)
        assert len(neighbours("power")) == 3
        there = neighbours("power", {ids["handbook"], ids["power"]})[ids["handbook"]]
        assert neighbours("handbook", {ids["power"]}) == {ids["power"]: pytest.approx(there, abs=1e-4)}
        assert neighbours("torn") == {}


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        *((word, True) for word in ["RE-2024/0815", "47110815", "A380", "max_size", "getUser", "os.path"]),
        *((word, False) for word in ["1990s", "20-jährig", "2024", "3D", "E-Mail", "z.B", "and/or", "NASA"]),
    ],
)
def test_what_counts_as_an_identifier(index, word, expected):
    with closing(Database(index.path)) as database, database.read() as connection:
        meaning = searcher.search(connection, SearchRequest(f"car {word}"), index.settings).ranker.semantic
    assert bool(meaning.identifiers) == expected


def test_a_cited_section_comes_first_in_a_hybrid_search(copy, tmp_path):
    law = "# Gartenordnung\n\n## § 4 Lauben\n\nSie sind klein.\n\n## § 9 Ausnahmen\n\nZiffer 4 gilt nicht.\n"
    copy.add(write(tmp_path / "law", {"garten.md": law}))
    copy.wait(copy.sync())
    result = search(copy, "Ziffer 4 Gartenordnung")
    assert result.mode == "hybrid"
    assert [it.heading for it in result.hits[0].passages] == ["Gartenordnung > § 4 Lauben"]


def test_a_page_that_gives_way_to_a_similar_one_is_still_named(copy, tmp_path):
    pages = [f"Invoice {n} for tax, rent, power and water goes to the bank, says Mr Hound." for n in (1, 2)]
    pages.append("The dog barks at the dogs and the puppy.")
    copy.add(write(tmp_path / "pets", {"kennel.pdf": pdf(*map(lines, pages))}))
    copy.wait(copy.sync())
    [hit] = [it for it in search(copy, "hound OR canine OR terrier").hits if "kennel" in it.document.path]
    assert sorted([*(it.page for it in hit.passages), *hit.best_pages]) == [1, 2, 3]
