"""Faults of text that any format can have: wrong decoding, base64, letter-spacing and ¬ for a hyphen."""

import re
import string
from dataclasses import replace
from functools import cache
from itertools import pairwise

from mcp_fts.document.blocks import Document
from mcp_fts.model.documents import Gap, Reason

_ENCODED_FILE = Gap(
    Reason.UNSUPPORTED, "It holds a document in base64. Save that as a file of its own.", "an embedded file"
)
_LITERAL_TYPES = ("code", "data")  # in which spaces between letters mean something

# Each letter or digit as one "a": far quicker to search for long runs, or lone letters, than any pattern.
_LETTERS = bytes([*(string.ascii_letters + string.digits + "+/").encode(), *range(0xC2, 0xC6)])
_SHAPES = bytes.maketrans(_LETTERS, b"a" * len(_LETTERS))
_CONTINUATIONS = bytes(range(0x80, 0xC0))

_LEADS = "ÃÂâÐÑÅÄ"  # what the first byte of a character in UTF-8 looks like in Windows-1252
_FOLLOWING = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MOJIBAKE = re.compile(f"[ÃÂâ](?<![A-Z].(?=[”’»…])){_FOLLOWING}|[ÐÑÅÄ]{_FOLLOWING}[a-zÐÑ]")  # not IRMÃ” or Å²
_SHORTEST_LINE, _SHORTEST_BASE64 = 60, 200  # characters. Hashes, keys and ids are shorter
_DIGIT = "[A-Za-z0-9+/]"
_LINE = f"{_DIGIT}{{{_SHORTEST_LINE},}}+"
_NEXT = r"(?: *\n[ \t>]*+| ++)"  # a mail may quote it, and XML may have had its line ends spelled out
_BASE64 = re.compile(
    rf"(?<!{_DIGIT}){_LINE}(?:(?:{_NEXT}{_LINE})++(?:{_NEXT}(?:{_DIGIT}{{4}})*+"
    rf"(?:{_DIGIT}{{2}}==|{_DIGIT}{{3}}=|(?<={_DIGIT}{{12}})(?<![a-z]{{8}}))(?=[\s<)\"']|$))?)?=*",
    re.M,
)
_DOCUMENTS = ("JVBERi0", "UEsDB", "0M8R4KGx", "e1xydGY")  # how PDF, ZIP, compound and RTF files start
_SPACED = re.compile(
    r"(?<![^\s(„\"*])(?:[^\W\d_] ){4,}[^\W\d_](?:  +(?:[^\W\d_] )+[^\W\d_])*(?![^\s.,:;!?)“\"*])"
)
_NOT_SIGN = re.compile(r"(?<=[^\W\d_]{2})¬ ?(\n?)(?!(?:und|oder|bzw)\b)([a-zäöüß]{2,}\S*) ?")
_KEPT_HYPHEN = re.compile(r"(?<=[^\W\d_]{2})¬(?=\s+[^\W\d])")


def repair(document: Document) -> None:
    spaced = document.file_type not in _LITERAL_TYPES

    @cache  # a heading recurs in the path of each section below it
    def repaired_title(title: str) -> str:
        return _repaired(title, spaced=spaced)

    def repaired_text(before: str) -> str:
        after = _repaired(before, spaced=spaced)
        if after is not before and _has_lost_file(before, after) and _ENCODED_FILE not in document.gaps:
            document.gaps.append(_ENCODED_FILE)
        return after

    for section in document.sections:
        section.rewrite(repaired_text)
        section.heading = tuple(map(repaired_title, section.heading))
    document.title = repaired_title(document.title)
    document.author, document.subject, document.keywords = map(
        _decoded_again, (document.author, document.subject, document.keywords)
    )
    if mail := document.envelope:
        sender, recipients = map(_decoded_again, (mail.sender, mail.recipients))
        document.envelope = replace(mail, sender=sender, recipients=recipients)


def _repaired(text: str, *, spaced: bool) -> str:
    if not text.isascii():
        text = _decoded_again(text)
        if "¬" in text:  # the word's end moves up, so that lines keep their numbers
            text = _NOT_SIGN.sub(lambda end: end[2] + (end[1] or " " * end[0].endswith(" ")), text)
            text = _KEPT_HYPHEN.sub("-", text)
    shape = text.encode(errors="replace").translate(_SHAPES, _CONTINUATIONS)
    if b"a" * _SHORTEST_LINE in shape:
        text = _BASE64.sub(_without_base64, text)
    if spaced and b"a a a a a" in shape:
        text = _SPACED.sub(_closed_up, text)
    return text


def _decoded_again(text: str) -> str:
    """Mend UTF-8 that was read as Windows-1252. It goes line by line, as a file may have both kinds."""
    if not (any(lead in text for lead in _LEADS) and _MOJIBAKE.search(text)):
        return text
    from ftfy import fix_encoding

    return "\n".join(fix_encoding(line) if _MOJIBAKE.search(line) else line for line in text.split("\n"))


def _without_base64(found: re.Match[str]) -> str:
    """Return a mark in place of base64. A path, a gene or hexadecimal digits lack its mix of cases."""
    data = found[0].rstrip()
    sample = data[:2000]
    is_long = len(data) >= _SHORTEST_BASE64 or found.string.endswith("base64,", 0, found.start())
    has_both_cases = sample != sample.upper() and 5 * sum(map(str.isupper, sample)) > len(sample)
    if 16 * sample.count("/") > len(sample) and "+" not in sample and "///" not in sample:
        return found[0]
    if not (is_long and (has_both_cases or "AAAAAAAA" in sample) and re.search(r"[^ACGTN\s]", sample)):
        return found[0]
    return "[…]" + "\n" * data.count("\n") + found[0][len(data) :]


def _has_lost_file(before: str, after: str) -> bool:
    return any(
        start not in after and re.search(rf"{start}(?<!{_DIGIT}{start}){_DIGIT}{{40}}", before)
        for start in _DOCUMENTS
    )


def _closed_up(found: re.Match[str]) -> str:
    """Return spaced letters as words, unless they are meant singly, as M D M D F S S or A to H are."""
    words = [word.replace(" ", "") for word in re.split("  +", found[0])]
    letters = "".join(words).lower()
    vowels = sum(letter in "aeiouyäöü" for letter in letters)
    in_order = sum(ord(second) - ord(first) in (0, 1) for first, second in pairwise(letters))
    is_word = len(letters) / 8 <= vowels <= 0.7 * len(letters) and 2 * in_order < len(letters) - 1
    return " ".join(words) if is_word and max(letters) > "h" else found[0]
