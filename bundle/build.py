# /// script
# requires-python = ">=3.11"
# dependencies = ["packaging>=24"]
# ///
"""Build dist/mcp-fts-VERSION.mcpb, the bundle for Claude Desktop. Needs uv, and Node.js for the packer.

    uv run --no-project bundle/build.py [FOLDER] [--privacy-url URL]

The bundle holds the wheel and a lock file. Claude Desktop's own uv fetches Python and the dependencies, on
a machine with no compiler. So each system gets the versions that the tests ran with, those of the checkout's
uv.lock, as far as they have wheels for it.

Some libraries have no wheel for Windows on Arm, so the launch command for Windows asks for an x86-64 Python.
Claude Desktop installs before that command applies, perhaps with a Python for Arm. There the lock file names
nothing but an extra, which the first start then installs.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from packaging import tags
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PACKER = "@anthropic-ai/mcpb@2.1.2"
OLDEST_PYTHON = "3.11.5"  # before it, wcmatch and bracex are held at versions that the tests do not run with
PYTHONS = f">={OLDEST_PYTHON},<3.12"
WINDOWS_PYTHON = f"cpython-~={OLDEST_PYTHON}-windows-x86_64-none"
WINDOWS_EXTRA = "windows"
OLDEST_MACOS = 13  # pypdfium2 has no wheel for an older one
OLDEST_GLIBC = 34  # 2.34
GERMAN_LOCALES = ("de", "de-DE")  # a client need not fall back from one to the other

Versions = dict[str, str]  # by library


@dataclass(frozen=True)
class System:
    name: str  # uv's
    platform: str
    machine: str

    @property
    def marker(self) -> str:
        if self.platform == "win32":  # also on Arm, with an emulated Python
            return "sys_platform == 'win32'"
        return f"sys_platform == '{self.platform}' and platform_machine == '{self.machine}'"

    def needs(self, requirement: Requirement, python: str = OLDEST_PYTHON) -> bool:
        environment = {
            "sys_platform": self.platform,
            "platform_machine": self.machine,
            "python_full_version": python,
            "python_version": python.rpartition(".")[0],
        }
        return not requirement.marker or requirement.marker.evaluate(environment)

    def wheel_tags(self, python: str = OLDEST_PYTHON) -> list[tags.Tag]:
        """Return the tags of the wheels that it can install, the best first."""
        platforms = ["win_amd64"]
        if self.platform == "darwin":
            platforms = list(tags.mac_platforms((OLDEST_MACOS, 0), self.machine))
        elif self.platform == "linux":
            glibcs = [*(f"_2_{minor}" for minor in range(OLDEST_GLIBC, 4, -1)), "2014", "2010", "1"]
            platforms = [f"manylinux{glibc}_{self.machine}" for glibc in glibcs]
        version = tuple(map(int, python.split(".")[:2]))
        abi = "cp{}{}".format(*version)
        return [*tags.cpython_tags(version, [abi], platforms), *tags.compatible_tags(version, abi, platforms)]


SYSTEMS = (
    System("aarch64-apple-darwin", "darwin", "arm64"),
    System("x86_64-apple-darwin", "darwin", "x86_64"),
    System("x86_64-pc-windows-msvc", "win32", "AMD64"),
    System(f"x86_64-manylinux_2_{OLDEST_GLIBC}", "linux", "x86_64"),
    System(f"aarch64-manylinux_2_{OLDEST_GLIBC}", "linux", "aarch64"),
)


def build(folder: Path, privacy_url: str | None) -> Path:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    bundle = folder.resolve() / f"{project['name']}-{project['version']}.mcpb"
    tested = tested_versions()
    with ThreadPoolExecutor() as pool:
        found = pool.map(partial(dependencies, project), SYSTEMS, tested.values())
        taken = dict(zip(SYSTEMS, found, strict=True))
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        run("uv", "build", "--wheel", "--no-create-gitignore", "--out-dir", stage, ROOT)
        [wheel] = stage.glob("*.whl")
        for file in (HERE / "server.py", HERE / "icon.png", ROOT / "LICENSE", ROOT / "README.md"):
            shutil.copy(file, stage)
        write_manifest(stage, project, privacy_url)
        (stage / ".python-version").write_text(PYTHONS + "\n", "utf-8")
        (stage / "pyproject.toml").write_text(pyproject(project, wheel, taken), "utf-8")
        run("uv", "lock", "--directory", stage)
        lock = tomllib.loads((stage / "uv.lock").read_text("utf-8"))
        for system in SYSTEMS:
            # Fails if the lock names anything that would have to be compiled there.
            run("uv", "sync", "--directory", stage, "--frozen", "--dry-run", "--python-platform", system.name)
            report(system, taken[system], tested[system], lock)
        bundle.parent.mkdir(parents=True, exist_ok=True)
        run("npx", "--yes", PACKER, "pack", stage, bundle)  # which validates the manifest first
    if not privacy_url:
        say("The manifest links no privacy policy, which Claude's directory requires: give --privacy-url.")
    return bundle


def write_manifest(stage: Path, project: dict, privacy_url: str | None) -> None:
    manifest, german = (json.loads((HERE / name).read_bytes()) for name in ("manifest.json", "de.json"))
    manifest |= {name: project[name] for name in ("version", "description", "license")}
    manifest["author"] = project["authors"][0]
    if privacy_url:
        manifest["privacy_policies"] = [privacy_url]
    launch = manifest["server"]["mcp_config"]
    subcommand, *arguments = launch["args"]
    on_windows = [subcommand, "--python", WINDOWS_PYTHON, "--extra", WINDOWS_EXTRA, *arguments]
    launch["platform_overrides"] = {"win32": {"args": on_windows}}
    # A locale's file cannot translate settings, so each shows both languages.
    settings = german.pop("user_config")
    for name, setting in manifest["user_config"].items():
        setting["title"] += f" / {settings[name]['title']}"
        setting["description"] += f" / {settings[name]['description']}"
    write_json(stage / "manifest.json", manifest)
    for locale in GERMAN_LOCALES:
        write_json(stage / manifest["localization"]["resources"].replace("${locale}", locale), german)


def write_json(file: Path, content: dict) -> None:
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(content, indent=2) + "\n", "utf-8")


def pyproject(project: dict, wheel: Path, taken: dict[System, Versions]) -> str:
    usual, on_windows = [], []
    for system, versions in taken.items():
        for requirement in (project["name"], *as_pins(versions)):
            if system.platform == "win32":
                usual.append(f"{requirement}; {system.marker} and platform_machine != 'ARM64'")
                on_windows.append(f"{requirement}; {system.marker}")
            else:
                usual.append(f"{requirement}; {system.marker}")
    return f"""\
