"""Typed note marks, as all office formats have them."""

import re

# A note's number may be typed, and lifted off the line instead of being set as a superscript.
MARK = re.compile(r"\d{1,3}\)?")
LEAST_LIFT = 4  # half-points; less only evens out a line
