"""Mail as its owner knows it: its folders, labels and standing, and its conversations in a search."""

import json
from pathlib import Path

import pytest

from mcp_fts import SearchRequest
from mcp_fts.crawl.disk import watch
from mcp_fts.document import mail_folders
from mcp_fts.extract.containers import maildir
from mcp_fts.research.results import all_hits
from tests.extract.containers import compound, document, outlook, zipped
from tests.support import answer, index_of, write

RECEIVED = "Received: by mail.example.org; Mon, 04 Mar 2024 10:00:01 +0000"


def mail(name, body="Die Pacht ist fällig.", *headers, subject="Garten", answers=None):
    lines = [
        *headers,
        "From: Kasse <kasse@example.org>",
        "Date: Mon, 04 Mar 2024 10:00:00 +0000",
        f"Message-ID: <{name}@example.org>",
        *([f"In-Reply-To: <{answers}@example.org>"] if answers else []),
        f"Subject: {subject}",
    ]
    return "\n".join(lines) + f"\n\n{body}\n"


def mailbox(*mails):
    return "".join(f"From - Mon Mar 04 10:00:00 2024\n{each}\n" for each in mails)


def conversation(name, length):
    """Each mail names only the one before it."""
    return [
        mail(f"{name}{n}", f"Zur Pacht, Punkt {n}.", subject=f"Pacht {name}", answers=n and f"{name}{n - 1}")
        for n in range(length)
    ]


def notices(count):
    return {f"notice{n}.txt": f"Aushang {n} nennt unter vielem anderen auch die Pacht." for n in range(count)}


def hits(index, query="Pacht", **more):
    return index.search(SearchRequest(query, **more)).hits


def standings(index):
    return {Path(it.document.member or it.document.path).name: it.document.standing for it in hits(index)}


MAILDIR = {
    "Post/cur/1": mail("inbox"),
    "Post/.Sent/cur/2": mail("sent"),
    "Post/.Entw&APw-rfe/cur/3": mail("draft"),
    "Post/.Sent/dovecot-uidlist": "3 V1 N2\n1 :Pacht\n",
    "Post/.notmuch/4": mail("cache"),
    ".maildir/cur/5": mail("hidden"),
    ".backup/new/6": mail("backup"),
    "new/list.txt": "Saatgut",
}


@pytest.mark.parametrize("files", [MAILDIR, {"post.zip": zipped(MAILDIR)}], ids=["on disk", "in an archive"])
def test_a_maildirs_folders_are_read_and_other_hidden_ones_are_not(tmp_path, files):
    with index_of(tmp_path, files) as index:
        assert standings(index) == {"1": None, "2": None, "3": "draft"}


def test_a_folder_that_was_skipped_as_hidden_is_read_by_the_next_scan(tmp_path, monkeypatch):
    monkeypatch.setattr(maildir, "is_subfolder", lambda *_: False)
    with index_of(tmp_path, MAILDIR) as index:
        assert list(standings(index)) == ["1"]
        monkeypatch.undo()
        index.wait(index.sync())
        assert sorted(standings(index)) == ["1", "2", "3"]
        with index.read() as connection:
            skipped = connection.execute("SELECT path FROM skipped WHERE rule = 'hidden'").fetchall()
        assert sorted(Path(path).name for (path,) in skipped) == [".backup", ".maildir", ".notmuch"]


def test_the_watcher_looks_at_a_hidden_folder_again_when_it_becomes_one_of_mail(tmp_path):
    folder = tmp_path.resolve() / ".Sent"
    assert str(folder) in watch._meant(str(folder / "maildirfolder"))


@pytest.mark.parametrize(
    ("header", "tags", "standing"),
    [
        ('Inbox,Opened,"Haus, alt",Garten/Wasser', ["Inbox", "Haus, alt", "Garten/Wasser"], None),
        ("=?UTF-8?Q?Entw=C3=BCrfe,Ge=C3=B6ffnet?=", ["Entwürfe"], "draft"),
        ("Papierkorb,\n Gesendet", ["Papierkorb", "Gesendet"], "trash"),
        ("=?utf-8?b?IlxcU2VudCI=?=", ["Sent"], None),
        ("Sent,Haus/Entwürfe", ["Sent", "Haus/Entwürfe"], None),
        ("Trash,Drafts", ["Trash", "Drafts"], "draft"),
    ],
)
def test_gmails_labels_are_tags(header, tags, standing):
    read = document("a.eml", mail("a", "Text", f"X-Gmail-Labels: {header}").encode())
    assert (read.tags, read.standing) == (tags, standing)


