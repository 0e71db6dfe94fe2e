"""The functions of pdfium that are called for each word or object, at a third of the cost.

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
object_bounds = _unchecked(raw.FPDFPageObj_GetBounds)
form_object = _unchecked(raw.FPDFFormObj_GetObject)
segment_count = _unchecked(raw.FPDFPath_CountSegments)
draw_mode = _unchecked(raw.FPDFPath_GetDrawMode)
object_fill = _unchecked(raw.FPDFPageObj_GetFillColor)
font_info = _unchecked(raw.FPDFText_GetFontInfo)
font_weight = _unchecked(raw.FPDFText_GetFontWeight)
fill_colour = _unchecked(raw.FPDFText_GetFillColor)
text_object = _unchecked(raw.FPDFText_GetTextObject)
annotation = _unchecked(raw.FPDFPage_GetAnnot)
annotation_type = _unchecked(raw.FPDFAnnot_GetSubtype)
close_annotation = _unchecked(raw.FPDFPage_CloseAnnot)
link = _unchecked(raw.FPDFAnnot_GetLink)
action = _unchecked(raw.FPDFLink_GetAction)
action_type = _unchecked(raw.FPDFAction_GetType)
