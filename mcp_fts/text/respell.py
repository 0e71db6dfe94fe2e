"""Other ways to write a number, a code or a joined word. A few general rules, each from text to text."""

import re

from mcp_fts.text.tokens import humps

_GROUPED_NUMBER = re.compile(r"(?<![\w.,])[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?!\w|\1\d)")
_PLAIN_NUMBER = re.compile(r"(?<![\w.,])[1-9]\d{3,14}(?!\w)")
_GROUPED_CODE = re.compile(r"(?<!\w)(?=\w{0,3}\d)\w{4}(?: \w{4}(?!\w)){2,}(?: \d{1,3}(?!\w))?")
_PLAIN_CODE = re.compile(r"(?<!\w)(?=\w{0,3}\d)[^\W_]{12,34}(?!\w)")
_JOINER = re.compile(r"(?<=[^\W_])[-‐‑_/](?=[^\W_])")
_CAMEL_CASE = re.compile(r"[A-Za-z0-9]+")


def respellings(text: str) -> list[str]:
    """What else a writer might have typed for this text. Separators are not indexed, so any will do."""
    found = (
        _GROUPED_NUMBER.sub(lambda number: number[0].replace(number[1], ""), text),  # 1.234,56 to 1234,56
        _PLAIN_NUMBER.sub(lambda number: f"{int(number[0]):,}", text),  # 1234,56 to 1,234,56
        _GROUPED_CODE.sub(lambda code: code[0].replace(" ", ""), text),  # an IBAN without its spaces
        _PLAIN_CODE.sub(lambda code: " ".join(re.findall(".{1,4}", code[0])), text),  # and with them
        _JOINER.sub("", text),  # E-Mail to EMail, get_user_name to getusername
        _CAMEL_CASE.sub(_split_humps, text),  # getUserName to get user name
    )
    return [other for other in dict.fromkeys(found) if other != text]


def _split_humps(word: re.Match[str]) -> str:
    parts = humps(word[0])
    return " ".join(parts) if len(parts) > 1 else word[0]
