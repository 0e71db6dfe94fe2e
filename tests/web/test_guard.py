import os
import signal
import stat

import psutil
import pytest

from mcp_fts.errors import ConfigError
from mcp_fts.server.http import token
from mcp_fts.server.http.guard import MAX_BODY
from mcp_fts.server.http.rest import endpoints
from tests.cli.shell import refused
from tests.web.server import serving

DATA = [(each.method, each.path.format(chunk_id=65536)) for each in endpoints()] + [("POST", "/mcp")]
PUBLIC = [("GET", "/"), ("GET", "/openapi.json"), ("GET", "/page/main.js")]
STRAY = [("GET", "/page/%2e%2e/token.py"), ("GET", "/status/"), ("OPTIONS", "/search")]


def sent(server, method, path, **headers):
    request = server.build_request(method, path)
    del request.headers["Authorization"]
    request.headers.update(headers)
    return server.send(request)


@pytest.mark.parametrize(("method", "path"), DATA + STRAY)
def test_data_needs_the_token(server, method, path):
    wrong = ["Bearer", f"Bearer {server.token[:-1]}", f"Basic {server.token}", "Bearer ü".encode()]
    for headers in ({}, *({"Authorization": each} for each in wrong)):
        reply = sent(server, method, f"{path}?token={server.token}", **headers)
        assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert "Authorization" in reply.json()["error"]


@pytest.mark.parametrize(("method", "path"), PUBLIC)
def test_the_page_and_the_description_need_none_and_hold_nothing_private(server, library, method, path):
    reply = sent(server, method, path).raise_for_status()
    assert server.token not in reply.text
    assert library.parent.name not in reply.text
    assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
    assert "unsafe" not in reply.headers["Content-Security-Policy"]


@pytest.mark.parametrize(("method", "path"), DATA + PUBLIC + STRAY)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(server, method, path):
    for host in ("example.org", f"localhost.example.org:{server.port}", "127.0.0.1:1@example.org", ""):
        assert server.request(method, path, headers={"Host": host}).status_code == 421
    for origin in ("https://example.org", "null", "http://127.0.0.1:1", f"{server.address}.example.org"):
        reply = server.request(method, path, headers={"Origin": origin})
        assert reply.status_code == 403
        assert "Access-Control-Allow-Origin" not in reply.headers


@pytest.mark.parametrize("host", ["localhost:{}", "127.0.0.1:{}", "LOCALHOST:2222"])
def test_its_own_names_are_taken_also_through_a_tunnel(server, host):
    host = host.format(server.port)
    assert server.get("/status", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize("path", ["/search", "/mcp"])
def test_a_body_is_bounded_whether_or_not_it_declares_its_length(server, path):
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    for content in (b" " * (MAX_BODY + 1), iter([b" " * MAX_BODY, b"{}"])):
        reply = server.post(path, content=content, headers=headers)
        assert reply.status_code == 413
        assert f"{MAX_BODY:,}" in reply.json()["error"]
    assert server.post("/search", content=b"{}".ljust(MAX_BODY)).status_code == 200


def test_it_listens_on_loopback_alone(server):
    process = psutil.Process(server.process.pid)
    sockets = [each for one in (process, *process.children()) for each in one.net_connections()]
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


def test_the_token_is_made_once_and_for_its_owner_alone(home, monkeypatch):
    made = token.load(home)
    assert len(made) > 40
    assert token.load(home) == made != token.load(home / "other")
    assert os.name == "nt" or stat.S_IMODE((home / token.FILE).stat().st_mode) == 0o600
    monkeypatch.setenv("MCP_FTS_TOKEN", "two words")
    with pytest.raises(ConfigError, match="MCP_FTS_TOKEN"):
        token.load(home)


def test_a_server_with_a_given_token_and_no_folder(home):
    with serving(home, MCP_FTS_TOKEN="chosen") as empty:
        assert empty.token == "chosen"
        assert not (home / token.FILE).exists()
        fact, advice = empty.search("Miete")["notes"]
        assert fact == "The index is empty."
        assert "index FOLDER" in advice
        assert "No folder" in empty.post("/reindex").json()["error"]
        assert "Choose another with --port" in refused("serve", "--http", "--port", empty.port)
        if os.name != "nt":
            empty.process.send_signal(signal.SIGTERM)
            assert empty.process.wait(30) == 0
