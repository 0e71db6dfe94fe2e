"""The MCP server: tools, resources and prompts."""
