import io
import tracemalloc

import pytest

from mcp_fts.config import load_settings
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Reason
from tests.extract.containers import documents, message, text

SEPARATOR = b"From - Mon Mar 04 10:00:00 2019\n"


def mailbox(*mails, separator=SEPARATOR):
    return b"".join(separator + bytes(mail) + b"\n" for mail in mails)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    ("name", "separator"),
    [
        ("Inbox", SEPARATOR),
        ("a.mbox", b"From \n"),
        ("a.mbox", b"From 17@xxx Mon Mar 04 10:00:00 +0000 2019\n"),
    ],
)
def test_each_message_is_a_document(name, separator, line_end):
    data = mailbox(message("A", "eins"), message("A", "zwei"), message("B", "drei"), separator=separator)
    found = documents(name, data.replace(b"\n", line_end))
    assert [read.member for read in found] == [f"2019-03-04 10:00 {end}" for end in ("A", "A (2)", "B")]
    assert [text(read).split()[-1] for read in found] == ["eins", "zwei", "drei"]
    assert len({read.content_hash for read in found}) == 3
    assert all(read.size > 100 and read.modified.year == 2019 for read in found)


def test_prose_that_starts_with_from_does_not_split_a_message():
    (read,) = documents("Inbox", mailbox(message(body="Hello\n\nFrom here on\nNote: one\n>From there")))
    assert text(read).endswith("From here on\nNote: one\nFrom there\n\n")


def test_deleted_messages_are_left_out():
    mails = [message(name) for name in ("kept", "expunged", "deleted on the server")]
    mails[0]["X-Mozilla-Status"], mails[1]["X-Mozilla-Status"] = "0001", "0009"
    mails[2]["X-Mozilla-Status2"] = "00200000"
    assert [read.title for read in documents("Inbox", mailbox(*mails))] == ["kept"]


def test_a_message_over_the_limit_costs_only_itself():
    data = mailbox(message("A"), message("Fotos", attachments={"a.bin": bytes(2_000_000)}), message("B"))
    found = documents("Inbox", data, max_file_mb=1)
    gaps = [(read.title, [gap.reason for gap in read.gaps]) for read in found]
    assert gaps == [("A", []), ("Fotos", [Reason.TOO_LARGE]), ("B", [])]


def test_a_separator_is_found_across_the_end_of_a_block():
    for shift in range(0, 60, 7):
        first = (SEPARATOR + b"Subject: A\n\n").ljust(2**20 - shift, b"x") + b"\n"
        assert [read.title for read in documents("Inbox", first + mailbox(message("B")))] == ["A", "B"]


def test_a_mailbox_is_streamed():
    data = mailbox(b"Subject: A\n\n" + (b"Wort " * 200 + b"\n") * 100) * 300
    source = Source("Inbox", io.BytesIO(data), load_settings())
    next(source.documents())  # imports
    tracemalloc.start()
    count = sum(1 for _ in source.documents())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 300
    assert peak < len(data) / 4
