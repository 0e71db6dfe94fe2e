"""Parsed JSON, whose shape no service promises."""

from typing import Any

Parsed = dict[str, Any]

# What reading it raises where it has another shape than expected. It is then indexed as text.
MISSHAPEN = (AttributeError, LookupError, OSError, OverflowError, RecursionError, TypeError, ValueError)
