"""Makes the benchmark folder out of the German and English manuals in Debian 12's packages.

python benchmarks/corpus.py TARGET

It needs current package lists (`apt-get update`), and downloads about 120 MB.
"""

import shutil
import subprocess
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

# Each package, with the collection that it goes into and its files to take, below /usr/share.
MANUALS = {
    "linux-doc-6.1": ("linux", ["*.rst.txt"]),
    "python3.11-doc": ("python", ["*/_sources/*.rst.txt"]),
    "postgresql-doc-15": ("postgresql", ["*.html"]),
    "git-doc": ("git", ["*.html"]),
    "libreoffice-help-de": ("libreoffice-de", ["*.html"]),
    "debian-handbook": ("handbook", ["*/de-DE/*.html", "*/en-US/*.html"]),
    "debian-reference-de": ("reference", ["*.pdf"]),
    "debian-reference-en": ("reference", ["*.pdf"]),
    "texlive-lang-german": ("tex-de", ["*/doc/*.pdf"]),
    "r-doc-pdf": ("r", ["*/R-*.pdf"]),
}


def add(package: str, patterns: list[str], target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["apt-get", "download", package], cwd=scratch, check=True, capture_output=True)
        subprocess.run(["dpkg-deb", "--extract", *Path(scratch).glob("*.deb"), scratch], check=True)
        for file in (share := Path(scratch, "usr/share")).rglob("*"):
            name = file.relative_to(share)
            if file.is_file() and not file.is_symlink() and any(fnmatchcase(f"/{name}", p) for p in patterns):
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target / name)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for package, (collection, patterns) in MANUALS.items():
        add(package, patterns, Path(sys.argv[1], collection))
