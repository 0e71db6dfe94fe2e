"""What is drawn on a page's text or beside it, and changes its meaning."""
