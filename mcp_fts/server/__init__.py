"""The servers: MCP for a model, and HTTP for scripts and the page."""
