"""The MCP front end. Only `app` and `stdio` import the SDK."""