@pytest.mark.parametrize(
    ("headers", "standing"),
    [
        (["X-Unsent: 1"], "draft"),
        (["X-Unsent: 0"], None),
        (["X-Mozilla-Draft-Info: internal/draft"], "draft"),
        (["X-Mozilla-Draft-Info: internal/draft", RECEIVED], None),
        (["X-Unsent: 1", "X-Gmail-Labels: Sent"], None),
        (["X-Status: T"], "draft"),
        (["X-Status: AD"], "trash"),
    ],
)
def test_headers_give_a_standing_unless_the_mail_went_out_with_them(headers, standing):
    assert document("a.eml", mail("a", "Text", *headers).encode()).standing == standing


@pytest.mark.parametrize(("flags", "standing"), [(1, None), (3, "trash"), (65, "draft"), (1 << 24, "spam")])
def test_apple_mails_flags_give_a_standing(flags, standing):
    data = mail("a").encode()
    notes = f"<plist><dict><key>flags</key>\n\t<integer>{flags}</integer></dict></plist>".encode()
    assert document("1.emlx", b"%d\n" % len(data) + data + notes).standing == standing


@pytest.mark.parametrize(
    ("kind", "flags", "standing"), [("IPM.Note", 9, "draft"), ("IPM.Note", 1, None), ("IPM.Contact", 9, None)]
)
def test_outlooks_unsent_flag_marks_only_mails(kind, flags, standing):
    data = compound(outlook({0x1A: kind, 0x37: "Pacht", 0x0E07: flags}))
    assert document("a.msg", data).standing == standing


@pytest.mark.parametrize(
    ("path", "in_mailbox", "standing"),
    [
        ("/m/cur/1.host:2,DS", False, "draft"),
        ("C:\\m\\cur\\1.host!2,ST", False, "trash"),
        ("/m/cur/1.host,S=12:2,RS", False, None),
        ("/m/.INBOX.Gel&APY-schte Elemente/cur/1", False, "trash"),
        ("/m/[Gmail].Spam/new/1", False, "spam"),
        ("/m/.Trash.Haus/cur/1", False, "trash"),
        ("/m/.Haus.Drafts/cur/1", False, None),
        ("/m/Drafts/cur/1", False, "draft"),
        ("/m/Drafts-1", True, "draft"),
        ("/m/Entwu\u0308rfe.mbox/mbox", True, "draft"),
        ("/m/Trash.sbd/Haus", True, "trash"),
        ("/m/Haus.sbd/Entwürfe", True, None),
        ("/m/Junk.mbox/A1/Data/Messages/1.emlx", False, "spam"),
        ("/m/Deleted Items/a.msg", False, "trash"),
        ("/Haus/Entwürfe/a.eml", False, None),
        ("/Haus/Entwürfe/Post.mbox", True, None),
        ("/Haus/Entwürfe.zip", True, None),
    ],
)
def test_a_mail_folder_gives_a_standing_and_a_projects_folder_does_not(path, in_mailbox, standing):
    assert mail_folders.standing(None, path, in_mailbox=in_mailbox, delivered=False) == standing


def test_what_was_delivered_or_lies_among_the_sent_is_no_draft():
    assert mail_folders.standing(None, "/Haus/Entwürfe.mbox", in_mailbox=True, delivered=True) is None
    assert mail_folders.standing("draft", "/m/Sent", in_mailbox=True, delivered=False) is None


def test_a_standing_follows_a_move_and_keeps_what_the_mail_states(tmp_path):
    files = {"cur/a": mail("a"), ".Junk/cur/b": mail("b"), ".Junk/cur/c": mail("c", "Pacht", "X-Unsent: 1")}
    with index_of(tmp_path, files) as index:
        before = {it.document.id for it in hits(index)}
        for old, new in [("cur/a", ".Junk/cur/a"), (".Junk/cur/b", "cur/b"), (".Junk/cur/c", "cur/c")]:
            (tmp_path / "docs" / old).rename(tmp_path / "docs" / new)
        index.wait(index.sync())
        assert standings(index) == {"a": "spam", "b": None, "c": "draft"}
        assert {it.document.id for it in hits(index)} == before


def test_a_message_that_is_flagged_in_its_mailbox_is_read_again(tmp_path):
    with index_of(tmp_path, {"Inbox": mailbox(mail("a", "Pacht", "X-Status: A"))}) as index:
        write(tmp_path / "docs", {"Inbox": mailbox(mail("a", "Pacht", "X-Status: AD"))})
        index.wait(index.sync())
        assert list(standings(index).values()) == ["trash"]


