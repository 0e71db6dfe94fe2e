"""Several requests in one reply. They share its size, and one that fails does not fail the rest."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace

from mcp_fts.errors import FtsError, InvalidRequest
from mcp_fts.index import Index
from mcp_fts.model.research_options import MAX_BATCH
from mcp_fts.model.search import SearchRequest
from mcp_fts.render import reports, search
from mcp_fts.render.markdown import MAX_REPLY, as_json, code, inert, line
from mcp_fts.render.research import profile

_FRAME = 400  # characters around each part, at most: its heading or its key

Part = tuple[str, Callable[[int | None], str]]  # what was asked, and its reply within a size


def searches(
    index: Index,
    requests: Sequence[tuple[str, Callable[[], SearchRequest]]],
    view: search.View,
    *,
    profiled: bool = False,
) -> str:
    """Each request is made only when its turn comes, since making it may fail too."""

    def part(query: str, request: Callable[[], SearchRequest]) -> Part:
        def answer(limit: int | None) -> str:
            if profiled:
                return reports.reply(
                    index.research.profile(request()), profile.lines, json=view.json, limit=limit
                )
            return search.answer(index, request(), replace(view, limit=limit))

        return query, answer

    return joined([part(*each) for each in requests], "query", "results", view.json, view.limit)


def joined(parts: Sequence[Part], key: str, plural: str, as_data: bool, limit: int | None = MAX_REPLY) -> str:
    """What one part leaves of its share goes to those after it."""
    if not 1 <= len(parts) <= (MAX_BATCH if limit else len(parts)):
        raise InvalidRequest(f"Give from 1 to {MAX_BATCH} at a time, not {len(parts):,}.")
    replies: list[str] = []
    for number, (asked, answer) in enumerate(parts):
        share = limit and (limit - sum(map(len, replies))) // (len(parts) - number) - _FRAME
        shown = line(asked, 150 if asked.isprintable() else 50)
        try:
            body = answer(share)
        except FtsError as error:
            message = str(error)[:500]
            body = as_json({"error": message}) if as_data else f"Failed: {inert(message)}"
        if as_data:
            replies.append(as_json({key: shown} | json.loads(body)))
        else:
            replies.append(f"# {key.capitalize()} {number + 1}: {code(shown or '*')}\n{body}")
    return f'{{"{plural}":[{",".join(replies)}]}}' if as_data else "\n\n".join(replies)
