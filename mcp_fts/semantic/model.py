# mypy: disable-error-code="import-not-found, no-any-return"
"""An embedding model, run on the CPU by fastembed from a folder in the layout of the Hugging Face hub."""

import json
import re
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from mcp_fts.config import Settings
from mcp_fts.errors import ConfigError
from mcp_fts.semantic import files

Floats: TypeAlias = NDArray[np.float32]

# The E5 family needs its prefixes, but does not declare them.
_E5 = re.compile(r"(?i)\be5[-_](small|base|large)")
_E5_PROMPTS = {"query": "query: ", "passage": "passage: "}
_PROBE = "Der Vertrag endet im Mai. The tenant keeps a dog."

_loading = threading.Lock()


class Model:
    """An embedding model, whose vectors have length 1."""

    def __init__(self, folder: Path, threads: int) -> None:
        files.quiet_runtime()
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType

        network = files.network(folder)
        try:
            config = _json(folder / "config.json")
            pooling = _json(folder / "1_Pooling" / "config.json")
            prompts = _json(folder / "config_sentence_transformers.json").get("prompts")
            if not prompts:
                prompts = _E5_PROMPTS if _E5.search(f"{folder.name} {config.get('_name_or_path')}") else {}
            self._query_prefix: str = prompts.get("query", "")
            self._passage_prefix: str = prompts.get("passage") or prompts.get("document", "")
            kind = PoolingType.MEAN
            if pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls":
                kind = PoolingType.CLS
            elif pooling.get("pooling_mode_lasttoken") or pooling.get("pooling_mode") == "lasttoken":
                kind = PoolingType.LAST_TOKEN
            name = uuid4().hex  # fastembed keeps one registry for the process, and no name can be reused
            dimensions = config.get("hidden_size", 0)
            TextEmbedding.add_custom_model(name, kind, True, ModelSource(hf=name), dimensions, network)
            self._model = TextEmbedding(
                name, str(folder), threads, ["CPUExecutionProvider"], specific_model_path=str(folder)
            )
            # A model is known by what it does, wherever its files lie and whatever they are called.
            self.probe: Floats = self.passages([_PROBE])[0, :]
        except Exception as error:  # onnxruntime's and the tokenizer's have no narrower base
            raise ConfigError(f"The model in {folder} cannot be used: {str(error)[:300]}") from error

    def query(self, text: str) -> Floats:
        return self.queries([text])[0, :]

    def queries(self, texts: Sequence[str]) -> Floats:
        return self._embed(self._query_prefix, texts)

    def passages(self, texts: Sequence[str]) -> Floats:
        return self._embed(self._passage_prefix, texts)

    def _embed(self, prefix: str, texts: Sequence[str]) -> Floats:
        # One by one: no time goes into padding, and no vector depends on the other texts of its batch.
        return np.array(list(self._model.embed([prefix + text for text in texts], batch_size=1)), np.float32)


def load(settings: Settings, threads: int = 1) -> tuple[Model, str]:
    """The model that the settings name, and the stamp of its files. It is kept, and never downloaded."""
    with _loading:
        source = files.stamp(settings)
        return _load(files.folder(settings), source, threads), source


@lru_cache(maxsize=1)
def _load(folder: Path, source: str, threads: int) -> Model:
    return Model(folder, threads)


def _json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
