"""Other ways to write an amount, a joined word, a street or a gendered noun."""

import re

from mcp_fts.text.tokens import camel_parts

# Sänger*innen, Sänger:in, Sänger_innen, Sänger/-innen, Sänger(innen) and SängerInnen. Not log*in.
GENDERED = re.compile(
    r"\b([A-ZÄÖÜ][^\W\d_]{3,}?|[^\W\d_]{4,}?(?=\W{0,2}_?[iI]nnen))(?:[*:_(]|/-?|(?=Innen))([iI]n(?:nen)?)\b\)?"
)

_GROUPED_NUMBER = re.compile(r"(?<![\w.,])[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?!\w|\1\d)")
_PLAIN_NUMBER = re.compile(r"(?<![\w.,])[1-9]\d{3,14}(?!\w)")
# Not 3.11 or 10.30, which are likelier a version or a time.
_AMOUNT = re.compile(r"(?!\d\d?\.\d\d$)([1-9]\d{0,2}(?:[.,'’ ]?\d{3}){0,5}|0)[.,](\d\d)", re.A)
_STREET = re.compile(r"(?i)(?:(?<=[^\W\d][ -])|(?<=[^\W\d]{3}))str(?:aße|asse)\b")
_SHORT_STREET = re.compile(r"(?:(?<=[^\W\d]{3})str|\bStr)\b")
_JOINER = re.compile(r"(?<=[^\W_])[-‐‑_/](?=[^\W_])")
_CAMEL_CASE = re.compile(r"[A-Za-z0-9]+")


def respellings(text: str) -> list[str]:
    """What else a writer might have typed for this text. Separators are not indexed, so any will do."""
    priced = _AMOUNT.fullmatch(text)
    texts = (text, priced[1]) if priced and priced[2] == "00" else (text,)  # 120,00 to 120
    found = (*texts, *(other for each in texts for other in _respelt(each)))
    return [other for other in dict.fromkeys(found) if other != text]


def amount(text: str) -> re.Pattern[str] | None:
    """For an amount with cents, a pattern of its spellings. Its words alone are in 1.234,56 and in 234 56."""
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    whole, cents = re.sub(r"\D", "", found[1]), found[2]
    groups = f"{int(whole):,}".split(",")
    start, end = r"(?<!\d)", rf"[.,]{cents}(?!\d)"
    if len(groups[0]) == 3:
        # After "1." it is the end of a larger amount, but after "19.99," the next of a list.
        start += r"(?:(?<!\d[.,'’])|(?<=[.,]\d\d,))"
    if cents == "00":
        bare = r"(?![.,'’]?\d)"
        if len(groups) == 1:  # a small number without cents is an amount only if it says so
            bare += r"(?=,[-–]| ?(?:[€$£]|(?i:eur|usd|chf)))"
        end = f"(?:{end}|{bare})"
    return re.compile(start + "[.,'’ ]?".join(groups) + end)


def _respelt(text: str) -> tuple[str, ...]:
    return (
        _GROUPED_NUMBER.sub(lambda number: number[0].replace(number[1], ""), text),  # 1.234,56 to 1234,56
        _PLAIN_NUMBER.sub(lambda number: f"{int(number[0]):,}", text),  # 1234,56 to 1,234,56
        _JOINER.sub("", text),  # E-Mail to EMail, get_user_name to getusername
        _CAMEL_CASE.sub(_split_camel_case, text),  # getUserName to get user name
        _STREET.sub("str", text),
        _SHORT_STREET.sub("straße", text),
        GENDERED.sub(_masculine, text),
        GENDERED.sub(r"\1\2", text),
    )


def _masculine(word: re.Match[str]) -> str:
    """Kolleg and Ärzt are no forms of their words, but every such noun has a plural in -en."""
    return word[1] if word[1].endswith(("er", "el")) else word[1] + "en"


def _split_camel_case(word: re.Match[str]) -> str:
    parts = camel_parts(word[0])
    return " ".join(parts) if len(parts) > 1 else word[0]
