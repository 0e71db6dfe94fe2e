"""A conversation with an assistant. It is a tree, since editing a message or retrying one starts a branch."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from mcp_fts.document.blocks import Document, Section
from mcp_fts.extract.readers.chats import messages
from mcp_fts.extract.readers.chats.messages import Said

USER = "User"


class Turn(NamedTuple):
    parent: str | None
    said: Said | None  # None if the conversation does not show it


def document(
    title: str, created: datetime | None, turns: Mapping[str, Turn], current: str | None
) -> Document | None:
    """Return the branch that ends in `current`, and after it the others, marked as such. None if empty."""
    shown, *others = (
        [said for key in branch if (said := turns[key].said)] for branch in _branches(turns, current)
    )
    every = [said for branch in (shown, *others) for said in branch]
    if not every and not title:
        return None
    moments = [moment for moment in (created, *(it.moment for it in every)) if moment]
    shows_days = len({moment.date() for moment in moments}) > 1
    sections = [Section(messages.blocks(shown, shows_days=shows_days))]
    for number, branch in enumerate(filter(None, others), 1):
        blocks = messages.blocks(branch, shows_days=shows_days)
        sections.append(
            Section(blocks, role="other branch", role_detail=f"{number}, left by an edit or retry")
        )
    found = messages.document(sections, "chat", (it.speaker for it in every))
    found.title = title
    if moments:
        found.created, found.issued, found.modified = moments[0], moments[0].date(), max(moments)
    return found


def _branches(turns: Mapping[str, Turn], current: str | None) -> Iterator[list[str]]:
    """Yield the current branch, or else the last, and then of each other one the turns that are its own."""
    parents = {turn.parent for turn in turns.values()}
    leaves = [key for key in turns if key not in parents]
    if current not in turns:
        current = leaves[-1] if leaves else None
    left = set(turns)
    for key in (current, *leaves, *turns):  # the last of these only if the parents form a circle
        branch = []
        while key is not None and key in left:
            left.remove(key)
            branch.append(key)
            key = turns[key].parent
        yield branch[::-1]
