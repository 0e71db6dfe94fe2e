"""The documented commands find a wheel of every library, on each system. `.ci/systems` runs this.

Nothing is installed. A command is resolved as it would be for a user, for whom a version with only a source
archive is as good as any. Only then must each version have a wheel: asked for wheels from the start, uv would
go back to older versions, and hide the fault.
"""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from bundle.build import OLDEST_MACOS, OLDEST_PYTHON, ROOT, SYSTEMS, as_versions, wheel_tags

PAGES = "\n".join(
    (ROOT / page).read_text("utf-8") for page in ("README.md", "docs/install.md", "docs/semantic.md")
)
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PYTHONS = (OLDEST_PYTHON, "3.12.0", "3.13.0")

RUN_EXTRAS = set(re.findall(r"uv run --extra (\w+)", PAGES))
TOOL_EXTRAS = set(",".join(re.findall(r"uv tool install \S*\[([\w,]+)\]", PAGES)).split(","))

each_system = pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.name)


def uv(*arguments, folder, given=""):
    variables = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{OLDEST_MACOS}.0", "UV_PYTHON": sys.executable}
    done = subprocess.run(
        ["uv", *arguments], cwd=folder, env=variables, input=given, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, f"uv {' '.join(arguments)}\n{done.stderr}"
    return done.stdout


@pytest.fixture(scope="module")
def fresh_lock(tmp_path_factory):
    """The pins and the packages that a fresh clone gets today, with every extra that a command names."""
    clone = tmp_path_factory.mktemp("clone")
    shutil.copy(ROOT / "pyproject.toml", clone)
    uv("lock", folder=clone)
    extras = [f"--extra={extra}" for extra in RUN_EXTRAS]
    bare = "--no-hashes", "--no-header", "--no-annotate", "--no-emit-project"
    lines = uv("export", "--frozen", *bare, *extras, folder=clone).splitlines()
    return list(map(Requirement, lines)), tomllib.loads((clone / "uv.lock").read_text("utf-8"))["package"]


def test_the_commands_are_found_in_the_pages():
    assert "ocr" in RUN_EXTRAS & TOOL_EXTRAS


@each_system
@pytest.mark.parametrize("python", PYTHONS)
def test_uv_run_compiles_nothing(fresh_lock, system, python):
    """The lock file lists the wheels. `uv sync --dry-run` would say the same, but needs each Python."""
    pins, packages = fresh_lock
    taken = as_versions([pin for pin in pins if system.needs(pin, python)])
    usable = set(system.wheel_tags(python))
    with_wheel = {
        (package["name"], package["version"])
        for package in packages
        if any(usable & wheel_tags(wheel) for wheel in package.get("wheels", ()))
    }
    assert "rapidocr" in taken
    assert set(taken.items()) - with_wheel == set()


@each_system
@pytest.mark.parametrize("extras", [set(), TOOL_EXTRAS], ids=["plain", "extras"])
def test_uv_tool_install_compiles_nothing(tmp_path, system, extras):
    """It sees the package's requirements and nothing of `[tool.uv]`.

    Only the bundle's Python is tried: for each further one, uv would fetch the metadata of all its wheels.
    """
    wanted = list(PROJECT["dependencies"])
    for extra in extras:
        wanted += PROJECT["optional-dependencies"][extra]
    target = "--no-config", "--python-platform", system.name, "--python-version", OLDEST_PYTHON
    pins = uv("pip", "compile", "-", *target, folder=tmp_path, given="\n".join(wanted))
    dry_run = "--dry-run", "--offline", "--no-deps", "--only-binary", ":all:", "--target", "absent"
    uv("pip", "install", "-r", "-", *dry_run, *target, folder=tmp_path, given=pins)


def test_windows_on_arm_is_told_to_take_a_python_for_x86_64(tmp_path):
    """With it, that system is resolved as Windows on x86-64 is."""
    [request] = set(re.findall(r"--python ([\w.-]+)", PAGES))
    listing = "python", "list", "--only-downloads", "--all-platforms", "--all-arches"
    newest = uv(*listing, request, folder=tmp_path).split()[0]
    assert re.fullmatch(r"cpython-3\.1[123]\.\d+-windows-x86_64-none", newest)


@pytest.mark.parametrize("name", ["cryptography", "numpy", "onnxruntime", "opencv-python-headless"])
def test_what_holds_an_intel_mac_back_does_not_hold_back_windows(fresh_lock, name):
    pins, _ = fresh_lock
    taken = {system.name: as_versions(list(filter(system.needs, pins)))[name] for system in SYSTEMS}
    assert taken["x86_64-apple-darwin"] != taken["x86_64-pc-windows-msvc"]
