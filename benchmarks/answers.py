"""Whether the default reply holds the answer, early and briefly.

uv run benchmarks/answers.py FOLDER QUESTIONS.jsonl...

FOLDER comes from corpus.py. A set with a NAME.docs.json.gz beside it, {file name: text}, is asked of those
documents instead. A question is {"query", "first": [ends of paths]} or {"query", "answer": text}.
"""

import gzip
import json
import re
import sys
import tempfile
from pathlib import Path
from statistics import median

from driver import Server, run

EARLY = 2000  # characters of the reply in which the answer has to stand


def plain(text):
    return " ".join(re.sub(r"(?m)^>|[*`\\]", "", text).casefold().split())


def documents_of(questions, folder, scratch):
    if not (packed := questions.with_suffix(".docs.json.gz")).exists():
        return folder
    (own := scratch / questions.stem).mkdir()
    for name, text in json.loads(gzip.decompress(packed.read_bytes())).items():
        (own / name).write_text(text, "utf-8")
    return own


def ask(server, question):
    """Whether it is answered, and the reply's length."""
    reply = server.call("search", query=question["query"])
    if "answer" in question:
        return plain(question["answer"]) in plain(reply[:EARLY]), len(reply)
    hits = json.loads(server.call("search", query=question["query"], format="json"))["documents"]
    return bool(hits) and Path(hits[0]["path"]).as_posix().endswith(tuple(question["first"])), len(reply)


def main(folder, *sets):
    print("| Set | Questions | Right | Median reply |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for questions in sets:
            documents = documents_of(questions, folder, Path(scratch))
            home = Path(scratch, "homes", documents.name)
            run(home, "index", documents)
            server = Server(home)
            asked = map(json.loads, questions.read_text("utf-8").splitlines())
            right, lengths = zip(*(ask(server, question) for question in asked), strict=True)
            server.close()
            share = sum(right) / len(right)
            print(f"| {questions.stem} | {len(right)} | {share:.0%} | {median(lengths):,.0f} |")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
