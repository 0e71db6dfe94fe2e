"""The cues of WebVTT and SubRip files, without their markup.

Subtitle libraries drop a cue that is not well formed, or take the next one's identifier for its text.
"""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d?(?:[.,]\d{1,3})?"
_TIMING = rf"[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME}).*"
_OPENING = re.compile(rf"\s*(?:WEBVTT\b|(?:\d+[ \t]*\n)?{_TIMING})")
# An identifier is a number or, since any other line might be speech, stands after a blank line.
_CUE = re.compile(rf"(?:^\d+[ \t]*\n|(?<=\n\n)(?!.*-->).+\n)?^{_TIMING}$", re.M)
_ASIDE = re.compile(r"(?<=\n\n)(?:NOTE\b(?P<note>.*(?:\n.+)*)|(?:STYLE|REGION)[ \t]*\n(?:.+\n)*)")
_HEADER = re.compile(r"\s*WEBVTT\b[ \t-]*(?P<title>.*)(?:\n.+)*")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t]+([^<>]+)>")
_TAG = re.compile(r"</?(?:[biusvc]|ruby|rt|lang|font|span)\b[^<>]*>|<\d[\d:.]+>|\{\\[^{}]*\}", re.I)
_ROLLING_SHARE = 0.3  # of cues that begin with the last line of the one before


class Line(NamedTuple):
    start: float  # of its cue, in seconds
    end: float
    voice: str  # as a tag names it
    text: str
    opens_cue: bool


class Track(NamedTuple):
    lines: list[Line]  # each once, however often it is on the screen
    notes: list[str]  # its comments, and what stands above the first cue


def parse(text: str) -> Track | None:
    """Return what a file has, or None if it does not open as subtitles do or has no cue."""
    if not _OPENING.match(text) or not (timings := list(_CUE.finditer(text))):
        return None
    above = text[: timings[0].start()]
    notes = [_ASIDE.sub(r"\g<note>", _HEADER.sub(r"\g<title>", above, count=1))]
    cues = []
    for timing, end in zip(timings, [*(it.start() for it in timings[1:]), len(text)], strict=True):
        body = text[timing.end() : end]
        notes += _ASIDE.findall(body)
        if lines := list(_lines(_ASIDE.sub("", body), _seconds(timing[1]), _seconds(timing[2]))):
            cues.append(lines)
    return Track(list(_without_repeats(cues)), list(filter(None, dict.fromkeys(map(str.strip, notes)))))


def _seconds(time: str) -> float:
    *hours, minutes, seconds = map(float, time.replace(",", ".").split(":"))
    return 3600 * sum(hours) + 60 * minutes + seconds


def _lines(body: str, start: float, end: float) -> Iterator[Line]:
    unvoiced, *voiced = _VOICE.split(body)
    is_first = True
    for voice, spoken in [("", unvoiced), *zip(voiced[::2], voiced[1::2], strict=True)]:
        for line in html.unescape(_TAG.sub("", spoken)).split("\n"):
            if words := line.split():
                yield Line(start, end, html.unescape(voice), " ".join(words), is_first)
                is_first = False


def _without_repeats(cues: list[list[Line]]) -> Iterator[Line]:
    """Yield the lines, less those that rolling captions carry over from one cue into the next."""
    repeats = [False, *(above[-1].text == cue[0].text for above, cue in pairwise(cues))]
    # People repeat themselves too, but then a cue has no further line.
    is_rolling = sum(repeats) >= _ROLLING_SHARE * len(cues) and any(
        len(cue) > 1 for cue, is_repeat in zip(cues, repeats, strict=False) if is_repeat
    )
    for cue, is_repeat in zip(cues, repeats, strict=False):
        yield from cue[1:] if is_rolling and is_repeat else cue
