"""Whether Claude Desktop started this program from its bundle, and what the bundle's settings are called.

Whoever installed the bundle may have no terminal, and has no `mcp-fts` command: messages name a setting.
"""

import os

VARIABLE = "MCP_FTS_BUNDLE"  # in the environment, so that worker processes know too

# As in bundle/manifest.json.
NAME = "Document search"
FOLDERS = "Folders to search"
BACKUP_FOLDER = "Backup and export folder"
RESEARCH_TOOLS = "Research tools"
UPKEEP_TOOLS = "Upkeep tools"


def active() -> bool:
    return VARIABLE in os.environ


def setting(title: str) -> str:
    return f'the setting "{title}" (in Claude: Settings > Extensions > {NAME})'
