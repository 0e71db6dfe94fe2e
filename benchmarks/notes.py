"""Makes a folder of very many short notes, for measuring what grows with the number of documents.

python benchmarks/notes.py FOLDER TARGET [--count 1000000]

Each note is a run of words from a random place in the text files of FOLDER.
"""

import argparse
import random
from pathlib import Path

WORDS_IN_NOTE = 40
NOTES_IN_FOLDER = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--count", type=int, default=1_000_000)
    options = parser.parse_args()
    texts = (file.read_text("utf-8", "ignore") for file in sorted(options.folder.rglob("*.txt")))
    words = [word for text in texts for word in text.split()]
    if len(words) <= WORDS_IN_NOTE:
        parser.error(f"{options.folder} has too few words in .txt files")

    chance = random.Random(0)
    for number in range(options.count):
        note = options.target / str(number // NOTES_IN_FOLDER) / f"{number}.txt"
        note.parent.mkdir(parents=True, exist_ok=True)
        start = chance.randrange(len(words) - WORDS_IN_NOTE)
        note.write_text(" ".join(words[start : start + WORDS_IN_NOTE]), "utf-8")


if __name__ == "__main__":
    main()
