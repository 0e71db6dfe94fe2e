"""A day of a channel in Slack's export, which has a JSON file for each."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import Any
from xml.sax import saxutils

from mcp_fts.document.blocks import Document
from mcp_fts.extract import companions
from mcp_fts.extract.readers.chats import messages
from mcp_fts.extract.readers.chats.messages import Said
from mcp_fts.extract.readers.chats.parsed import MISSHAPEN, Parsed
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Gap, Reason
from mcp_fts.text.wording import counted

_STAMP = re.compile(r'"ts"\s*:\s*"\d{9,10}\.\d{6}"')
_MARKUP = re.compile(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>")
_WITHOUT_NAMES = (
    "Slack gives their ids, and has their names in `users.json`. "
    "Add the whole export, as a folder or as its ZIP file, and have it read again."
)


def parse(text: str, source: Source) -> Document | None:
    """Return the day's chat, or None if the text is no such file."""
    if not (text[:100].lstrip().startswith("[") and _STAMP.search(text)):
        return None
    try:
        return _day(json.loads(text, strict=False), source)
    except MISSHAPEN:
        return None


def _day(posts: list[Parsed], source: Source) -> Document | None:
    if any(post["type"] != "message" for post in posts):
        return None
    posts.sort(key=lambda post: float(post["ts"]))
    names = {"USLACKBOT": "Slackbot"}
    names |= {post["user"]: _name(post["user_profile"]) for post in posts if post.get("user_profile")}
    members = _members(source.companion())

    def name_of(user: str) -> str:
        return members.get(user) or names.get(user) or user

    said = [_said(post, name_of) for post in posts]
    named = companions.SLACK_DAY.search(source.name)
    day = date.fromisoformat(named["day"]) if named else _moment(posts[0]["ts"]).date()
    channel = f"#{source.folder} " if named and source.folder else ""
    document = messages.chat(f"{channel}{day}", day, said)
    if unnamed := {it.speaker for it in said} & {post.get("user") for post in posts}:
        part = f"the names of {counted(len(unnamed), 'speaker')}"
        document.gaps.append(Gap(Reason.NO_TEXT, _WITHOUT_NAMES, part))
    return document


@lru_cache(1)  # every day of an export has the same list
def _members(listed: bytes | None) -> Mapping[str, str]:
    """Return the names in `users.json`, by id."""
    try:
        users = json.loads(listed or b"[]")
        return {it["id"]: _name(it.get("profile") or {}) or _name(it) for it in users}
    except MISSHAPEN:
        return {}


def _name(profile: Parsed) -> str:
    return profile.get("real_name") or profile.get("display_name") or profile.get("name") or ""


def _moment(stamp: str) -> datetime:
    return datetime.fromtimestamp(float(stamp))


def _said(post: Parsed, name_of: Callable[[str], str]) -> Said:
    user = post.get("user") or (post.get("comment") or {}).get("user")
    speaker = name_of(user) if user else ""
    if speaker in ("", user):
        speaker = _name(post.get("bot_profile") or {}) or post.get("username") or speaker or "bot"
    text = _plain("\n".join(dict.fromkeys(filter(None, _texts(post)))), name_of)
    if post.get("thread_ts") not in (None, post["ts"]):
        text = f"[in the thread of {_moment(post['thread_ts']):%Y-%m-%d %H:%M}] {text}"
    return Said(_moment(post["ts"]), speaker, text)


def _texts(post: Parsed) -> Iterator[str | None]:
    """Yield a message's text, what it quotes or previews, and the names of its files."""
    yield post.get("text")
    # Rich text only repeats the text. The other blocks are where an app has its whole message.
    yield from _in_blocks([it for it in post.get("blocks") or () if it.get("type") != "rich_text"])
    for attached in post.get("attachments") or ():
        shown = [attached.get(key) for key in ("pretext", "author_name", "title", "text")]
        shown += (f"{it.get('title', '')}: {it.get('value', '')}" for it in attached.get("fields") or ())
        shown += _in_blocks(attached.get("blocks"))
        for text in shown if any(shown) else [attached.get("fallback")]:
            yield text and f"> {text}"
    for file in post.get("files") or ():
        if name := file.get("name") or file.get("title"):
            yield f"[file: {name}]"


def _in_blocks(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(value.get("text"), str):
            yield value["text"]
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _in_blocks(each)


def _plain(text: str, name_of: Callable[[str], str]) -> str:
    """Return a text with its mentions and links as Slack shows them. A link keeps its address."""

    def shown(found: re.Match[str]) -> str:
        sign, target, label = found.groups()
        if sign == "@":
            return f"@{label if label and name_of(target) == target else name_of(target)}"
        if sign:
            return f"#{label or target}" if sign == "#" else label or f"@{target}"
        return f"{label} ({target})" if label and not target.endswith(label) else label or target

    # Only these three are escaped, and "&copy=1" in an address is no entity.
    return saxutils.unescape(_MARKUP.sub(shown, text))
