"""Letter case, composition and spacing, which make no difference to a value."""

import re
import unicodedata

_NOT_WORD = re.compile(r"[\W_]+")


def fold(value: str) -> str:
    """A facet's value as it is compared: whatever its letter case, composition and spacing."""
    return " ".join(unicodedata.normalize("NFC", value.casefold()).split())


def letters(text: str) -> str:
    """Return a text's letters and digits alone: what is left of it without markup, spacing and signs."""
    return _NOT_WORD.sub("", text)
