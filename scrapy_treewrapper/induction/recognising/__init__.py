"""Which elements are records, given some that are."""
