"""Files made on the spot, and the way to read them."""

import io
from dataclasses import replace

from PIL import Image, ImageDraw, ImageFont

from mcp_fts import extract
from mcp_fts.config import load_settings


def settings(**changes):
    return replace(load_settings(), **changes)


def read_all(folder, name, content, *, ocr=False, heartbeat=lambda: None, **changes):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(extract.read(path, settings(**changes), ocr=ocr, heartbeat=heartbeat))


def read(folder, name, content, **options):
    (document,) = read_all(folder, name, content, **options)
    return document


def text(document):
    return "".join(section.text for section in document.sections)


def outline(document):
    return [(section.heading, section.line) for section in document.sections]


def printed(words, size=(1000, 300), points=48, ink=0, paper=255):
    picture = Image.new("L", size, paper)
    ImageDraw.Draw(picture).multiline_text((30, 30), words, ink, ImageFont.load_default(points))
    return picture


def saved(picture, kind, **options):
    data = io.BytesIO()
    picture.save(data, kind, **options)
    return data.getvalue()


def lines(*texts):
    """A page's content, with these lines one below the other."""
    return "BT /F 12 Tf 14 TL 50 780 Td " + " T* ".join(f"({line}) Tj" for line in texts) + " ET"


def scan(picture):
    """A page's content: one greyscale picture."""
    width, height = picture.size
    image = f"BI /W {width} /H {height} /CS /G /BPC 8 /F /AHx ID {picture.tobytes().hex()}> EI"
    return f"q 595 0 0 {595 * height // width} 0 0 cm {image} Q "


def pdf(*pages, catalog="", info="", first_page="", objects=(), trailer=""):
    """`objects` are numbered from 4. Page n, counted from 0, is written as {n} in them."""
    first = 4 + len(objects)
    references = [f"{first + 2 * number} 0 R" for number in range(len(pages))]
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    bold = font.replace("Helvetica", "Helvetica-Bold")
    italic = font.replace("Helvetica", "Helvetica-Oblique")
    bodies = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{' '.join(references)}] /Count {len(pages)} >>",
        f"<< {info} >>",
        *(body.format(*references) for body in objects),
    ]
    for number, content in enumerate(pages):
        bodies.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {first + 2 * number + 1} 0 R "
            f"/Resources << /Font << /F {font} /B {bold} /I {italic} >> >> {'' if number else first_page} >>"
        )
        bodies.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    data, table = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, body in enumerate(bodies, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(bodies) + 1
    ending = f"trailer\n<< /Size {size} /Root 1 0 R /Info 3 0 R {trailer} >>\nstartxref\n{len(data)}\n%%EOF\n"
    return f"{data}xref\n0 {size}\n{table}{ending}".encode("cp1252")
