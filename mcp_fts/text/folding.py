"""Letter case, composition and spacing, which make no difference to a value."""

import unicodedata


def fold(value: str) -> str:
    """A facet's value as it is compared: whatever its letter case, composition and spacing."""
    return " ".join(unicodedata.normalize("NFC", value.casefold()).split())
