"""Ranking: a first pass over all matches, then rescoring of the best."""
