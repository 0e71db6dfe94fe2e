"""The functions of pdfium that are called for each word, at a third of the cost.

ctypes does not convert their arguments. Give them only raw handles, `int`s and the results of `byref`.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2.raw as raw


def _unchecked(function: Any) -> Callable[..., Any]:
    copy = ctypes.cast(function, ctypes.PYFUNCTYPE(function.restype))  # nor is the GIL released
    copy.argtypes = None  # type: ignore[assignment]
    return copy


origin = _unchecked(raw.FPDFText_GetCharOrigin)
loose_box = _unchecked(raw.FPDFText_GetLooseCharBox)
ink_box = _unchecked(raw.FPDFText_GetCharBox)
matrix = _unchecked(raw.FPDFText_GetMatrix)
font_size = _unchecked(raw.FPDFText_GetFontSize)
code = _unchecked(raw.FPDFText_GetUnicode)
is_generated = _unchecked(raw.FPDFText_IsGenerated)
page_object = _unchecked(raw.FPDFPage_GetObject)
object_type = _unchecked(raw.FPDFPageObj_GetType)
