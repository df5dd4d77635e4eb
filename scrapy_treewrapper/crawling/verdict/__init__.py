"""The account of a crawl, which says whether it is whole."""
