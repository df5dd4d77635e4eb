"""Learning wrappers from labelled pages."""

from ..wrappers import METHODS
from .learning import Learned, induce, learn, questions

__all__ = ["METHODS", "Learned", "induce", "learn", "questions"]
