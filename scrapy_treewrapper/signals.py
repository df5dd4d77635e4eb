"""Signals, to connect to with `crawler.signals.connect`."""

__all__ = ["page_failed", "repair_finished"]

#: A page looks broken. Handlers may take `response`, `wrapper` (its name), `problems` and `spider`.
page_failed = object()

#: A repair was tried. Handlers may take `wrapper` (its name), `result` ("used", "proposed" or "refused"),
#: `message`, `path`, `fields` and `spider`.
repair_finished = object()
