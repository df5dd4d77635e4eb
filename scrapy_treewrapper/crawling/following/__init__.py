"""Requests for more: next pages, links, searches and sitemaps."""
