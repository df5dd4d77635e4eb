"""Learning with no labels: suggests a wrapper for a new site, and repairs one after a redesign."""
