"""Weighs a page's records against the wrapper's spare rules and its profile, by the fitted models."""
