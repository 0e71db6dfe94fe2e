"""Start a server by any command, as a client does."""

from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.server.client import Session


@contextmanager
def launched(command, arguments, variables, cwd=None):
    server = StdioServerParameters(
        command=str(command),
        args=[str(argument) for argument in arguments],
        env={name: str(value) for name, value in variables.items()},
        cwd=cwd,
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode="legacy")) as client,
    ):
        yield Session(portal, client)


def tool_names(session):
    return {tool.name for tool in session.ask("list_tools").tools}
