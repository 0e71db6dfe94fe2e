"""Whatever happens to a file's bytes, it gives documents that can be stored, or a reason."""

import random

import pytest

from mcp_fts.errors import Unreadable
from tests.extract.containers import compound, documents, message, outlook, saved, unzipped, zipped

MAIL = bytes(message("Grüße", attachments={"Übersicht.txt": b"Wasserhahn"}))
SAMPLES = {
    **{name: saved(name) for name in ("lease.doc", "lease.rtf", "costs.xls")},
    "a.eml": MAIL,
    "a.mbox": (b"From - Mon Mar 04 10:00:00 2019\n" + MAIL + b"\n") * 2,
    "a.msg": compound(
        outlook({0x37: "Grüße", 0x39: 13 * 10**16, 0x1009: bytes(8) + b"LZFu" + bytes(range(200))})
    ),
    "a.zip": zipped({"a.txt": "Wasserhahn", "b.eml": MAIL}),
}


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 6)):
        at, source, length = chance.randrange(len(data)), chance.randrange(len(data)), chance.randint(1, 8)
        data[at : at + length] = chance.choice([chance.randbytes(length), data[source : source + length]])
    return bytes(data)


def is_read(name, data):
    try:
        found = documents(name, data)
    except Unreadable:
        return False
    for read in found:
        fields = [read.title, read.author, read.member or "", *(section.text for section in read.sections)]
        "".join(fields).encode()  # raises for half a surrogate pair
    assert len({read.member for read in found}) == len(found)
    return True


@pytest.mark.parametrize("name", SAMPLES)
def test_changed_bytes_give_text_or_a_reason(name):
    chance = random.Random(name)
    outcomes = [is_read(name, mutated(SAMPLES[name], chance)) for _ in range(50)]
    assert all(outcomes) if name == "a.mbox" else any(outcomes)


@pytest.mark.parametrize("name", ["lease.docx", "costs.xlsx", "lease.odt", "costs.ods", "talk.odp"])
def test_changed_parts_give_text_or_a_reason(name):
    chance = random.Random(name)
    parts = {part: data for part, data in unzipped(saved(name)).items() if data}
    changed = chance.choices(sorted(parts), k=30)
    outcomes = [is_read(name, zipped(parts | {part: mutated(parts[part], chance)})) for part in changed]
    assert any(outcomes)
