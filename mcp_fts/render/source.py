"""Whether a quote stands in a document, and what the user is shown of it."""

from mcp_fts.model.source import BoxedPage
from mcp_fts.render.view import View


def boxed_page(found: BoxedPage, _: View) -> list[str]:
    return [f"Page {found.page} of {found.pages}. Boxes: {len(found.boxes)}. The JSON has the picture."]