def test_every_reply_that_shows_a_draft_says_so(tmp_path):
    with index_of(tmp_path, {"a.eml": mail("a", "Pacht: 40,00 €", "X-Unsent: 1")}) as index:
        path = str(tmp_path / "docs" / "a.eml")
        for tool, arguments in [
            ("search", {"query": "Pacht"}),
            ("search", {"query": "Pacht", "fields": ["title"]}),
            ("find_lines", {"query": "Pacht"}),
            ("get_document", {"path": path}),
            ("get_document", {"path": path, "outline": True}),
            ("get_document", {"path": path, "thread": True}),
        ]:
            text = answer(index, tool, **arguments).text
            assert "unsent draft" in text
            assert "sent 2024" not in text
            assert '"standing":"draft"' in answer(index, tool, json=True, **arguments).text
        thread = json.loads(answer(index, "get_document", json=True, path=path, thread=True).text)
        assert thread["messages"][0]["sent"] is None
        assert "1 line of unsent drafts" in answer(index, "find_lines", query="Pacht", sum="amount").text


def test_spam_ranks_last_however_well_it_matches(tmp_path):
    spam = mailbox(*(mail(n, f"Pacht Pacht {n}", subject="Pacht") for n in range(25)))
    with index_of(tmp_path, {"Spam.mbox": spam, **notices(3)}) as index:
        found = hits(index, page_size=30)
        assert [it.document.standing for it in found] == [None] * 3 + ["spam"] * 25
        assert [it.score for it in found] == sorted((it.score for it in found), reverse=True)
        assert all("whole document" in it.score_parts for it in found[:3])


@pytest.mark.parametrize("order", ["asc", "desc"])
def test_a_mail_that_is_also_in_the_inbox_is_not_shown_as_trash(tmp_path, order):
    with index_of(tmp_path, {"cur/a": mail("a"), ".Trash/cur/a": mail("a")}) as index:
        [hit] = hits(index, sort_by="date", sort_order=order)
        assert (hit.document.standing, len(hit.copies)) == (None, 1)


def test_a_conversation_is_one_hit_and_the_pages_account_for_every_match(tmp_path):
    mails = conversation("a", 30)
    # The odd ones come later, and join what were fifteen conversations.
    with index_of(tmp_path, {"list.mbox": mailbox(*mails[::2], *mails[1::2]), **notices(12)}) as index:
        first, second = (index.search(SearchRequest("Pacht", page=page)) for page in (1, 2))
        assert (first.total, first.more, second.more) == (42, True, False)
        assert [it.folded_messages for it in first.hits + second.hits] == [29] + [0] * 12
        text = answer(index, "search", query="Pacht").text
        assert "with 29 further messages folded in" in text
        assert "--thread" in text
        assert len(hits(index, sort_by="date", page_size=40)) == 40
        with index.read() as connection:
            assert len(all_hits(connection, index.settings, SearchRequest("Pacht"))) == 42


def test_nothing_is_folded_where_that_would_make_room_for_nothing(tmp_path):
    with index_of(tmp_path, {"list.mbox": mailbox(*conversation("a", 12)), **notices(1)}) as index:
        assert [it.folded_messages for it in hits(index, "Punkt")] == [0] * 10
        assert [it.folded_messages for it in hits(index, page_size=13)] == [0] * 13
        assert [it.folded_messages for it in hits(index)] == [9, 0, 0, 0]


def test_a_draft_is_not_counted_among_a_conversations_messages(tmp_path):
    draft = mail("draft", "Pacht", "X-Unsent: 1", answers="a0")
    with index_of(tmp_path, {"list.mbox": mailbox(*conversation("a", 5), draft)}) as index:
        found = hits(index, page_size=2)
        assert [(it.document.standing, it.folded_messages) for it in found] == [(None, 4), ("draft", 0)]


def test_the_users_own_label_makes_no_draft_of_a_mail_that_came_in(tmp_path):
    files = {
        "in.eml": mail("in", "Die Pacht.", "Delivered-To: kasse@example.org", "X-Gmail-Labels: Entwurf"),
        "own.eml": mail("own", "Zur Pacht.", "X-Gmail-Labels: Entwurf"),
    }
    with index_of(tmp_path, files) as index:
        assert standings(index) == {"in.eml": None, "own.eml": "draft"}
