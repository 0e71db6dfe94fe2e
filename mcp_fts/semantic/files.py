# mypy: disable-error-code="import-not-found, import-untyped"
"""Where a model's files are, and their download: the product's only use of the network."""

import hashlib
import os
import re
from importlib.util import find_spec
from pathlib import Path

from mcp_fts.config import Settings
from mcp_fts.errors import ConfigError

INSTALL = (
    "Semantic search needs the `semantic` extra. Install mcp-fts again as `mcp-fts[semantic]` "
    "(in a checkout: `uv sync --extra semantic`), then run `mcp-fts semantic on`."
)

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_NETWORKS = ("onnx/model.onnx", "model.onnx")
_DESCRIPTIONS = (
    "config.json",
    "config_sentence_transformers.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "1_Pooling/config.json",
)
_FILES = (*_NETWORKS, *(f"{name}_data" for name in _NETWORKS), *_DESCRIPTIONS)


def installed() -> bool:
    return find_spec("fastembed") is not None


def folder(settings: Settings) -> Path:
    """`owner/name` is a model of the hub. Anything else is a path, if relative then to the home folder."""
    name = settings.semantic_model
    if _HUB_NAME.fullmatch(name):
        return settings.home / "models" / name
    return settings.home / Path(name).expanduser()


def network(model: Path) -> str:
    """The ONNX file's name in a model's folder."""
    for name in _NETWORKS:
        if (model / name).is_file():
            return name
    raise ConfigError(f"There is no model in {model}: it has no {' or '.join(_NETWORKS)}.")


def stamp(settings: Settings) -> str:
    """Changes when the model may have, and needs no loading of it."""
    model = folder(settings)
    found = [path.stat() for name in _FILES if (path := model / name).is_file()]
    state = settings.semantic_model, [(status.st_size, status.st_mtime_ns) for status in found]
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


def fetch(settings: Settings) -> None:
    """Download a model of the hub, unless it is here. Its folder appears only when it is whole."""
    name, target = settings.semantic_model, folder(settings)
    if target.exists() or not _HUB_NAME.fullmatch(name):
        return
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import list_repo_files, snapshot_download

    partial = target.with_name(f"{target.name}.partial")
    try:
        offered = list_repo_files(name)
        if not (onnx := next((file for file in _NETWORKS if file in offered), None)):
            raise ConfigError(f"The model {name} has no ONNX file ({' or '.join(_NETWORKS)}).")
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        snapshot_download(name, local_dir=partial, allow_patterns=[*_DESCRIPTIONS, f"{onnx}*"])
        _set_weights_apart(partial / onnx)
        partial.rename(target)
    except ConfigError:
        raise
    except Exception as error:  # the hub's, its HTTP client's or the disk's
        if not target.exists():  # or else another process was quicker
            cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
            raise ConfigError(
                f"The model {name} could not be downloaded ({cause[:200]}). "
                "Try again, or name a folder that holds a model."
            ) from error


def quiet_runtime() -> None:
    """Call this before onnxruntime is imported."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def _set_weights_apart(onnx: Path) -> None:
    """Weights in a file of their own are mapped, not read. Most are of words that no query has."""
    weights = onnx.with_name(f"{onnx.name}_data")
    if weights.exists():
        return
    quiet_runtime()
    from tempfile import TemporaryDirectory

    import onnxruntime

    with TemporaryDirectory(dir=onnx.parent) as scratch:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.optimized_model_filepath = os.path.join(scratch, onnx.name)
        options.add_session_config_entry(
            "session.optimized_model_external_initializers_file_name", weights.name
        )
        onnxruntime.InferenceSession(onnx, options, ["CPUExecutionProvider"])
        for made in (weights, onnx):
            Path(scratch, made.name).replace(made)
