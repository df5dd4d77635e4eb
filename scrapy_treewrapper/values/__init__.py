"""The types of value that a field can hold. Each finds, reads and compares itself."""
