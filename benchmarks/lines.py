"""What `find_lines` costs in a sheet of 200,000 rows, to list and to add, by the number of rows that match.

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


def timed(server, **arguments):
    began = time.perf_counter()
    reply = server.call("find_lines", format="json", **arguments)
    return json.loads(reply), time.perf_counter() - began


def main():
    with tempfile.TemporaryDirectory() as scratch:
        home, sheet = Path(scratch, "home"), Path(scratch, "documents", "konto.csv")
        sheet.parent.mkdir()
        sheet.write_text("Datum;Empfänger;Zweck;Betrag\n" + "".join(map(row, range(ROWS))), "utf-8")
        run(home, "index", sheet.parent)
        server = Server(home)
        server.call("find_lines", query="Datum")
        print("| Matching rows | First page | Sum by month |\n|---|---|---|")
        counts = {payee: ROWS // step for payee, step in PAYEES.items()} | {"Zahlung": ROWS, "*": ROWS}
        for query, count in counts.items():
            listed, listing = timed(server, query=query)
            added, adding = timed(server, query=query, sum="amount", group_by="month")
            assert listed["total_lines"] - count in (0, 1)  # * has the header too
            assert added["sums"][0]["count"] == count
            print(f"| {count:,} (`{query}`) | {listing:.2f} s | {adding:.2f} s |")
        server.close()


if __name__ == "__main__":
    main()
