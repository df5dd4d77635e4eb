"""Wrappers that are written by hand, as a user who edits the file would."""

import json
from pathlib import Path

from scrapy_treewrapper.wrappers import loads

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


def written(fields, each="page", *paths, records=None, **more):
    """A field may be given as its one path, or as its one rule."""
    content = {
        "format": "treewrapper-wrapper",
        "version": 2,
        "records": {"each": each, "paths": list(paths), **(records or {})},
        "fields": {name: _field(field) for name, field in fields.items()},
        **more,
    }
    return loads(json.dumps(content).encode(), "written.json")


def _field(field):
    field = {"path": field} if isinstance(field, str) else field
    return {"rules": [field]} if "path" in field else field
