"""A request that was copied from a browser, and the session that it carries."""
