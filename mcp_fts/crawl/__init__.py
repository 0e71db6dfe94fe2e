"""Keeps the index equal to the folders: walk, extract, analyse, write."""

from mcp_fts.crawl.crawler import Crawler

__all__ = ["Crawler"]
