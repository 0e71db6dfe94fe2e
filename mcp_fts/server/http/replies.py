"""JSON on the wire."""

from collections.abc import Mapping

from starlette.responses import Response

from mcp_fts.render.markdown import MAX_REPLY, as_json, encodable


def reply(data: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encodable(as_json(data)), status, headers, media_type="application/json")


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return reply({"error": cause[:MAX_REPLY]}, status, headers)
