"""Replies of the research operations."""
