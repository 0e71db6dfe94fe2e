"""A refusal on the wire."""

from collections.abc import Mapping

from starlette.responses import Response

from mcp_fts.render.fit import MAX_REPLY
from mcp_fts.render.json import dumps
from mcp_fts.render.markdown import encodable


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    return Response(
        encodable(dumps({"error": cause[:MAX_REPLY]})), status, headers, media_type="application/json"
    )
