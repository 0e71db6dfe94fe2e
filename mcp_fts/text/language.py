"""The language of a document."""

import re
from functools import cache
from typing import TYPE_CHECKING

from mcp_fts.text.normalise import visible

if TYPE_CHECKING:
    from lingua import LanguageDetector

# Each language costs time and memory in every worker, and lingua takes any other for one of these.
_LANGUAGES = "de en fr es it pt nl sv da nb fi pl cs hu ro hr tr vi id ru uk el ar fa he hi th zh ja ko"

# Frequent words that German and English share neither with each other nor with their neighbours.
_GERMAN = (
    "und ist nicht ein eine einen einem einer eines mit von für auf auch sich wird werden wurde sind zu zum "
    "zur im vom beim bei nach oder aus über wenn dass ich wir sie ihr ihre kann können diese dieser dieses "
    "nur noch bitte durch"
)
_ENGLISH = (
    "the and that this with from which you your not have been were would should it its they their there "
    "these when what if or be can"
)
_FUNCTION_WORDS = {"de": frozenset(_GERMAN.split()), "en": frozenset(_ENGLISH.split())}
_FUNCTION_WORD_SHARE, _FUNCTION_WORD_COUNT = 1 / 14, 6  # either is enough

_WINDOWS, _WINDOW = 4, 300  # the sample: so many stretches of so many characters
_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\0-\u036f\u1e00-\u1eff]+")
_LINGUA_WORDS = 60
# In a short text trigrams are weak evidence, so German and English have the benefit of the doubt.
_SHORT, _HOME_ADVANTAGE = 120, 8
_FEW_PLAIN_WORDS = re.compile(r"[a-zäöüß]+(?: [a-zäöüß]+){,2}")


def detect(text: str) -> str | None:
    """The ISO 639-1 code; None for text without letters."""
    sample = visible(_sample(text)).lower()
    words = _WORD.findall(sample)
    if not words:
        return None
    others = [] if sample.isascii() else _OTHER_SCRIPT.findall(sample)
    if 5 * len("".join(others)) > len("".join(words)):  # the Latin words are names, code or quotations
        return _by_lingua(others)
    return _evident(words) or _by_lingua(words)


def _sample(text: str) -> str:
    """Stretches from all over the text, since it may begin with a menu, a licence or an abstract."""
    if len(text) <= _WINDOWS * _WINDOW:
        return text
    step = len(text) // _WINDOWS
    starts = (number * step + (step - _WINDOW) // 2 for number in range(_WINDOWS))
    return " ".join(text[start : start + _WINDOW] for start in starts)


def _evident(words: list[str]) -> str | None:
    """Plain German or English shows in its small words, at a small part of lingua's cost."""
    german, english = (sum(map(_FUNCTION_WORDS[code].__contains__, words)) for code in ("de", "en"))
    if max(german, english) >= max(
        3 * min(german, english), min(len(words) * _FUNCTION_WORD_SHARE, _FUNCTION_WORD_COUNT)
    ):
        return "de" if german > english else "en"
    return None


def _by_lingua(words: list[str]) -> str | None:
    sample = " ".join(words[:: len(words) // _LINGUA_WORDS + 1])
    scores = {
        str(found.language.iso_code_639_1.name).lower(): found.value
        for found in _detector().compute_language_confidence_values(sample)
    }
    if _FEW_PLAIN_WORDS.fullmatch(sample):
        scores = {code: scores[code] for code in _FUNCTION_WORDS}
    elif len(sample) < _SHORT:
        for code in _FUNCTION_WORDS:
            scores[code] *= _HOME_ADVANTAGE
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


@cache
def _detector() -> "LanguageDetector":
    from lingua import IsoCode639_1, LanguageDetectorBuilder

    codes = (getattr(IsoCode639_1, code.upper()) for code in _LANGUAGES.split())
    # The high-accuracy models take some 30 MB for each language.
    return LanguageDetectorBuilder.from_iso_codes_639_1(*codes).with_low_accuracy_mode().build()
