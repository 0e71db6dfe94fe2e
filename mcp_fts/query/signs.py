"""The signs that a query asks for without quotes. Everywhere else, a sign is syntax or punctuation."""

import re

from mcp_fts.text import markup

LINK = re.compile(r"!?\[\[(?P<name>[^\[\]|#^\n]{1,200})(?:[|#^][^\[\]\n]{0,200})?\]\]")
TAG = re.compile(rf"#{markup.TAG}(?![\w*~#-]|[?.:]\w)")
SECTION = re.compile(r"§§? ?(?P<number>\d{1,4}[a-z]?(?:\.\d{1,3})*)(?![\w*~])")
TASK = re.compile(r"(?:[-*+] )?\[ \]|[-*+] \[[^\]\n]\]")
EMOJI = re.compile("[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]+")

ASKED_FOR = re.compile("|".join(f"(?:{each.pattern})" for each in (LINK, TAG, SECTION, TASK, EMOJI)))
