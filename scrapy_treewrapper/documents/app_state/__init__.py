"""Decoders that turn the state of a web framework into plain JSON values."""
