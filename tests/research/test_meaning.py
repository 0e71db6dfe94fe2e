"""Explanations and similar documents where there are vectors."""

from itertools import product
from pathlib import Path

import pytest

from mcp_fts.index import Index
from mcp_fts.model.search import Filter, SearchRequest
from mcp_fts.operations.call import Call
from mcp_fts.operations.explore import explain, find_similar
from mcp_fts.research.results import all_hits
from mcp_fts.semantic import files
from tests.research.test_profile import place
from tests.support import write

TEXTS = {
    "doctor.txt": "The physician examined the patient and prescribed antibiotics for the infection.",
    "clinic.txt": "A doctor at our hospital treats sick people with medicine.",
    "car.txt": "The mechanic replaced the brakes and examined the engine of the car.",
    "cake.md": "Whisk eggs and sugar, fold in flour, then bake for an hour.",
}


@pytest.mark.skipif(not files.installed(), reason="needs the semantic extra")
def test_meaning_is_explained_exported_and_finds_similar_documents(docs, home):
    from huggingface_hub import snapshot_download

    model = snapshot_download("Xenova/all-MiniLM-L6-v2", allow_patterns=["*.json", "onnx/model.onnx"])
    write(home, {"config.toml": f"semantic = true\nsemantic_model = '{model}'\nworkers = 1"})
    with Index() as index:
        index.add(write(docs, TEXTS))
        index.wait(index.sync())

        shared = {
            Path(it.document.path).name: it for it in find_similar(Call(index), path="doctor.txt").documents
        }
        assert (shared["clinic.txt"].shared_terms, shared["car.txt"].shared_terms) == ([], ["examined"])
        assert shared["clinic.txt"].cosine > (shared["car.txt"].cosine or 0)
        assert "cake.md" not in shared  # it is the nearest of what is left, but unrelated

        queries = ["doctor treats illness", "examined", "physician examined -infection"]
        filters = [(), (Filter("file_extension", value="md"),)]
        statuses = set()
        for query, mode, given in product(queries, ["hybrid", "semantic"], filters):
            request = SearchRequest(query, filters=given, mode=mode)
            with index.read() as connection:
                assert len(all_hits(connection, index.settings, request)) == index.search(request).total
            for name in TEXTS:
                verdict = explain(Call(index), request, path=name).verdict
                rank, hit = place(index, request, verdict.document.path)
                assert (verdict.rank, verdict.score) == (rank, hit and pytest.approx(hit.score))
                assert verdict.reasons
                assert hit or verdict.remedy
                statuses.add(verdict.status)
        assert statuses >= {"ranked", "not matched"}
        by_meaning = explain(Call(index), SearchRequest("physician"), path="clinic.txt").verdict
        assert "found by its meaning" in " ".join(by_meaning.reasons)
