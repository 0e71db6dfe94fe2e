"""Other ways to write a large number, a joined word, a street, a gendered noun or a possessive."""

import re

from mcp_fts.text.tokens import camel_parts

# Sänger*innen, Sänger:in, Sänger_innen, Sänger/-innen, Sänger(innen) and SängerInnen. Not log*in.
GENDERED = re.compile(
    r"\b([A-ZÄÖÜ][^\W\d_]{3,}?|[^\W\d_]{4,}?(?=\W{0,2}_?[iI]nnen))(?:[*:_(]|/-?|(?=Innen))([iI]n(?:nen)?)\b\)?"
)

_GROUPED_NUMBER = re.compile(r"(?<![\w.,])[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?!\w|\1\d)")
_PLAIN_NUMBER = re.compile(r"(?<![\w.,])[1-9]\d{3,14}(?!\w)")
_STREET = re.compile(r"(?i)(?:(?<=[^\W\d][ -])|(?<=[^\W\d]{3}))str(?:aße|asse)\b")
_SHORT_STREET = re.compile(r"(?:(?<=[^\W\d]{3})str|\bStr)\b")
_JOINER = re.compile(r"(?<=[^\W_])[-‐‑_/](?=[^\W_])")
_POSSESSIVE = re.compile(r"(?<=\w\w)['’`´]s\b")
_CAMEL_CASE = re.compile(r"[A-Za-z0-9]+")


def respellings(text: str) -> list[str]:
    """What else a writer might have typed for this text. Separators are not indexed, so any will do."""
    return [other for other in dict.fromkeys(_respelt(text)) if other != text]


def without_possessive(text: str) -> str:
    """Return Miller for Miller's. That is no respelling, since McDonald's is not any McDonald."""
    return _POSSESSIVE.sub("", text)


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
