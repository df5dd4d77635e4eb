"""Says what looks broken on a page, from what a wrapper saw in training."""
