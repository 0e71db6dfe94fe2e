"""A chat that shows cards: the official bridge in the browser, and a real MCP client behind it.

It needs `npm install --ignore-scripts --no-package-lock --prefix tests/web/host`.
"""

import json
import shutil
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FOLDER = Path(__file__).parent
IS_INSTALLED = bool(shutil.which("node")) and (FOLDER / "node_modules" / "esbuild").is_dir()

# The specification's default for a card that declares none. A frame's `srcdoc` inherits it.
_POLICY = (
    "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; media-src 'self' data:; connect-src 'none'"
)
_BUNDLE = "require('esbuild').buildSync({entryPoints: ['chat.js'], bundle: true, format: 'esm'})"


@contextmanager
def chatting(browser, session):
    script = subprocess.run(["node", "-e", _BUNDLE], cwd=FOLDER, stdout=subprocess.PIPE, check=True).stdout
    pages = {name: (FOLDER / name).read_bytes() for name in ("chat.html", "sandbox.html")}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/chat.js":
                self.reply(script, "text/javascript")
            else:
                self.reply(pages[self.path[1:]], "text/html")

        def do_POST(self):
            result = session.ask(*json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.reply(result.model_dump_json(by_alias=True, exclude_none=True).encode(), "application/json")

        def reply(self, body, media_type):
            self.send_response(200)
            self.send_header("Content-Type", f"{media_type}; charset=utf-8")
            if self.path == "/sandbox.html":
                self.send_header("Content-Security-Policy", _POLICY)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with _listening(Handler) as chat, _listening(Handler) as sandbox:
        yield Chat(browser, f"{chat}/chat.html", f"{sandbox}/sandbox.html")


@contextmanager
def _listening(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Chat:
    def __init__(self, browser, address, sandbox):
        self._browser, self._address, self._sandbox = browser, address, sandbox

    def show(
        self, tool, /, *, width=720, theme="light", modes=("inline", "fullscreen"), scale=1, **arguments
    ):
        """Return what the model is told, and leave the browser inside the card."""
        self._browser.emulate(width, 900, scale=scale)
        self._browser.get(self._address)
        context = {"theme": theme, "displayMode": "inline", "availableDisplayModes": modes}
        result = self.run("return show(...arguments)", self._sandbox, tool, arguments, context)
        return result["content"][0]["text"]

    def run(self, script, *arguments):
        """Run a script in the chat, and go back into the card."""
        self._browser.switch_to.default_content()
        result = self._browser.execute_script(script, *arguments)
        self._browser.switch_to.frame(0)
        self._browser.switch_to.frame(0)
        return result
