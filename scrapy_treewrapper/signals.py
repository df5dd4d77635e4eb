"""Signals, to connect to with `crawler.signals.connect`."""

__all__ = ["page_failed"]

#: A page looks broken. Handlers may take `response`, `wrapper` (its name), `problems` and `spider`.
page_failed = object()
