"""Rules that rewrite HTML or XML, learned from before-and-after examples or from a teacher.

The names in `__all__` are public; every submodule is private.
"""

from .learning import learn_rules
from .queries import Teacher, learn_from_teacher
from .rules import Rules, load_rules
from .systems import TranslationSystem
from .terms import Term

__all__ = ["Rules", "Teacher", "Term", "TranslationSystem", "learn_from_teacher", "learn_rules", "load_rules"]
