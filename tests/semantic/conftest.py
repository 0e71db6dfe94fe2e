from pathlib import Path

import pytest

from mcp_fts.semantic import files
from tests.crawl.harness import Site

SMALL_MODEL = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture(scope="session")
def model():
    """The folder of a real, small, English model. The hub's cache keeps it between runs."""
    if not files.installed():
        pytest.skip("needs the semantic extra")
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(SMALL_MODEL, allow_patterns=["*.json", "onnx/model.onnx"]))


@pytest.fixture
def site(home, docs):
    yield (site := Site(home, docs))
    site.close()


@pytest.fixture
def without_extra(tmp_path):
    """A PYTHONPATH under which the extra's packages cannot be imported."""
    (folder := tmp_path / "bare").mkdir()
    hidden = ["fastembed", "onnxruntime", "huggingface_hub", "tokenizers"]
    (folder / "sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({hidden}))\n")
    return folder
