"""The text that is stored and indexed.

FTS5's own tokenizer does the indexing, so that it runs in C and any SQLite can read the file. Where that
tokenizer would cut in the wrong place, the stored text steers it with invisible marks, which `visible`
takes out again.
"""

import re
import unicodedata

# Raise this when the same file would give other chunks or words: every document is then read again.
TEXT_VERSION = 4

BREAK = "\u200b"  # ends a word where the script has no spaces
# The tokenizer drops signs but keeps variation selectors, so these tell C++ and C# from C.
SIGN_MARKS = {"++": "\ufe00", "#": "\ufe01"}

# Thai, Lao, Myanmar and Khmer letters, kana, Han and Hangul: each character is indexed as a word.
UNSPACED = (
    "\u0e01-\u0e30\u0e40-\u0e46\u0e81-\u0eb0\u0ec0-\u0ec6\u1000-\u102a\u1780-\u17b3"
    "\u3005-\u3007\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
)
_VOWEL_SIGNS = "\u0e31-\u0e3a\u0e47-\u0e4e\u0eb1-\u0ebc\u0ec8-\u0ecd\u102b-\u103e\u17b4-\u17d3"
# What the tokenizer would take for letters: symbols newer than its Unicode 6.1 tables, and private ones,
# such as the bullets of symbol fonts.
_SYMBOLS = "\u20ba-\u20c1\u23f4-\u23ff\u2b4d-\u2bff\ue000-\uf8ff\U0001f000-\U0001faff"

_CONTROLS = bytes([*range(9), 11, 12, *range(14, 32), 127])
_NO_CONTROLS = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
# U+0640, the tatweel, only stretches an Arabic word to fill its line.
_KINDS = {
    "drop": "\xad\u034f\u0640\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\ufffe\uffff",
    "space": "\x80-\xa0\u2000-\u200a\u2028\u2029\u202f\u205f\u3000",
    "surrogate": "\ud800-\udfff",
    "variant": "\ufb00-\ufdff\ufe70-\ufefc\uff01-\uffdc\u2f00-\u2fd5\U0001d400-\U0001d7ff",
}
# Such large sets are slow to compile, and many commands need none, so these three are left to `re`'s cache.
# It scans quickly for a pattern that starts with one set, so the kind is told by looking back.
_CHANGED = (
    "[{drop}{space}{surrogate}{variant}](?:(?P<drop>(?<=[{drop}]))|(?P<space>(?<=[{space}]))"
    "|(?P<surrogate>(?<=[{surrogate}]))|[{variant}]*)".format_map(_KINDS)
)
_UNUSUAL = "[\x80-\xa0\xad\xb2\xb3\xb9\u0300-\u200f\u2028-\U0010ffff]"
_ALONE = f"[{UNSPACED}{_SYMBOLS}][{UNSPACED}{_SYMBOLS}{_VOWEL_SIGNS}]*"
_LETTER = re.compile(f".[{_VOWEL_SIGNS}]*")
_REPLACEMENTS = {"drop": "", "space": " ", "surrogate": "\ufffd"}
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_RAISED = re.compile("[¹²³⁰⁴-⁹]+")
_UNIT = re.compile(r"(?<![^\W\d_])[^\W\d_A-Z]{1,2}$")
# Each starts with its literal, which `re` finds quickly.
_SIGNS = {
    "++": re.compile(r"\+\+(?<=[^\W\d_]\+\+)(?![+a-zA-Z])"),
    "#": re.compile(r"#(?<=\b[^\W\d_]#)(?![\w#])"),
}
# A bank runs the fields of a payment together: EREF+7001MREF+KM44CRED+DE11.
_SEPA_KEYS = "EREF|KREF|MREF|CRED|DEBT|SVWZ|ABWA|ABWE|COAM|OAMT|PURP|IBAN"
_SEPA_CLUE = re.compile(rf"\+(?<=(?:{_SEPA_KEYS})\+)")
_SEPA_KEY = re.compile(rf"(?<=[^\W_])(?=(?:{_SEPA_KEYS})\+)")
MARKS = (BREAK, *SIGN_MARKS.values())


def clean(text: str) -> str:
    """Return one spelling for text that looks the same, without what cannot be stored. Lines stay lines."""
    text = _without_controls(text)
    return _unified(text) if _is_unusual(text) else text


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def normalise(text: str) -> str:
    """Return the text as it is stored and indexed: clean, and marked for the tokenizer."""
    text = _without_controls(text)
    if unusual := _is_unusual(text):
        text = _unified(text)
    for sign, pattern in _SIGNS.items():
        if sign[0] in text:
            text = pattern.sub(SIGN_MARKS[sign] + sign, text)
    if _SEPA_CLUE.search(text):
        text = _SEPA_KEY.sub(BREAK, text)
    if not unusual:
        return text
    text = _RAISED.sub(_apart, text)
    return re.sub(_ALONE, lambda run: BREAK + BREAK.join(_LETTER.findall(run[0])) + BREAK, text)


def visible(text: str) -> str:
    """Return stored text as a reader sees it."""
    for mark in MARKS:
        text = text.replace(mark, "")
    return text


def spelled(word: str) -> str:
    """Return an indexed word as a user would type it."""
    for sign, mark in SIGN_MARKS.items():
        word = word.replace(mark, sign)
    return word


def _apart(raised: re.Match[str]) -> str:
    """Return a footnote's mark apart from its word or amount. A unit such as m² stays one word."""
    text, (start, end) = raised.string, raised.span()
    if raised[0] in "²³" and _UNIT.search(text, max(start - 2, 0), start):
        return raised[0]
    return BREAK * text[start - 1 : start].isalnum() + raised[0] + BREAK * text[end : end + 1].isalnum()


def _without_controls(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    utf8 = text.encode(errors="surrogatepass")  # bytes translate several times as fast as a pattern scans
    changed = utf8.translate(_NO_CONTROLS)
    return text if changed == utf8 else changed.decode(errors="surrogatepass")


def _is_unusual(text: str) -> bool:
    return not text.isascii() and bool(re.search(_UNUSUAL, text))


def _unified(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub(_CHANGED, _replace, text))


def _replace(found: re.Match[str]) -> str:
    if found.lastgroup in _REPLACEMENTS:
        return _REPLACEMENTS[found.lastgroup]
    return unicodedata.normalize("NFKC", found[0])  # ligatures, full-width and mathematical letters
