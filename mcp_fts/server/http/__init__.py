"""`serve --http`: MCP, REST and the page, from one `Index`, for this machine alone."""
