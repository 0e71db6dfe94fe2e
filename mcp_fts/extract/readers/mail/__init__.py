"""Readers of mail and mailboxes."""
