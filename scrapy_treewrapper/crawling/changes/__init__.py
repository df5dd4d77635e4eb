"""Remembers the records of the last run, so that a crawl gives only what is new, changed or removed."""
