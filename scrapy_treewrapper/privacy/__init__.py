"""Keeps keys, tokens and the text of pages out of messages and shared files."""
