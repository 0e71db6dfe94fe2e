"""A JSON file: a day of a Slack channel, or else data that is cited by line."""

from collections.abc import Iterator

from mcp_fts.document.blocks import Document
from mcp_fts.extract.readers.chats import slack
from mcp_fts.extract.readers.data import json
from mcp_fts.extract.source import Source


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    yield slack.parse(text, source) or Document(json.sections(text))
