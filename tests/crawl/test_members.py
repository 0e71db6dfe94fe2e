"""Archives and mailboxes: each member has a name of its own, and keeps its rows while it is unchanged."""

import io
import zipfile
from email.message import EmailMessage

from mcp_fts.index import Index
from tests.crawl.harness import eventually, mailbox
from tests.extract.containers import zipped


def ids(site):
    return dict(site.rows("SELECT member, id FROM documents"))


def packed(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)  # always of the same date
    return file.getvalue()


def test_messages_keep_their_rows_when_others_come_and_go(site):
    flagged = "\nX-Mozilla-Status: 0000\nSubject:"
    first, twin = mailbox(["eins", "zwei", "drei"]).replace("\nSubject:", flagged), mailbox(["vier"], first=1)
    site.index({"Inbox": first.rstrip("\n") + "\n"})
    before = ids(site)
    site.index({"Inbox": first.replace("0000\nSubject", "0001\nSubject") + twin + twin})  # and marked as read
    assert before.items() < ids(site).items()
    assert len(ids(site)) == 5
    assert site.contents() == site.fresh_contents()

    site.index({"Inbox": first.replace("0000\nSubject: Note 1", "0008\nSubject: Note 1") + twin})  # deleted
    assert len(before.items() & ids(site).items()) == 2
    assert site.contents() == site.fresh_contents()
    site.sync(force=True)
    assert not before.items() & ids(site).items()


def test_members_of_an_archive_keep_their_rows_at_any_depth(site):
    members = {"same.txt": "eins", "edited.txt": "zwei", "gone.txt": "drei", "box.mbox": mailbox(["vier"])}
    site.index({"a.zip": packed(members)})
    before = ids(site)
    del members["gone.txt"]
    site.index({"a.zip": packed(members | {"edited.txt": "zwo", "box.mbox": mailbox(["vier", "fünf"])})})
    kept = sorted(name for name, _ in before.items() & ids(site).items())
    assert kept == ["box.mbox/2024-01-01 10:00 Note 0", "same.txt"]
    assert site.contents() == site.fresh_contents()


def test_an_interrupted_mailbox_is_resumed(site, readings, tmp_path):
    (site.docs / "halts.mbox").write_text(mailbox(f"mail{n} " + "filler text " * 5000 for n in range(40)))
    site.crawler.add(site.docs)
    process = site.spawn("crawler.wait(crawler.sync())")
    eventually(lambda: ids(site))
    process.kill()
    process.wait()
    before = ids(site)
    (tmp_path / "go").touch()
    site.sync()
    assert before.items() < ids(site).items()
    assert site.contents() == site.fresh_contents()


def test_names_that_differ_in_spaces_or_form_stay_apart(site):
    names = ["a b.txt", "a  b.txt", "a\tb.txt", "a\u00a0b.txt", " a b.txt"]
    site.index({"a.zip": zipped({name: f"wort{number}" for number, name in enumerate(names)})})
    with Index() as index:
        texts = [index.excerpt(path="a.zip", member=member, limit=99).text.strip() for member in ids(site)]
    assert texts == [f"wort{number}" for number in range(5)]
    assert list(ids(site))[:2] == names[:2]


def test_skipped_members_and_attachments_are_counted(site):
    mail = EmailMessage()
    mail["Subject"] = "Anlagen"
    mail.set_content("Anbei.")
    mail.add_attachment(b"x", "audio", "mpeg", filename="song.mp3")
    mail.add_attachment(zipped({"id_rsa": "x"}), "application", "zip", filename="keys.zip")
    members = {"a.txt": "x", ".env": "x", "b.mp3": "x", "c.bin": bytes(range(256)), "folder/": ""}
    assert site.index({"a.zip": zipped(members), "b.eml": mail.as_bytes()}).skipped == 5
    with Index() as index:
        counts = {skip.rule[:6]: skip.parts for skip in index.statistics().skipped}
        assert "audio or video (1), secret (1)" in index.excerpt(path="b.eml", limit=99).notes[0]
    assert counts == {"secret": 2, "audio ": 2, "no doc": 1}
    site.remove(".")
    assert site.rows("SELECT * FROM skipped_parts") == []
