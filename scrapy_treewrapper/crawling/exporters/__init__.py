"""Feed exporters that stay valid and whole, whatever the field names and the text of the page."""
