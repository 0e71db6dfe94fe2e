"""Matching: which documents a query and its filters select."""
