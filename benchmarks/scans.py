"""OCR beside OCRmyPDF: CPU time, memory, and how much of the true text is read.

python benchmarks/scans.py FOLDER

FOLDER has scanned PDFs, and beside each its true text as NAME.txt. OCRmyPDF must be installed, with
Tesseract's German data. It straightens and turns pages, as paperless-ngx has it do.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import pypdfium2 as pdfium
from driver import run
from measure import MB, first_run

PEER = ["ocrmypdf", "--quiet", "--language=deu+eng", "--deskew", "--rotate-pages", "--output-type=none"]


def cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def shares(texts: dict[Path, str]) -> str:
    """Return the cells for the true words, and the true numbers, that were read."""
    true, found = Counter(), Counter()
    for scan, text in texts.items():
        wanted = words(scan.with_suffix(".txt").read_text("utf-8"))
        true += wanted
        found += wanted & words(text)
    numbers = [word for word in true if word.isdigit()]
    of_numbers = sum(found[it] for it in numbers) / max(1, sum(true[it] for it in numbers))
    return f"{found.total() / true.total():.1%} | {of_numbers:.1%}"


def by_peer(scan: Path, scratch: Path) -> str:
    sidecar = scratch / "sidecar.txt"
    subprocess.run([*PEER, "--sidecar", sidecar, scan, "-"], check=True, capture_output=True)
    return sidecar.read_text("utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    if not (scans := sorted(parser.parse_args().folder.glob("*.pdf"))):
        parser.error("the folder holds no PDF")
    pages = sum(len(pdfium.PdfDocument(scan)) for scan in scans)

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        home, copies = scratch / "home", scratch / "scans"
        copies.mkdir()
        for scan in scans:  # without their true texts
            shutil.copyfile(scan, copies / scan.name)
        began = cpu_of_children()
        seconds, peak = first_run(home, copies)
        ours = cpu_of_children() - began
        our_texts = {scan: run(home, "show", copies / scan.name) for scan in scans}
        began = cpu_of_children()
        their_texts = {scan: by_peer(scan, scratch) for scan in scans}
        theirs = cpu_of_children() - began

    print("| | CPU time a page | Words | Numbers |\n|---|---|---|---|")
    print(f"| mcp-fts | {ours / pages:.2f} s | {shares(our_texts)} |")
    print(f"| OCRmyPDF | {theirs / pages:.2f} s | {shares(their_texts)} |")
    print(f"\nRatio {ours / theirs:.2f}. {pages} pages took {seconds:.1f} s and up to {peak / MB:.0f} MB.")


if __name__ == "__main__":
    main()
