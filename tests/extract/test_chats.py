"""Exports of Claude, ChatGPT, WhatsApp and Slack: what a document is, and who said what and when."""

import io
import json
import zipfile
from datetime import datetime

import pytest

from mcp_fts import extract, load_settings
from mcp_fts.extract import Members
from mcp_fts.extract.readers.chats import export
from tests.extract.samples import read_all
from tests.support import answer, index_of, write


def read(tmp_path, name, content, members=None):
    path = write(tmp_path / "files", {name: content}) / name
    settings = load_settings(tmp_path / "home")
    return list(extract.read(path, settings, ocr=False, heartbeat=lambda: None, members=members))


def text_of(document):
    return "".join(section.text for section in document.sections)


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def at(day, hour=9):
    return datetime(2024, 3, day, hour, 10).timestamp()


def node(parent, role, text, day=5, **more):
    content = {"content_type": "text", "parts": [text]}
    return {
        "parent": parent,
        "message": {"author": {"role": role}, "create_time": at(day), "content": content} | more,
    }


def chatgpt(title, *texts, **mapping):
    for number, text in enumerate(texts):
        mapping[str(number)] = node(str(number - 1), "assistant" if number % 2 else "user", text)
    return {"title": title, "create_time": at(5), "mapping": mapping, "current_node": next(reversed(mapping))}


def test_the_current_branch_comes_first_and_another_is_marked(tmp_path):
    conversation = chatgpt(
        "Pump",
        rules=node(None, "system", "Be brief."),
        profile=node("rules", "user", "I rent.", metadata={"is_visually_hidden_from_conversation": True}),
        ask=node("profile", "user", "Which pump?"),
        search=node("ask", "assistant", "search('pump')", recipient="web"),
        kept=node("search", "assistant", "A submersible pump. \ue200cite\ue202turn0search1\ue201"),
        retried=node("ask", "assistant", "A piston pump."),
    ) | {"current_node": "kept"}
    [document] = read(tmp_path, "conversations.json", json.dumps([conversation]))
    assert document.member == "2024-03-05 09:10 Pump"
    assert [(it.role, it.text) for it in document.sections] == [
        (None, "09:10 User: Which pump?\n09:10 ChatGPT: A submersible pump.\n"),
        ("other branch", "09:10 ChatGPT: A piston pump.\n"),
    ]


def test_parents_in_a_circle_lose_no_message(tmp_path):
    conversation = chatgpt("Pump", a=node("b", "user", "first"), b=node("a", "assistant", "second"))
    [document] = read(tmp_path, "conversations.json", json.dumps([conversation | {"current_node": None}]))
    assert "first" in text_of(document)
    assert "second" in text_of(document)


