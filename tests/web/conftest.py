import io
import os
import shutil
import sys
import zipfile
from datetime import date, timedelta
from email.message import EmailMessage
from pathlib import Path

import pytest

from tests.extract.containers import workbook
from tests.extract.samples import lines, pdf
from tests.support import write
from tests.web.browser import CHROMIUM, DRIVER, chromium
from tests.web.server import serving

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
MARKUP_TEXT = f"---\ntitle: {MARKUP}\nauthor: {MARKUP}\n---\n\n{MARKUP} C:\\Dachs **kein** Fuchs"
FILLER = "Nichts regt sich am Ufer. " * 3
# Windows has no such names.
MARKUP_NAME = "&lt;b&gt;.md" if os.name == "nt" else "<img src=x onerror=document.title=1>.md"


def chapter(number):
    sights = {40: "🦜🦜 Dort steht ein Leuchtturm.", 75: "Die Leuchttürme sind aus."}
    return f"## Kapitel {number}\n\n{'Nichts regt sich am Ufer. ' * 50}{sights.get(number, '')}\n\n"


def dated(days):
    return f"---\ntitle: Tag {days}\ndate: {date.today() + timedelta(days)}\n---\n\nKiebitz"


def manual():
    """Return four pages, of which the third is empty, with bookmarks that lead into their middles."""
    body = ["Das Gerät steht still und wartet auf den nächsten Auftrag aus der Halle."] * 16
    pages = (
        lines(*body, "1 Aufbau", *body, "2 Betrieb", "2.1 Start", *body),
        lines(*body, "2.2 Wartung", *body, "Das Ventil klemmt.", *body),
        "",
        lines(*body, "3 Entsorgung", *body, *body),
    )
    marks = [
        "<< /First 5 0 R >>",
        "<< /Title (Aufbau) /Dest [{0} /Fit] /Next 6 0 R >>",
        "<< /Title (Betrieb) /Dest [{0} /Fit] /First 7 0 R /Next 10 0 R >>",
        "<< /Title (Start) /Dest [{0} /Fit] /Next 8 0 R >>",
        "<< /Title (Wartung) /Dest [{1} /Fit] /Next 9 0 R >>",
        "<< /Title (Störungen) /Dest [{1} /XYZ 0 330 0] >>",  # which no line prints
        "<< /Title (Entsorgung) /Dest [{3} /Fit] >>",
    ]
    return pdf(*pages, catalog="/Outlines 4 0 R", objects=marks)


def stock():
    rows = {3: ("Sorte", "Menge"), 4: ("Boskoop", 12), 5: ("Elstar", 7), 9: ("Topaz", 30)}
    row = '<row r="{}"><c t="str"><v>{}</v></c><c t="str"><v>{}</v></c></row>'
    return workbook("".join(row.format(number, *cells) for number, cells in rows.items()))


def mail():
    message = EmailMessage()
    message["Subject"], message["From"] = "Anbei", "anna@example.org"
    message.set_content("Siehe Anhang.")
    message.add_attachment("Der Eisvogel brütet.", filename="bericht.txt")
    message.add_attachment(stock(), "application", "octet-stream", filename="bestand.xlsx")
    return message.as_bytes()


@pytest.fixture(scope="package")
def library(tmp_path_factory):
    docs = tmp_path_factory.mktemp("library").resolve() / "docs"
    shutil.copytree(Path(__file__).parents[2] / "examples", docs)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("one.txt", "The heron waits.")
        archive.writestr("two.txt", "The heron flies, and the otter dives.")
    files = {
        "lang.md": "# Küste\n\n" + "".join(map(chapter, range(1, 81))),
        "broken.pdf": b"%PDF-1.7 and nothing more",
        "birds.zip": packed.getvalue(),
        f"&amp;/{MARKUP_NAME}": MARKUP_TEXT,
        "atlas.pdf": pdf(*(lines(*[f"{name} liegt am Meer."] * 40) for name in ("Kiel", "Husum", "Wismar"))),
        "handbuch.pdf": manual(),
        "tresor.md": "# Tresor\n\n" + "Der Riegel hält die schwere Tür seit vielen Jahren fest. " * 20,
        "konto.csv": "Posten,Empfänger,Betrag\n" + "".join(f"{n},Laden{n},{n}.50\n" for n in range(1500)),
        "post.eml": mail(),
        "milan.txt": f"Ein roter alter Milan.\n\n{FILLER}Ein roter Ball. {FILLER}Der Milan ruht.",
        **dict.fromkeys(("specht.txt", "alt/specht Kopie.txt"), "Der Buntspecht klopft."),
        **{f"tage/{name}.md": dated(days) for name, days in zip("abcd", (-2, -400, 30, -20), strict=True)},
        **{f"many/{number}.txt": f"Zebrafink Nummer {number}" for number in range(25)},
    }
    if sys.platform == "linux":
        files[os.fsdecode(b"M\xfcll.txt")] = "Altglas"
    return write(docs, files)


@pytest.fixture(scope="package")
def stick(library):
    """A second folder, which tests change and take away."""
    return write(library.parent / "stick", {"bleibt.txt": "Die Amsel bleibt."})


@pytest.fixture(scope="package")
def opener(library):
    """A stand-in for the system's, which writes down what it is given."""
    script = '#!/bin/sh\nprintf "%s\\n" "$@" > "$0.log"\n'
    folder = write(library.parent / "bin", {"xdg-open": script})
    (folder / "xdg-open").chmod(0o755)
    return folder / "xdg-open"


@pytest.fixture(scope="package")
def server(library, stick, opener):
    path = f"{opener.parent}{os.pathsep}{os.environ['PATH']}"
    with serving(library.parent / "home", library, stick, PATH=path) as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    if not (CHROMIUM and DRIVER):
        pytest.skip("needs chromium and chromedriver")
    with chromium() as started:
        yield started


@pytest.fixture
def page(browser, server):
    browser.get(f"{server.address}/page/icon.svg")
    browser.execute_script("sessionStorage.clear()")
    browser.execute_cdp_cmd("Page.resetNavigationHistory", {})
    browser.get_log("browser")
    browser.emulate()
    browser.get(server.link)
    browser.one(".hit")
    yield browser
    # A script's error and a breach of the content policy both show here.
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []
