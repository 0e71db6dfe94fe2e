"""Where the files are that ship beside the code: `config.toml`, `migrations/` and `sql/`."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel holds them inside the package; a checkout has them at its top level.
SHIPPED = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent
