"""What the controls and fields of an OpenDocument's forms show, which is not part of its text."""

from xml.etree.ElementTree import Element

from mcp_fts.document.inline import check_box
from mcp_fts.extract.readers.office.numbering import whole
from mcp_fts.extract.readers.package import attribute, tag

_TYPED = ("text", "textarea", "formatted-text", "combobox", "date", "time", "number")  # never a password


def controls(forms: Element) -> dict[str, str]:
    """Return what each control shows, by its id."""
    return {key: shown for it in forms.iter() if (key := attribute(it, "id")) and (shown := _shown(it))}


def field(mark: Element) -> str:
    """Return what a check box or list box shows that came from Word."""
    values = [(attribute(it, "name"), attribute(it, "value")) for it in mark]
    if attribute(mark, "type").endswith("FORMCHECKBOX"):
        return check_box(("Checkbox_Checked", "true") in values)
    entries = [value for name, value in values if name == "Dropdown_ListEntry"]
    chosen = whole(dict(values).get("Dropdown_Selected"))
    return "".join(entries[chosen : chosen + 1])


def _shown(control: Element) -> str:
    match tag(control):
        case "checkbox" | "radio":
            is_ticked = attribute(control, "current-state") == "checked" or _is_chosen(control)
            return f"{check_box(is_ticked)} {attribute(control, 'label')}".strip()
        case "listbox":
            return ", ".join(attribute(option, "label") for option in control if _is_chosen(option))
        case "fixed-text":
            return attribute(control, "label")
        case name if name in _TYPED and not attribute(control, "echo-char"):
            lines = ("".join(line.itertext()) for line in control.iterfind("{*}p"))
            return attribute(control, "current-value") or " ".join(lines) or attribute(control, "value")
    return ""


def _is_chosen(option: Element) -> bool:
    return attribute(option, "current-selected") == "true"
