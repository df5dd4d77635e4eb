"""Step 2 of learning: the labels name slots of the template."""
