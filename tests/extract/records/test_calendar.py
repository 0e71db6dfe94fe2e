from datetime import date

import pytest

from tests.extract.samples import read, read_all, text

WEEKLY = "UID:1\nSUMMARY:Chor\nDTSTART;TZID=Europe/Berlin:20240304T190000\nRRULE:FREQ=WEEKLY;COUNT=4"


def calendar(*events, head=""):
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{head}\n{body}END:VCALENDAR\n".replace("\n", "\r\n")


def days(document):
    return [str(day)[:10] for day in (document.issued, *document.occurrences)]


@pytest.mark.parametrize(
    ("head", "times", "shown"),
    [
        ("", "DTSTART:20240312T230000Z", "Tuesday 2024-03-12 23:00 (UTC)"),
        ("", "DTSTART:20240312T090000\nDURATION:PT90M", "Tuesday 2024-03-12 09:00 to 10:30"),
        (
            "X-WR-TIMEZONE:Europe/Berlin",
            "DTSTART:20240312T230000Z",
            "Wednesday 2024-03-13 00:00 (Europe/Berlin)",
        ),
        (
            "",
            'DTSTART;TZID="W. Europe Standard Time":20240312T090000',
            "Tuesday 2024-03-12 09:00 (Europe/Berlin)",
        ),
        ("", "DTSTART;TZID=Bordzeit:20240312T090000", "Tuesday 2024-03-12 09:00 (Bordzeit)"),
        ("", "DTSTART;VALUE=DATE:20240312\nDTEND;VALUE=DATE:20240313", "Tuesday 2024-03-12"),
        ("", "DTSTART:20240312\nDTEND:20240315", "Tuesday 2024-03-12 to Thursday 2024-03-14"),
        (
            "",
            "DTSTART;TZID=Europe/Berlin:20240312T100000\nDTEND;TZID=Europe/London:20240312T103000",
            "Tuesday 2024-03-12 10:00 (Europe/Berlin) to Tuesday 2024-03-12 10:30 (Europe/London)",
        ),
    ],
)
def test_an_event_has_its_time_as_its_owner_sees_it(docs, head, times, shown):
    event = read(docs, "a.ics", calendar(f"SUMMARY:Termin\n{times}\nLOCATION:Aula\\, oben", head=head))
    assert text(event).strip() == f"Termin · {shown} · Aula, oben"
    assert days(event)[0] in shown


def test_a_zone_of_the_files_own_does_not_reach_the_next_file(docs):
    for offset, end in (("+0100", "11:00"), ("+0200", "12:00")):
        rule = f"DTSTART:16010101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}"
        zone = f"BEGIN:VTIMEZONE\nTZID:Eigene\nBEGIN:STANDARD\n{rule}\nEND:STANDARD\nEND:VTIMEZONE"
        event = "DTSTART;TZID=Eigene:20240312T090000\nDTEND:20240312T100000Z"
        assert f"09:00 to {end} (Eigene)" in text(read(docs, "a.ics", calendar(event, head=zone)))


def test_removed_moved_and_cancelled_days_leave_their_series(docs):
    moved = "UID:1\nRECURRENCE-ID:20240311T180000Z\nDTSTART;TZID=Europe/Berlin:20240312T200000"
    off = "UID:1\nRECURRENCE-ID:20240318T180000Z\nDTSTART:20240318T180000Z\nSTATUS:CANCELLED"
    series, moved, off = read_all(docs, "a.ics", calendar(f"{WEEKLY}\nEXDATE:20240304T180000Z", moved, off))
    assert days(series) == ["2024-03-25"]
    assert "repeats every week (4 times)" in text(series)
    assert (moved.title, days(moved)) == ("Chor", ["2024-03-12"])
    assert "moved from Monday 2024-03-11 19:00" in text(moved)
    assert (series.standing, off.standing) == (None, "cancelled")


def test_a_change_to_all_later_days_is_named_as_not_followed(docs):
    change = "UID:1\nRECURRENCE-ID;RANGE=THISANDFUTURE:20240311T180000Z\nDTSTART:20240312T180000Z"
    series, _ = read_all(docs, "a.ics", calendar(WEEKLY, change))
    assert [gap.part for gap in series.gaps] == ["its changes from 2024-03-11 on"]


