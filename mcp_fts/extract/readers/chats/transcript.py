"""Transcripts and subtitles as sentences, each with its speaker and the time of its first cue."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mcp_fts.document.blocks import Document, Paragraph, Section, Settled
from mcp_fts.extract.readers.chats import messages
from mcp_fts.extract.readers.chats.cues import Line, Track
from mcp_fts.text import sentences

_LONGEST = 400  # characters, after which speech without full stops is given a new time
_LONGEST_TIME = 30  # or seconds
_LONGEST_PAUSE = 10  # seconds within a sentence
_NEW_SPEAKER = re.compile(r">>+ ?|[-–] ?(?=[^\d\s-])")
_LABEL = re.compile(r"(?![\[♪])([^:?!]{1,60}): +(?=\S)")
_NAME = re.compile(r"[A-ZÄÖÜ][\w.'’-]*(?: [A-ZÄÖÜ\d][\w.'’-]*){0,3}")
_LABELLED_SHARE = 0.6  # of the cues, in a transcript that names the speaker of each


@dataclass(slots=True)
class _Utterance:
    start: float
    end: float
    speaker: str
    text: str
    is_new_speaker: bool = False  # even if neither has a name


def document(track: Track) -> Document:
    spoken = list(_sentences(list(_utterances(track.lines))))
    blocks: list[Settled] = [
        block for it in spoken for block in messages.labelled(_time(it.start), it.speaker, it.text)
    ]
    notes = Section([Paragraph(note) for note in track.notes], role="comment")
    return messages.document([Section(blocks), notes], "transcript", (it.speaker for it in spoken))


def _time(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"


def _utterances(lines: Sequence[Line]) -> Iterator[_Utterance]:
    """Yield each line with its speaker, where the file tells who that is."""
    labels = _labels(lines)
    names = [line.voice or label for line, label in zip(lines, labels, strict=True)]
    holds_on = _names_only_changes(names)
    speaker, before = "", ""
    for line, label, name in zip(lines, labels, names, strict=True):
        sign = _NEW_SPEAKER.match(line.text)
        text = _unsigned(line.text)
        if name or sign or (line.opens_cue and not holds_on and sentences.has_full_stop(before)):
            speaker = name
        before = text[len(label) + 1 :].lstrip() if label else text
        yield _Utterance(line.start, line.end, speaker, before, bool(sign))


def _unsigned(text: str) -> str:
    """Return a line without the dash or the arrows that mark another speaker."""
    return text[sign.end() :] if (sign := _NEW_SPEAKER.match(text)) else text


def _labels(lines: Sequence[Line]) -> list[str]:
    """Return the name with which each line begins, as in `Chair: Good morning`, or an empty string."""
    found = []
    for line in lines:
        may_have_one = not line.voice and (line.opens_cue or _NEW_SPEAKER.match(line.text))
        label = _LABEL.match(_unsigned(line.text)) if may_have_one else None
        found.append(label[1] if label else "")
    counts = Counter(filter(None, found))
    if counts.total() >= _LABELLED_SHARE * sum(line.opens_cue for line in lines):
        return found
    # Among subtitles, a colon mostly belongs to the sentence.
    names = {it for it, count in counts.items() if _NAME.fullmatch(it) and (count > 2 or it.isupper())}
    return [label if label in names else "" for label in found]


def _names_only_changes(names: Sequence[str]) -> bool:
    """Whether a name holds until the next. Subtitles name only some speakers, such as those off screen."""
    named = list(filter(None, names))
    return len(named) > 1 and bool(names[0]) and all(one != other for one, other in pairwise(named))


def _sentences(utterances: Sequence[_Utterance]) -> Iterator[_Utterance]:
    """Yield the speech cut where a sentence starts in a later cue, and where the speaker changes."""
    current = None
    for each in utterances:
        if current and not _goes_on(current, each):
            yield current
            current = None
        if not current:
            current = each
            continue
        joined, current.end = f"{current.text} {each.text}", each.end
        starts = (start for start, _ in sentences.split(joined, 0, len(joined)) if start > len(current.text))
        if each.start != current.start and (cut := next(starts, None)):
            current.text = joined[:cut].rstrip()
            yield current
            current = _Utterance(each.start, each.end, each.speaker, joined[cut:])
        else:
            current.text = joined
    if current:
        yield current


def _goes_on(current: _Utterance, following: _Utterance) -> bool:
    if following.is_new_speaker or following.speaker != current.speaker:
        return False
    is_long = len(current.text) > _LONGEST or following.start - current.start > _LONGEST_TIME
    if is_long or following.start - current.end > _LONGEST_PAUSE:
        return False
    return following.start == current.start or not sentences.is_ended(current.text, following.text)
