"""Build dist/mcp-fts-VERSION.mcpb, the bundle for Claude Desktop. Needs uv, and Node.js for the packer.

    uv run --no-project bundle/build.py [FOLDER]

The bundle holds the wheel and a lock file. Claude Desktop's own uv fetches Python and the dependencies, on
a machine with no compiler. So each system gets the newest versions that have wheels for it.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PACKER = "@anthropic-ai/mcpb@2.1.2"
PYTHON = "3.11"
OLDEST_MACOS = "13.0"  # pypdfium2 has no wheel for an older one

# uv's name for each system, and the marker that picks it.
SYSTEMS = {
    "aarch64-apple-darwin": "sys_platform == 'darwin' and platform_machine == 'arm64'",
    "x86_64-apple-darwin": "sys_platform == 'darwin' and platform_machine == 'x86_64'",
    "x86_64-pc-windows-msvc": "sys_platform == 'win32'",  # also on Arm, with an emulated Python
    "x86_64-manylinux_2_34": "sys_platform == 'linux' and platform_machine == 'x86_64'",
    "aarch64-manylinux_2_34": "sys_platform == 'linux' and platform_machine == 'aarch64'",
}


def build(folder: Path) -> Path:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    bundle = folder.resolve() / f"{project['name']}-{project['version']}.mcpb"
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        run("uv", "build", "--wheel", "--no-create-gitignore", "--out-dir", stage, ROOT)
        [wheel] = stage.glob("*.whl")
        shutil.copy(HERE / "server.py", stage)
        shutil.copy(ROOT / "LICENSE", stage)
        (stage / ".python-version").write_text(PYTHON + "\n", "utf-8")
        (stage / "manifest.json").write_text(manifest(project), "utf-8")
        (stage / "pyproject.toml").write_text(pyproject(project, wheel), "utf-8")
        run("uv", "lock", "--directory", stage)
        for system in SYSTEMS:  # fails if the lock names anything that would have to be compiled there
            run("uv", "sync", "--directory", stage, "--frozen", "--dry-run", "--python-platform", system)
        bundle.parent.mkdir(parents=True, exist_ok=True)
        run("npx", "--yes", PACKER, "pack", stage, bundle)  # which validates the manifest first
    return bundle


def manifest(project: dict) -> str:
    facts = {name: project[name] for name in ("version", "description", "license")}
    own = json.loads((HERE / "manifest.json").read_text("utf-8"))
    return json.dumps(own | facts | {"author": project["authors"][0]}, indent=2) + "\n"


def pyproject(project: dict, wheel: Path) -> str:
    pins = [f"{pin}; {marker}" for system, marker in SYSTEMS.items() for pin in dependencies(project, system)]
    return f"""\
[project]
name = "{project["name"]}-bundle"
version = "{project["version"]}"
requires-python = "=={PYTHON}.*"
dependencies = {json.dumps([project["name"], *pins], indent=4)}

[tool.uv]
package = false
no-build = true
environments = {json.dumps(list(SYSTEMS.values()), indent=4)}
sources.{project["name"]} = {{ path = "{wheel.name}" }}
"""


def dependencies(project: dict, system: str) -> list[str]:
    """Pinned, and with the `ocr` extra if all of it has wheels for this system."""
    try:
        return pinned([*project["dependencies"], *project["optional-dependencies"]["ocr"]], system)
    except subprocess.CalledProcessError as error:
        if "No solution found" not in error.stderr:  # a failed download must not cost the users their OCR
            raise
        print(f"The bundle has no OCR on {system}.\n{error.stderr}", file=sys.stderr)
        return pinned(project["dependencies"], system)


def pinned(requirements: list[str], system: str) -> list[str]:
    target = ("--python-platform", system, "--python-version", PYTHON, "--only-binary", ":all:")
    options = ("--no-config", "--no-header", "--no-annotate")
    return run("uv", "pip", "compile", "-", *target, *options, given="\n".join(requirements)).split()


def run(program: str, *arguments: str | Path, given: str = "") -> str:
    if not (found := shutil.which(program)):  # on Windows, npx is a .cmd file
        sys.exit(f"Building the bundle needs `{program}` on the PATH.")
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    return subprocess.run(
        [found, *arguments], input=given, capture_output=True, encoding="utf-8", env=environment, check=True
    ).stdout


if __name__ == "__main__":
    try:
        print(build(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist"))
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{failure}\n{failure.stdout}{failure.stderr}")
