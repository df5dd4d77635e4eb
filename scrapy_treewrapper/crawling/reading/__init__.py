"""Applies wrappers to responses, watches what they give, and repairs them."""
