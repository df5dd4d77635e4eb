"""Labelled pages, and how extracted records compare with their labels."""
