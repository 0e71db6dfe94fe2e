"""The control words of RTF that stand for a character or a code page, or say what a group holds."""

CHARACTERS = {
    "tab": "\t",
    "line": "\n",
    "column": "\n",
    "softcol": "\n",
    "softpage": "\n",
    **{f"p{anchor}tabq{side}": "\t" for anchor in ("mar", "ind") for side in "lcr"},
    "emdash": "—",
    "endash": "–",
    "emspace": " ",
    "enspace": " ",
    "qmspace": " ",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "~": " ",
    "_": "-",
}
# The code pages of \fcharsetN. Any other font has the document's own.
CHARSETS = {
    0: "cp1252",
    77: "mac_roman",
    128: "cp932",
    129: "cp949",
    134: "cp936",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
}
PLATFORMS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}

# What a group holds is told by its first word. A group marked \* is unseen, unless it is named here.
PROPERTIES = frozenset({"title", "author", "subject", "keywords"})
MARGINS = frozenset(side + pages for side in ("header", "footer") for pages in ("", "l", "r", "f"))
ASIDES = frozenset({"footnote", "annotation", "shptxt", "dptxbxtext"})
HOLDERS = frozenset({"shpinst", "do", "ud"})  # with something seen further inside
# Likewise, but their own text is unseen.
TABLES = frozenset({"info", "upr", "fonttbl", "colortbl", "formfield", "stylesheet"})
UNSEEN = frozenset({"pict", "sp", "shprslt", "nonshppict", "nonesttables", "xe", "tc"})
VALUES = frozenset({"fldinst", "objdata", "atnauthor", "ffl"})  # their text says something of what follows
