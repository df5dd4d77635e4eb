"""A page as trees: its HTML, the JSON in it, its tables as grids, and the text that a visitor sees."""
