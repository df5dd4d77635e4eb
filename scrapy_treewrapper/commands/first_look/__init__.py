"""A first look at a site, with no labels."""
