"""The processes that read files, analyse words and embed text."""
