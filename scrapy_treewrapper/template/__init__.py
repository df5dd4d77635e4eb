"""What repeats and what varies on pages, found with no labels."""
