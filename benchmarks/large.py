"""Time and memory for one very large file, beside one of a tenth of its size.

python benchmarks/large.py
"""

import random
import sys
import tempfile
from pathlib import Path

from measure import MB, first_run

sys.path.append(str(Path(__file__).parent.parent))
from tests.extract.containers import workbook
from tests.extract.samples import lines, pdf

chance = random.Random(0)
WORDS = ["".join(chance.choices("aeioubdfgklmnrst", k=chance.randint(3, 10))) for _ in range(5000)]


def words(count: int) -> str:
    return " ".join(chance.choices(WORDS, k=count))


def book(pages: int) -> bytes:
    return pdf(*(lines(*(words(10) for _ in range(45))) for _ in range(pages)))


def sheet(rows: int) -> bytes:
    def row(number: int) -> str:
        texts = "".join(f'<c t="inlineStr"><is><t>{words(3)}</t></is></c>' for _ in range(3))
        return f"<row><c><v>{number}</v></c>{texts}<c><v>{chance.randrange(10**5) / 100}</v></c></row>"

    return workbook("".join(map(row, range(rows))))


if __name__ == "__main__":
    print("| file | indexing | peak memory, all processes |\n|---|---|---|")
    for name, make, unit, size in (("a.pdf", book, "pages", 2000), ("a.xlsx", sheet, "rows", 200_000)):
        for count in (size // 10, size):
            with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
                Path(folder, name).write_bytes(make(count))
                taken, peak = first_run(Path(home), Path(folder))
            print(f"| {name[2:].upper()}, {count:,} {unit} | {taken:.1f} s | {peak / MB:.0f} MB |")
