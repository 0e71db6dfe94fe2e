"""Other ways to write a number, a code or a joined word. A few general rules, each from text to text."""

import re

from mcp_fts.text.tokens import camel_parts

_GROUPED_NUMBER = re.compile(r"(?<![\w.,])[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?!\w|\1\d)")
_PLAIN_NUMBER = re.compile(r"(?<![\w.,])[1-9]\d{3,14}(?!\w)")
_GROUPED_CODE = re.compile(r"(?<!\w)(?=\w{0,3}\d)\w{4}(?: \w{4}(?!\w)){2,}(?: \d{1,3}(?!\w))?")
_PLAIN_CODE = re.compile(r"(?<!\w)(?=\w{0,3}\d)[^\W_]{12,34}(?!\w)")
# Not 3.11 or 10.30, which are likelier a version or a time.
_AMOUNT = re.compile(r"(?!\d\d?\.\d\d$)([1-9]\d{0,2}(?:[.,'’ ]?\d{3}){0,5}|0)[.,](\d\d)", re.A)
_DAY = re.compile(r"(?<![\w.])(\d\d?)\.(\d\d?)\.(?=\d{4}(?!\w))", re.A)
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
        _GROUPED_CODE.sub(lambda code: code[0].replace(" ", ""), text),  # an IBAN without its spaces
        _PLAIN_CODE.sub(lambda code: " ".join(re.findall(".{1,4}", code[0])), text),  # and with them
        _JOINER.sub("", text),  # E-Mail to EMail, get_user_name to getusername
        _CAMEL_CASE.sub(_split_camel_case, text),  # getUserName to get user name
        _DAY.sub(lambda day: f"{int(day[1])}.{int(day[2])}.", text),  # 05.03.2024 to 5.3.2024
        _DAY.sub(lambda day: f"{day[1]:0>2}.{day[2]:0>2}.", text),  # and back
    )


def _split_camel_case(word: re.Match[str]) -> str:
    parts = camel_parts(word[0])
    return " ".join(parts) if len(parts) > 1 else word[0]
