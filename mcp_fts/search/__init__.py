"""Answers from the index: parse, expand, match, score, cut passages."""
