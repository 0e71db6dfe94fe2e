# mypy: disable-error-code="import-not-found"
"""What a worker process does for the crawler's embedder."""

import numpy as np

from mcp_fts.config import Settings
from mcp_fts.errors import ConfigError
from mcp_fts.semantic import files
from mcp_fts.semantic.calibration import Calibration
from mcp_fts.semantic.model import Floats, load
from mcp_fts.store.tables.vectors import StoredModel


def fetch_model(settings: Settings, stored: StoredModel | None) -> tuple[StoredModel, bool]:
    """The row for the model that the settings name, and whether its vectors are the stored one's."""
    files.fetch(settings)
    model, source = load(settings, settings.cores)
    if stored and Calibration.stored(stored.landmarks, stored.spread).is_of(model):
        return stored._replace(name=settings.semantic_model, source=source), True
    calibration = Calibration.measure(model)
    return StoredModel(settings.semantic_model, source, calibration.landmarks(), calibration.spread), False


def embed(settings: Settings, texts: list[str], source: str) -> list[bytes]:
    model, loaded = load(settings, settings.cores)
    if loaded != source:
        raise ConfigError("The model's files changed while it was in use. The next sync goes on.")
    return quantised(model.passages(texts))


def quantised(vectors: Floats) -> list[bytes]:
    """A byte for each dimension: a quarter of the room, and a cosine moves by less than 0.002."""
    largest = np.abs(vectors).max(axis=1, keepdims=True).clip(min=1e-9)
    return [row.tobytes() for row in np.rint(127 * vectors / largest).astype(np.int8)]
