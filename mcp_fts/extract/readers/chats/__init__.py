"""Chats and transcripts. Each reader finds who said what and when, and `messages.py` writes that down."""
