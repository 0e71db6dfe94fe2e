"""Makes a folder several times as large as another, for measuring at scale.

python benchmarks/multiply.py FOLDER TARGET [--times 10]

The first copy is the folder as it is. In each further one, text and HTML files have a share of their longer
words exchanged for one another and another share respelt, so that the vocabulary grows too. Any other file
gets a byte more, and keeps its text.
"""

import argparse
import random
import re
from functools import partial
from pathlib import Path

WORD = re.compile(rb"(?<= )[A-Za-z]{6,}(?=[ .,\n])")
EXCHANGED, RESPELT = 0.15, 0.01


def varied(chance: random.Random, words: list[bytes], found: re.Match[bytes]) -> bytes:
    draw = chance.random()
    if draw < RESPELT:
        return found[0] + bytes(chance.choices(b"abcdefghijklmnopqrstuvwxyz", k=2))
    return chance.choice(words) if draw < RESPELT + EXCHANGED else found[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--times", type=int, default=10)
    options = parser.parse_args()
    chance = random.Random(0)
    for file in sorted(path for path in options.folder.rglob("*") if path.is_file()):
        data = file.read_bytes()
        is_text = file.suffix in (".txt", ".md", ".rst", ".html")
        vary = partial(varied, chance, WORD.findall(data) if is_text else [])
        for number in range(options.times):
            copy = options.target / f"part {number}" / file.relative_to(options.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes((WORD.sub(vary, data) if number and is_text else data) + b"\n" * number)


if __name__ == "__main__":
    main()
