"""Readers of Microsoft Office, OpenDocument and RTF files."""
