"""WebVTT and SubRip files: a sentence runs across cues, and has its time and its speaker."""

import pytest

from mcp_fts.model.search import Filter
from tests.extract.test_chats import read, text_of
from tests.support import answer, index_of


def vtt(*cues):
    timed = (f"00:{4 * n:02}.000 --> 00:{4 * n + 4:02}.000\n{cue}\n\n" for n, cue in enumerate(cues))
    return "WEBVTT\n\n" + "".join(f"7f-3a/{n}-0\n{cue}" for n, cue in enumerate(timed))


def spoken(tmp_path, text, name="a.vtt"):
    [document] = read(tmp_path, name, text)
    return document.sections[0].text.splitlines()


@pytest.mark.parametrize("label", ["{}: {}", "<v {}>{}</v>"], ids=["Zoom", "Teams"])
def test_a_sentence_has_the_time_of_the_cue_in_which_it_starts(tmp_path, label):
    cues = [
        ("Chair", "So we agreed to move the"),
        ("Chair", "launch to June. The brochure goes to"),
        ("Chair", "the printer today."),
        ("Treasurer", "One thing: it costs more."),
    ]
    assert spoken(tmp_path, vtt(*(label.format(*cue) for cue in cues))) == [
        "00:00:00 Chair: So we agreed to move the launch to June.",
        "00:00:04 Chair: The brochure goes to the printer today.",
        "00:00:12 Treasurer: One thing: it costs more.",
    ]


def test_rolling_captions_have_each_line_once(tmp_path):
    text = vtt(
        " \nwe<00:00:00.500><c> need</c>",
        "we need\n ",
        "we need\na<00:00:08.500><c> pump</c>",
        "a pump\n ",
        "a pump\na pump",
    )
    assert spoken(tmp_path, text) == ["00:00:00 we need a pump a pump"]


def test_what_is_said_twice_stays_twice(tmp_path):
    assert spoken(tmp_path, vtt("No.", "No.")) == ["00:00:00 No.", "00:00:04 No."]


def test_speech_without_full_stops_is_given_a_new_time(tmp_path):
    assert [line[:8] for line in spoken(tmp_path, vtt(*(f"word {n}" for n in range(10))))] == [
        "00:00:00",
        "00:00:32",
    ]


def test_subtitles_lose_their_markup_and_a_colon_makes_no_speaker(tmp_path):
    cues = ["{\\an8}<i>Achtung: Die Pumpe</i>\r\n\r\nkostet", "140", "- Wirklich?\r\n- Ja."]
    text = "".join(
        f"{n}\r\n01:00:0{n},000 --> 01:00:0{n},900\r\n{it}\r\n\r\n" for n, it in enumerate(cues, 1)
    )
    [document] = read(tmp_path, "a.srt", text.encode("utf-16"))
    assert text_of(document) == "01:00:01 Achtung: Die Pumpe kostet 140\n01:00:03 Wirklich?\n01:00:03 Ja.\n"
    assert document.envelope is None


def test_a_name_holds_until_the_next_only_where_every_change_is_named(tmp_path):
    assert (
        spoken(tmp_path, vtt(">> CHAIR: Hello.", "Sit down.", ">> CLERK: Yes."))[1]
        == "00:00:04 CHAIR: Sit down."
    )
    assert spoken(tmp_path, vtt("Who is it?", "CLERK: Me.", "Come in."))[2] == "00:00:08 Come in."


def test_a_note_is_a_comment_and_not_speech(tmp_path):
    [document] = read(tmp_path, "a.vtt", vtt("Hello.\n\nNOTE check the spelling", "Goodbye."))
    assert [(it.role, it.text.strip()) for it in document.sections] == [
        (None, "00:00:00 Hello.\n00:00:04 Goodbye."),
        ("comment", "check the spelling"),
    ]


def test_a_file_without_cues_is_text(tmp_path):
    [document] = read(tmp_path, "a.vtt", "WEBVTT\n\nsoon --> later\nHello")
    assert (document.file_type, "Hello" in text_of(document)) == ("text", True)


def test_from_finds_what_a_speaker_said_and_not_what_was_said_to_them(tmp_path):
    with index_of(
        tmp_path, {"a.vtt": vtt("Chair: Treasurer, the budget?", "Treasurer: The budget holds.")}
    ) as index:
        found = answer(index, "find_lines", query="from:Treasurer budget").text
    assert "00:00:04 Treasurer: The **budget** holds." in found
    assert "00:00:00" not in found


@pytest.mark.parametrize(("operator", "time"), [("eq", "00:00:04"), ("not", "00:00:00")])
def test_a_filter_on_the_sender_tests_each_speaker(tmp_path, operator, time):
    filters = [Filter("from", operator, "Treasurer")]
    with index_of(tmp_path, {"a.vtt": vtt("Chair: The budget?", "Treasurer: The budget holds.")}) as index:
        found = answer(index, "find_lines", query="budget", filters=filters).text
    assert found.startswith("1 line ")
    assert time in found


def test_a_quotation_of_two_sentences_is_found_across_their_times(tmp_path):
    with index_of(
        tmp_path, {"a.vtt": vtt("Vice Chair: We are done.", "Vice Chair: Thanks for coming.")}
    ) as index:
        found = answer(index, "search", query='"We are done. Thanks for coming"').text
    assert "00:00:04 Vice Chair: **Thanks**" in found
