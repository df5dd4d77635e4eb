"""What a page says about the rest of its list: its pager, its counts, and the numbers in its addresses."""
