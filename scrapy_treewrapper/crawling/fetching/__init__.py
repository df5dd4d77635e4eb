"""Gets pages for the commands, and tells pages from other responses."""
