"""Results as Markdown or JSON, for every front end."""
