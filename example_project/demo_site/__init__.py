"""Pastime Supply, an invented shop that runs offline. `python -m demo_site` serves it on loopback."""

from .server import DEFAULT_PORT, serving

__all__ = ["DEFAULT_PORT", "serving"]
