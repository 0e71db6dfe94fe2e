"""The built bundle, installed and started as Claude Desktop does it. `.ci/bundle` runs this."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from pathlib import Path

import pytest
from PIL import Image

from bundle.build import OLDEST_MACOS, SYSTEMS
from tests.extract.samples import printed, saved
from tests.shipping.launch import launched, tool_names
from tests.support import write

# The packer's library is the reference for how a client fills in the launch command.
_FILL_IN = """
import { readFileSync } from "node:fs";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
const [extensionPath, settings] = process.argv.slice(1);
const manifest = JSON.parse(readFileSync(`${extensionPath}/manifest.json`, "utf-8"));
const options = { manifest, extensionPath, systemDirs: {}, userConfig: JSON.parse(settings) };
console.log(JSON.stringify(await getMcpConfigForManifest(options)));
"""


@pytest.fixture(scope="module")
def extension():
    """The unpacked bundle, in a folder beside the packer's `node_modules`."""
    folder = Path(os.environ["UNPACKED_BUNDLE"])
    subprocess.run(["uv", "sync", "--quiet", "--directory", folder], check=True)
    return folder


def started(extension, home, **settings):
    command = [
        "node",
        "--input-type=module",
        "--eval",
        _FILL_IN,
        extension,
        json.dumps(settings, default=str),
    ]
    launch = json.loads(subprocess.check_output(command, cwd=extension.parent))
    variables = launch["env"] | {"MCP_FTS_HOME": home, "UV_OFFLINE": 1}
    return launched(launch["command"], launch["args"], variables, cwd=extension.anchor)


def test_from_the_first_start_to_an_empty_list(extension, home, tmp_path):
    folder = write(tmp_path / "Meine Verträge, alt", {"miete.txt": "Die Verträge wurden gekündigt."})

    def first_start(_):
        with started(extension, home, folders=[folder]) as server:
            server.settle()
            return server.found("Vertrag kündigen"), "optimize_index" in tool_names(server)

    with ThreadPoolExecutor() as pool:  # Claude Desktop starts several copies
        assert list(pool.map(first_start, range(2))) == [(["miete.txt"], False)] * 2

    with started(extension, home, folders=[], backup_folder=tmp_path / "kept", upkeep_tools=True) as server:
        server.settle()
        assert server.found("Vertrag") == []
        assert "Folders to search" in server.call("search", query="Vertrag")
        assert "optimize_index" in tool_names(server)
        assert str(tmp_path / "kept") in server.call("backup_index")


def would_install(extension, system, *options):
    """Return uv's plan for a first installation on this system. The bundle lets it compile nothing."""
    command = ["uv", "sync", "--directory", extension, "--frozen", "--dry-run", "--python-platform", system]
    variables = {"MACOSX_DEPLOYMENT_TARGET": f"{OLDEST_MACOS}.0", "UV_PROJECT_ENVIRONMENT": "absent"}
    done = subprocess.run([*command, *options], env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.mark.parametrize("system", [system.name for system in SYSTEMS])
def test_each_system_has_wheels_for_all_of_it(extension, system):
    plan = would_install(extension, system)
    assert all(f"+ {name}" in plan for name in ("mcp-fts", "rapidocr", "pillow-heif"))


def test_windows_on_arm_installs_and_then_starts_with_a_python_for_x86_64(extension):
    would_install(extension, "aarch64-pc-windows-msvc")

    launch = json.loads((extension / "manifest.json").read_bytes())["server"]["mcp_config"]
    [(replaced, arguments)] = launch["platform_overrides"]["win32"].items()
    assert replaced == "args"  # an `env` would replace the user's settings
    python, extra = (arguments[arguments.index(option) + 1] for option in ("--python", "--extra"))
    listing = ["uv", "python", "list", "--only-downloads", "--all-platforms", "--all-arches", python]
    offered = subprocess.check_output(listing, text=True).splitlines()
    assert offered
    assert all(re.match(r"cpython-3\.11\.\d+-windows-x86_64-", line) for line in offered)
    assert "+ mcp-fts" in would_install(extension, "x86_64-pc-windows-msvc", "--extra", extra)


def test_it_has_what_the_directory_shows(extension):
    manifest = json.loads((extension / "manifest.json").read_bytes())
    with Image.open(extension / manifest["icon"]) as icon:
        assert (icon.format, icon.size) == ("PNG", (512, 512))
    assert "\n## Privacy Policy\n" in (extension / "README.md").read_text("utf-8")

    german = extension / manifest["localization"]["resources"].replace("${locale}", "de-DE")
    translatable = {"display_name", "description", "long_description", "keywords"}
    assert set(json.loads(german.read_bytes())) == translatable
    folders = manifest["user_config"]["folders"]
    assert folders["title"] == "Folders to search / Durchsuchte Ordner"
    assert "Unterordnern" in folders["description"]


@pytest.mark.skipif(
    sys.platform == "darwin" or not (3, 11, 5) <= sys.version_info < (3, 12),
    reason="the oldest macOS, or the bundle's Python, takes other versions than this one",
)
def test_it_installs_the_versions_that_the_tests_run_with(extension):
    def versions(paths):
        return {each.name: each.version for each in distributions(path=paths)}

    bundled = versions([str(folder) for folder in extension.glob(".venv/**/site-packages")])
    tested = versions(sys.path)
    assert "apsw" in bundled
    assert bundled == {name: tested.get(name, version) for name, version in bundled.items()}


def test_its_own_ocr_engine_reads(extension, docs):
    """Called directly, since the server would prefer a Tesseract on this machine."""
    write(docs, {"scan.png": saved(printed("Rechnung vom Januar"), "PNG")})
    code = "import sys, PIL.Image; from mcp_fts.extract.readers.ocr import rapid; "
    code += "print(rapid.read(PIL.Image.open(sys.argv[1])).boxes)"
    command = ["uv", "run", "--directory", extension, "--frozen", "python", "-c", code, docs / "scan.png"]
    assert b"Rechnung" in subprocess.check_output(command)
