import dataclasses
import tomllib

import pytest

from mcp_fts.config import FacetRule, Settings, load_settings
from mcp_fts.errors import ConfigError
from mcp_fts.shipped import SHIPPED


def configure(home, text, encoding="utf-8"):
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text(text, encoding)


def test_the_shipped_file_lists_every_setting():
    listed = tomllib.loads((SHIPPED / "config.toml").read_text("utf-8"))
    assert {"home", *listed} == {field.name for field in dataclasses.fields(Settings)}


def test_the_users_file_comes_before_the_defaults_and_may_have_a_byte_order_mark(home):
    configure(home, "chunk_size = 500\nexclude = 'alt/'\nfacets.project = { text = 'P-(\\d+)' }", "utf-8-sig")
    settings = load_settings()
    assert (settings.chunk_size, settings.exclude) == (500, ("alt/",))
    assert settings.facets == (FacetRule("project", "text", r"P-(\d+)"),)


def test_the_environment_cannot_change_what_is_indexed(monkeypatch):
    monkeypatch.setenv("MCP_FTS_CHUNK_SIZE", "300")
    monkeypatch.setenv("MCP_FTS_TOOLS", "search, admin")
    settings = load_settings()
    assert (settings.chunk_size, settings.tools) == (2000, ("search", "admin"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("chunksize = 5", "chunk_size"),
        ("chunk_size = 'large'", "whole number"),
        ("chunk_size = 5", "at least"),
        ('exclude = ["C:\\Users"]', "single quotes"),
        ("facets.author = { text = 'x' }", "built-in"),
        ("facets.year = { path = '(' }", "not valid"),
    ],
)
def test_a_bad_setting_is_named(home, text, cause):
    configure(home, text)
    with pytest.raises(ConfigError, match=cause):
        load_settings()
