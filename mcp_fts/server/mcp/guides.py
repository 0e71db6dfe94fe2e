"""The documents that a client can attach to a conversation."""

from dataclasses import dataclass

from mcp_fts.shipped import SHIPPED


@dataclass(frozen=True)
class Guide:
    """A page of `docs/`. The wheel has to ship it too: see pyproject.toml."""

    name: str
    title: str
    description: str

    @property
    def uri(self) -> str:
        return f"guide://{self.name}"

    def text(self) -> str:
        return (SHIPPED / "docs" / f"{self.name}.md").read_text("utf-8")


GUIDES = (
    Guide("syntax", "Query syntax", "All that a query and a filter can say, with examples."),
    Guide("profile", "Reading a profile", "What profile_query's figures mean, and what to do about them."),
)
