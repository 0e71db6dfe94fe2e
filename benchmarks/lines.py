"""What `find_lines` costs in a sheet of 200,000 rows, by the number of rows that match.

uv run benchmarks/lines.py
"""

import json
import tempfile
import time
from pathlib import Path

from driver import Server, run

ROWS = 200_000
PAYEES = {"Kino": 2000, "Apotheke": 200, "Tankstelle": 20}  # each is in one row of so many


def row(number):
    payees = (name for rest, (name, step) in enumerate(PAYEES.items()) if number % step == rest)
    return f"{number % 28 + 1:02}.03.2024;{next(payees, 'Markt')};Zahlung {number};-{number % 97},00\n"


def main():
    with tempfile.TemporaryDirectory() as scratch:
        home, sheet = Path(scratch, "home"), Path(scratch, "documents", "konto.csv")
        sheet.parent.mkdir()
        sheet.write_text("Datum;Empfänger;Zweck;Betrag\n" + "".join(map(row, range(ROWS))), "utf-8")
        run(home, "index", sheet.parent)
        server = Server(home)
        server.call("find_lines", query="Datum")
        print("| Matching rows | First page |\n|---|---|")
        for payee, step in PAYEES.items():
            began = time.perf_counter()
            total = json.loads(server.call("find_lines", query=payee, format="json"))["total_lines"]
            assert total == ROWS // step
            print(f"| {total:,} | {time.perf_counter() - began:.2f} s |")
        server.close()


if __name__ == "__main__":
    main()
