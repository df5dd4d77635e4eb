"""Everything that the user can do to the labels. Each edit returns new marks, or says why it cannot."""

from .base import Editor
from .clicks import ClickEditor
from .fields import FieldEditor
from .suggested import SuggestionEditor
from .verdicts import VerdictEditor

__all__ = ["EDITORS", "SuggestionEditor"]

#: The editor that has a method for each action.
EDITORS: dict[str, type[Editor]] = {
    action: editor
    for editor in (ClickEditor, FieldEditor, SuggestionEditor, VerdictEditor)
    for action, member in vars(editor).items()
    if callable(member) and not action.startswith("_")
}
