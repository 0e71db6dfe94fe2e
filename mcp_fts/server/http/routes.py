"""The web application: which path leads where, and how a request becomes a call and an error a status."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import anyio
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from mcp_fts.errors import FtsError, InvalidRequest, NotFound
from mcp_fts.server.http import openapi, rest
from mcp_fts.server.http.guard import MAX_BODY, TOO_LARGE, Guard
from mcp_fts.server.http.replies import refusal
from mcp_fts.server.mcp import app
from mcp_fts.server.service import Service
from mcp_fts.server.threads import in_thread

_IDLE_SECONDS = 7 * 24 * 3600  # of an MCP session: an editor may be left open for days
_PAGE = Path(__file__).with_name("page")
# Not from `mimetypes`: the Windows registry often calls a script text/plain, and browsers then refuse it.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def build(service: Service, token: str) -> ASGIApp:
    transport = StreamableHTTPSessionManager(
        app.build(service), json_response=True, session_idle_timeout=_IDLE_SECONDS
    )
    public = [*_page(), _fixed("/openapi.json", json.dumps(openapi.description()), "application/json")]
    guarded = [_route(service, endpoint) for endpoint in rest.endpoints()]
    application = Starlette(
        routes=[*public, *guarded, Route("/mcp", StreamableHTTPASGIApp(transport))],
        exception_handlers=dict.fromkeys(
            (HTTPException, ClientDisconnect, FtsError, OSError, Exception), partial(_explained, service)
        ),
        lifespan=lambda _: transport.run(),
        max_body_size=MAX_BODY,  # for a body that does not declare its length
    )
    return Guard(application, token, {route.path for route in public})


def _page() -> Iterator[Route]:
    for file in _PAGE.iterdir():
        if media_type := _MEDIA_TYPES.get(file.suffix):
            path = "/" if file.name == "index.html" else f"/page/{file.name}"
            yield _fixed(path, file.read_text("utf-8"), media_type)


def _fixed(path: str, content: str, media_type: str) -> Route:
    async def answer(_: Request) -> Response:
        return Response(content, media_type=media_type)

    return Route(path, answer)


def _route(service: Service, endpoint: rest.Endpoint) -> Route:
    async def answer(request: Request) -> Response:
        given = await _body(request) if endpoint.method == "POST" else _parameters(request)
        return await _while_connected(request, partial(rest.answer, service, endpoint, given))

    return Route(endpoint.path, answer, methods=[endpoint.method])


async def _while_connected(request: Request, call: Callable[[], Response]) -> Response:
    """A client that hangs up cancels its call, as the page does when it asks for something newer."""

    async def cancel_on_disconnect() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        tasks.cancel_scope.cancel()

    outcome: Response | Exception = ClientDisconnect()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(cancel_on_disconnect)
        try:
            outcome = await in_thread(call)
        except Exception as error:  # raised below: the task group would wrap it
            outcome = error
        tasks.cancel_scope.cancel()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _parameters(request: Request) -> dict[str, Any]:
    pairs = [*request.path_params.items(), *request.query_params.multi_items()]
    if len(given := dict(pairs)) < len(pairs):
        raise InvalidRequest("Give each parameter once.")
    return given


async def _body(request: Request) -> dict[str, Any]:
    if request.query_params:
        raise InvalidRequest("Give the arguments as a JSON object in the body, not in the URL.")
    try:
        given = json.loads(await request.body() or "{}")
    except (ValueError, RecursionError) as error:
        raise InvalidRequest(f"The body is not valid JSON: {error}.") from error
    if not isinstance(given, dict):
        raise InvalidRequest("The body has to be a JSON object of arguments.")
    return given


async def _explained(service: Service, request: Request, error: Exception) -> Response:
    match error:
        case InvalidRequest():
            return refusal(400, str(error))
        case NotFound():
            return refusal(404, str(error))
        case FtsError() | OSError():
            return refusal(503, service.explain(error))
        case ClientDisconnect():
            return refusal(400, "The body broke off.")
        case HTTPException(status_code=413):
            return refusal(413, TOO_LARGE)
        case HTTPException():
            cause = f"There is no {request.method} {request.url.path[:100]}. /openapi.json lists the routes."
            return refusal(error.status_code, cause, error.headers)
    return refusal(500, f"That failed unexpectedly ({error!r:.300}). The server's log has the details.")
