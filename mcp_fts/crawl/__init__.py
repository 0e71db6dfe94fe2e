"""Keeps the index equal to the folders: walk, compare, extract, analyse, write."""
