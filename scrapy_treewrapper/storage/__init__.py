"""Versioned files, written atomically and read with errors that name the place."""
