"""The parts of the spider middleware: which wrappers apply, and what becomes of their records."""