[project]
name = "{project["name"]}-bundle"
version = "{project["version"]}"
requires-python = "{PYTHONS}"
dependencies = {json.dumps(usual, indent=4)}
optional-dependencies.{WINDOWS_EXTRA} = {json.dumps(on_windows, indent=4)}

[tool.uv]
package = false
no-build = true
environments = {json.dumps([system.marker for system in SYSTEMS], indent=4)}
sources.{project["name"]} = {{ path = "{wheel.name}" }}
"""


def tested_versions() -> dict[System, Versions]:
    if not (ROOT / "uv.lock").exists():
        sys.exit("There is no uv.lock to take the tested versions from. Run the tests first: uv run pytest")
    wanted = ("--extra", "ocr", "--no-dev", "--no-emit-project")
    bare = ("--no-hashes", "--no-header", "--no-annotate")
    lines = run("uv", "export", "--project", ROOT, "--locked", *wanted, *bare).splitlines()
    pins = [Requirement(line) for line in lines]
    return {system: as_versions([pin for pin in pins if system.needs(pin)]) for system in SYSTEMS}


def dependencies(project: dict, system: System, tested: Versions) -> Versions:
    """With the `ocr` extra if all of it has wheels for this system."""
    try:
        return resolved([*project["dependencies"], *project["optional-dependencies"]["ocr"]], system, tested)
    except subprocess.CalledProcessError as error:
        if "No solution found" not in error.stderr:  # a failed download must not cost the users their OCR
            raise
        say(f"The bundle has no OCR on {system.name}.\n{error.stderr}")
        return resolved(project["dependencies"], system, tested)


def resolved(requirements: list[str], system: System, preferred: Versions) -> Versions:
    target = ("--python-platform", system.name, "--python-version", OLDEST_PYTHON, "--only-binary", ":all:")
    # Without --python, uv would download that very release.
    options = ("--python", sys.executable, "--no-config", "--no-header", "--no-annotate")
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "requirements.txt")  # uv keeps the versions that it finds here, where it can
        output.write_text("\n".join(as_pins(preferred)), "utf-8")
        pins = run(
            "uv", "pip", "compile", "-", "-o", output, *target, *options, given="\n".join(requirements)
        )
    return as_versions([Requirement(pin) for pin in pins.split()])


def as_versions(pins: list[Requirement]) -> Versions:
    return {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}


def as_pins(versions: Versions) -> list[str]:
    return [f"{name}=={version}" for name, version in versions.items()]


def report(system: System, taken: Versions, tested: Versions, lock: dict) -> None:
    libraries = [package for package in lock["package"] if taken.get(package["name"]) == package["version"]]
    sizes = [wheel.get("size") for wheel in best_wheels(system, libraries)]  # not every registry gives them
    download = f"{sum(sizes) / 1e6:.0f} MB" if all(sizes) else "of unknown size"
    say(f"{system.name}: {len(taken)} libraries, {download}")
    for name, version in taken.items():
        if name not in tested:
            say(f"  {name} {version}, which the tests ran without")
        elif version != tested[name]:
            say(f"  {name} {version} instead of the tested {tested[name]}")


def best_wheels(system: System, libraries: list[dict]) -> list[dict]:
    ranks = {tag: rank for rank, tag in enumerate(system.wheel_tags())}

    def rank(wheel: dict) -> float:
        return min(ranks.get(tag, float("inf")) for tag in wheel_tags(wheel))

    return [min(library["wheels"], key=rank) for library in libraries]


def wheel_tags(wheel: dict) -> frozenset[tags.Tag]:
    """Return the tags of a wheel that a lock file lists."""
    name = unquote(urlsplit(wheel.get("url") or wheel["path"]).path).rpartition("/")[2]
    return parse_wheel_filename(name)[3]


def say(message: str) -> None:
    print(message, file=sys.stderr)  # stdout is for the bundle's path


def run(program: str, *arguments: str | Path, given: str = "") -> str:
    if not (found := shutil.which(program)):  # on Windows, npx is a .cmd file
        sys.exit(f"Building the bundle needs `{program}` on the PATH.")
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{OLDEST_MACOS}.0"}
    return subprocess.run(
        [found, *arguments], input=given, capture_output=True, encoding="utf-8", env=environment, check=True
    ).stdout


def https_url(text: str) -> str:
    url = urlsplit(text)
    if url.scheme != "https" or not url.hostname or "@" in url.netloc:
        raise argparse.ArgumentTypeError("it must be an https:// address, without a user name or password")
    return text


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the bundle for Claude Desktop.")
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist")
    parser.add_argument(
        "--privacy-url", type=https_url, help="where the README's privacy policy is published"
    )
    try:
        print(build(**vars(parser.parse_args())))
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{failure}\n{failure.stdout}{failure.stderr}")
