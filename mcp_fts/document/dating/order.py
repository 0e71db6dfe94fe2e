"""Whether a document writes the day or the month first, as in 03/04/2024."""

import re

# Signs that the day comes first, and that the month does.
_BY_DATES = (
    re.compile(r"(?<![\d/-])(?:1[3-9]|2\d|3[01])([/-])\d\d?\1\d\d|^(?:1[3-9]|2\d|3[01])/[01]\d ", re.M),
    re.compile(r"(?<![\d/-])\d\d?([/-])(?:1[3-9]|2\d|3[01])\1\d\d|^[01]\d/(?:1[3-9]|2\d|3[01]) ", re.M),
)
_BY_COUNTRY = (
    re.compile(r"[£€₹]|\b(?:EUR|GBP|CHF|AUD|NZD|VAT|GST|MwSt|USt)\b"),
    re.compile(r"[a-z],? [A-Z]{2},? \d{5}\b|\bUSA\b|United States|(?i:sales tax)"),
)


def is_day_first(text: str, language: str | None) -> bool | None:
    """Tell by the text's other dates, or else by its country and language. None if they leave it open."""
    for day_first, month_first in (_BY_DATES, _BY_COUNTRY):
        signs = bool(day_first.search(text)), bool(month_first.search(text))
        if any(signs):
            return None if all(signs) else signs[0]
    return True if language == "de" else None
