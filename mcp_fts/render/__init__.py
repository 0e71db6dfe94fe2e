"""Results as Markdown or JSON, for both front ends."""
