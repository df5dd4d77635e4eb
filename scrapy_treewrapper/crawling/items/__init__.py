"""How records become items."""