def test_claude_has_its_artifacts_attachments_and_branches_but_not_its_reasoning(tmp_path):
    def message(key, parent, sender, *content, **more):
        when = datetime(2024, 3, 5, 9, 10).astimezone().isoformat()
        own = {"uuid": key, "parent_message_uuid": parent, "sender": sender, "created_at": when}
        return own | {"content": content, "text": "repeated"} | more

    attached = [{"file_name": "lease.txt", "extracted_content": "Three months of notice."}]
    artifact = {"type": "tool_use", "input": {"title": "Notice", "content": "I give notice."}}
    said = [
        message("a", "root", "human", {"type": "text", "text": "Write it."}, attachments=attached),
        message("b", "a", "assistant", {"type": "text", "text": "Which lease?"}),
        message("c", "a", "assistant", {"type": "thinking", "thinking": "Pondering"}, artifact),
    ]
    [document] = read(tmp_path, "c.json", json.dumps([{"uuid": "1", "name": "Lease", "chat_messages": said}]))
    own, other, attachment = document.sections
    assert own.text == (
        "09:10 User: Write it.\n\n[file: lease.txt]\n09:10 Claude: [written: Notice]\n\nI give notice.\n"
    )
    assert (other.role, other.text) == ("other branch", "09:10 Claude: Which lease?\n")
    assert (attachment.attachment, attachment.text) == ("lease.txt", "Three months of notice.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_is_streamed_past_the_limits_on_a_whole_file(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(export, "_BLOCK", 1000)
    write(tmp_path / "home", {"config.toml": "max_file_mb = 1\nmax_text_mb = 1\n"})
    conversations = [chatgpt(f"Nr. {n}", "Grüße " * 2000) for n in range(100)]
    found = read(
        tmp_path, "conversations.json", json.dumps(conversations, ensure_ascii=False).encode(encoding)
    )
    assert [it.title for it in found] == [it["title"] for it in conversations]
    assert {text_of(it).count("Grüße") for it in found} == {2000}


def test_only_a_changed_conversation_is_read_again(tmp_path):
    before = read(tmp_path, "c.json", json.dumps([chatgpt("Pump", "Which?"), chatgpt("Hose", "How long?")]))
    members = Members({it.member_key: [it.member] for it in before})
    later = json.dumps([chatgpt("Hose", "How long?", "Ten metres."), chatgpt("Pump", "Which?")])
    assert [it.title for it in read(tmp_path, "c.json", later, members)] == ["Hose"]
    assert members.unchanged == [before[0].member]


def test_what_is_malformed_is_read_as_text(tmp_path):
    odd = {"title": "Odd", "mapping": {"a": {"message": {"words": "gasket"}}}}
    whole = json.dumps([chatgpt("Pump", "half an emoji \udc00"), odd, chatgpt("Hose", "nozzle")])
    first, misshapen, rest = read(tmp_path, "c.json", whole[:-20])
    assert (first.file_type, first.gaps) == ("chat", [])
    assert (misshapen.title, "gasket" in text_of(misshapen)) == ("Odd", True)
    assert ("nozzle" in text_of(rest), rest.gaps[0].reason) == (True, "damaged")


@pytest.mark.parametrize("text", ['{"mapping": {"title": {"type": "text"}}}', '[{"mapping": {"a": {"message'])
def test_other_json_with_a_mapping_is_one_document(tmp_path, text):
    [document] = read(tmp_path, "index.json", text)
    assert (document.member, document.file_type, text_of(document)) == (None, "data", text)


def test_a_message_has_its_own_day_speaker_and_amount(tmp_path):
    conversation = chatgpt(
        "Garden",
        a=node(None, "user", "The pump was 140.00 Euro on 2023-01-02."),
        b=node("a", "assistant", "User, a total of 60.00 Euro is fair for a pump.", day=26),
    )
    with index_of(
        tmp_path, {"export.zip": zipped({"conversations.json": json.dumps([conversation])})}
    ) as index:
        late = answer(index, "find_lines", query="pump date:2024-03-26").text
        own = answer(index, "find_lines", query="pump from:User").text
        others = answer(index, "find_lines", query="pump -from:User").text
        added = answer(index, "find_lines", query="pump", sum="amount", group_by="month").text
    assert "2024-03-26 09:10 ChatGPT: User" in late
    assert "140" not in late + others
    assert ("140" in own, "fair" in own, "fair" in others) == (True, False, True)
    assert "200.00" in added
    assert "2023-01 " not in added


def test_every_part_of_a_long_message_names_its_speaker(tmp_path):
    filler = "\n\n".join(f"Step {n} is to check the hose for leaks and for kinks." for n in range(120))
    listing = "\n".join(f"    valve_{n}.open()" for n in range(200))
    reply = f"{filler}\n\nThen prime the impeller.\n\n{filler}\n\n```python\n{listing}\n```"
    with index_of(tmp_path, {"c.json": json.dumps([chatgpt("Garden", "How?", reply)])}) as index:
        snippet = answer(index, "search", query="impeller").text
        line = answer(index, "find_lines", query="impeller from:ChatGPT").text
        code = answer(index, "search", query="valve_150").text
    assert all("09:10 ChatGPT:" in it for it in (snippet, line, code))
    assert "Then prime the **impeller**." in snippet
    assert snippet.count("Step") < 30
    assert ">     valve_151.open()\n" in code


@pytest.mark.parametrize(
    "stamp",
    [
        "05.03.24, 21:10 - ",
        "05.03.24, 9:10 abends - ",
        "05/03/2024, 21:10 - ",
        "05/03/2024, 9:10\u202fpm - ",
        "3/5/24, 9:10\u202fPM - ",
        "3/5/24, 21:10 - ",
        "\u200e[05.03.24, 21:10:33] ",
        "[05/03/2024, 21:10:33] ",
        "[3/5/24, 9:10:33\u202fPM] ",
    ],
)
def test_whatsapp_is_read_as_each_phone_writes_it(tmp_path, stamp):
    [day] = read(tmp_path, "Garten.txt", f"{stamp}Kasse: Pumpe: bestellt\r\nSie kommt bald.\r\n")
    assert (day.member, day.envelope.sender) == ("2024-03-05 Garten", "Kasse")
    assert text_of(day) == "21:10 Kasse: Pumpe: bestellt\nSie kommt bald.\n"


@pytest.mark.parametrize("later", ["03/19/2024", "04/01/2024"])
def test_a_later_day_settles_whether_the_month_comes_first(tmp_path, later):
    days = read(
        tmp_path, "a.txt", f"03/05/2024, 12:10 AM - Kasse: eins\n{later}, 12:10 PM - Vorstand: zwei\n"
    )
    assert [text_of(it) for it in days] == ["00:10 Kasse: eins\n", "12:10 Vorstand: zwei\n"]
    assert days[0].issued.isoformat() == "2024-03-05"


def test_a_chat_from_ios_is_named_by_its_zip_file_and_a_notice_has_no_speaker(tmp_path):
    chat = '[05.03.24, 09:10:00] Du hast die Gruppe "Plan: Beet" erstellt.\n[05.03.24, 09:11:00] Kasse: Gut'
    [day] = read(tmp_path, "WhatsApp Chat - Garten.zip", zipped({"_chat.txt": chat}))
    assert (day.title, day.author) == ("WhatsApp Chat - Garten", "Kasse")


@pytest.mark.parametrize(
    "text",
    [
        "[3/5/2024, 9:10:33 PM] INFO: started\n",
        "[2024-03-05 21:10:33] server: started\n",
        "05.03.24, 21:10 - Kopfweh, eine Tablette\n",
    ],
)
def test_a_log_or_a_diary_is_no_chat(tmp_path, text):
    [document] = read(tmp_path, "a.txt", text)
    assert (document.file_type, text_of(document)) == ("text", text)


def post(hour, text, **more):
    return {"type": "message", "ts": f"{at(5, hour):.6f}", "text": text} | more


SLACK = {
    "users.json": json.dumps([{"id": "U1", "name": "kasse", "profile": {"real_name": "Treasurer"}}]),
    "garden/2024-03-05.json": json.dumps(
        [
            post(9, "<@U2>: pump &amp; <https://example.org/?a&amp;copy=1|hose>", user="U1"),
            post(
                10, "pump ordered", user="U2", user_profile={"real_name": "Chair"}, thread_ts=f"{at(5):.6f}"
            ),
            post(11, "", username="Shop", attachments=[{"text": "pump sent"}]),
        ]
    ),
}


@pytest.mark.parametrize("files", [SLACK, {"Slack export.zip": zipped(SLACK)}], ids=["folder", "zip"])
def test_slack_names_its_speakers_from_the_list_of_users(tmp_path, files):
    with index_of(tmp_path, files) as index:
        found = answer(index, "find_lines", query="pump").text
    assert "#garden 2024-03-05" in found
    assert "09:10 Treasurer: @Chair: **pump** & hose (https://example.org/?a&copy=1)" in found
    assert "10:10 Chair: [in the thread of 2024-03-05 09:10] **pump** ordered" in found
    assert "11:10 Shop: > **pump** sent" in found


@pytest.mark.parametrize("place", ["outside", "excluded"])
def test_a_list_of_users_that_is_not_to_be_indexed_is_not_read_and_the_reply_says_so(tmp_path, place):
    files = SLACK
    if place == "outside":
        write(tmp_path, {"users.json": SLACK["users.json"]})
        files = {"2024-03-05.json": SLACK["garden/2024-03-05.json"]}
    else:
        write(tmp_path / "home", {"config.toml": 'exclude = ["users.json"]\n'})
    with index_of(tmp_path, files) as index:
        found = answer(index, "search", query="hose").text
    assert "09:10 U1:" in found
    assert "the names of 1 speaker" in found


def test_claudes_attachments_are_kept_out_if_they_are_secrets(docs):
    files = {
        ".env": "TOKEN=geheim",
        "Konten.csv": "name,url,username,password\na,b,c,geheim",
        "a.txt": "Moos",
    }
    attachments = [{"file_name": name, "extracted_content": content} for name, content in files.items()]
    export = [{"uuid": "a", "chat_messages": [{"sender": "human", "attachments": attachments}]}]
    [chat] = read_all(docs, "conversations.json", json.dumps(export))
    assert [it.attachment for it in chat.sections if it.attachment] == ["a.txt"]
    assert chat.skipped.total() == 2
