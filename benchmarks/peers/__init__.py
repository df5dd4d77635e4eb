"""Other scrapers that learn by example, made to give records."""