def test_only_the_latest_revision_counts(docs):
    event = read(docs, "a.ics", calendar("UID:1\nSEQUENCE:2\nDTSTART:20240305", WEEKLY))
    assert days(event) == ["2024-03-05"]


@pytest.mark.parametrize(
    ("rule", "words", "last"),
    [
        (
            "FREQ=MONTHLY;BYDAY=MO;BYSETPOS=1;UNTIL=20240506",
            "every month on the first Monday until",
            "2024-05-06",
        ),
        ("FREQ=WEEKLY;INTERVAL=2;UNTIL=20240401T165959Z", "every 2 weeks until", "2024-03-18"),
        ("FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=4", "every year on day 4 in March", "2046-03-04"),
    ],
)
def test_a_rule_is_followed_and_put_in_words(docs, rule, words, last):
    event = read(docs, "a.ics", calendar(WEEKLY.replace("FREQ=WEEKLY;COUNT=4", rule)))
    assert words in text(event)
    assert days(event)[-1] == last


def test_an_invitation_has_its_people_and_text_but_not_its_alarm(docs):
    event = (
        'SUMMARY:Begehung\nORGANIZER;CN="Verwaltung, Nord":mailto:v@example.org\n'
        "ATTENDEE;PARTSTAT=DECLINED:mailto:b@example.org\nBEGIN:VALARM\nDESCRIPTION:Erinnerung\nEND:VALARM\n"
        "DESCRIPTION:<b>Schl&#252;ssel</b> mitbringen"
    )
    found = read(docs, "a.ics", calendar(event, head="METHOD:CANCEL"))
    assert (found.author, found.standing) == ("Verwaltung, Nord", "cancelled")
    assert text(found).strip().split("\n\n")[2:] == [
        "Invited: b@example.org (declined)",
        "Schlüssel mitbringen",
    ]


def test_a_to_do_goes_by_when_it_is_due(docs):
    task = calendar("SUMMARY:Steuer\nDTSTART:20240301\nDUE:20240731\nSTATUS:COMPLETED").replace(
        "VEVENT", "VTODO"
    )
    found = read(docs, "a.ics", task)
    assert found.issued == date(2024, 7, 31)
    assert "☒ to-do, done · due Wednesday 2024-07-31" in text(found)


def test_malformed_events_keep_their_words_and_the_others(docs):
    content = calendar("SUMMARY:Eins\nDTSTART:bald\nDESCRIPTION:oben\nnicht gefaltet\nHinweis: unten", WEEKLY)
    content = content.replace("END:VEVENT\r\n", "", 1) + "BEGIN:VEVENT\r\nSUMMARY:Drei"
    first, second, third = read_all(docs, "a.ics", content)
    assert all(words in text(first) for words in ("bald", "nicht gefaltet", "unten"))
    assert [[gap.part for gap in it.gaps] for it in (first, second, third)] == [
        ["its day"],
        [],
        ["the rest of the file"],
    ]
    assert (len(days(second)), third.title) == (4, "Drei")


def test_a_line_folded_inside_a_character_is_whole_again(docs):
    content = calendar("SUMMARY:Büro").encode().replace(b"\xc3\xbc", b"\xc3\r\n \xbc")
    assert read(docs, "a.ics", content).title == "Büro"


def test_an_invitation_reads_as_an_attachment(docs):
    mail = "Subject: Einladung\nMIME-Version: 1.0\nContent-Type: text/calendar\n\n" + calendar(WEEKLY)
    assert "Chor · Monday 2024-03-04 19:00 (Europe/Berlin)" in text(read(docs, "a.eml", mail))


def test_an_address_in_angle_brackets_is_no_tag(docs):
    event = "BEGIN:VEVENT\nDESCRIPTION:<b>An</b> <amt@example.org> Link<https://example.org/a>\nEND:VEVENT\n"
    assert "An <amt@example.org> Link<https://example.org/a>" in text(read_all(docs, "a.ics", event)[0])


def test_a_moved_day_is_cancelled_with_its_series(docs):
    events = (
        "BEGIN:VEVENT\nUID:1\nSTATUS:CANCELLED\nDTSTART:20240101\nRRULE:FREQ=WEEKLY\nEND:VEVENT\n"
        "BEGIN:VEVENT\nUID:1\nRECURRENCE-ID:20240108\nDTSTART:20240109\nEND:VEVENT\n"
    )
    assert [it.standing for it in read_all(docs, "a.ics", events)] == ["cancelled", "cancelled"]
