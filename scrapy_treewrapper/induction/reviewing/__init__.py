"""Checks the labels, and what was learned from them."""
