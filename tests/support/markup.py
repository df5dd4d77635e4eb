"""Writes one shape of page in many markups: other tags, classes, order and nesting."""

from random import Random

NAMINGS = ("meaningful", "hashed", "styling", "none")
STYLES = ["mt-2", "px-4", "text-sm", "fw-bold", "mb-1", "col-6", "pl-3", "text-lg"]


class Markup:
    """Each part of a page is dressed at random, and then keeps its dress on every page."""

    def __init__(self, seed, namings=NAMINGS):
        self.random = Random(seed)
        self.naming = namings[seed % len(namings)]
        self._choices = {}
        self._styles = self.random.sample(STYLES, len(STYLES))

    def choice(self, key, options):
        return self._choices.setdefault(key, self.random.choice(list(options)))

    def class_of(self, role):
        if ("class", role) not in self._choices:
            names = {
                "meaningful": role,
                "hashed": f"css-{self.random.randrange(16**5, 16**6):x}9",
                "styling": self._styles[len(self._choices) % len(STYLES)],
            }
            self._choices["class", role] = f' class="{names[self.naming]}"' if self.naming in names else ""
        return self._choices["class", role]

    def part(self, role, content, tags=("span", "div", "p", "b"), attributes=""):
        """Nothing, if there is no content."""
        if content is None:
            return ""
        tag = self.choice(("tag", role), tags)
        html = f"<{tag}{self.class_of(role)}{attributes}>{content}</{tag}>"
        return f"<div>{html}</div>" if self.choice(("wrapped", role), (False, False, True)) else html

    def heading(self, content):
        return self.part("name", content, ("h2", "h3", "h4"))

    def ordered(self, key, parts):
        order = self._choices.setdefault(("order", key), self.random.sample(range(len(parts)), len(parts)))
        return [parts[place] for place in order]

    def listing(self, entries):
        outer, inner = self.choice(
            "list", [("ul", "li"), ("div", "div"), ("section", "article"), ("ol", "li")]
        )
        items = "".join(f"<{inner}{self.class_of('entry')}>{entry}</{inner}>" for entry in entries)
        return f"<{outer}{self.class_of('results')}>{items}</{outer}>"

    def facts(self, pairs):
        outer, row = self.choice(
            "facts",
            [
                ("table", "<tr><th>{}</th><td>{}</td></tr>"),
                ("dl", "<dt>{}</dt><dd>{}</dd>"),
                ("ul", "<li><b>{}:</b> {}</li>"),
                ("div", "<p>{}: <span>{}</span></p>"),
            ],
        )
        rows = "".join(row.format(*pair) for pair in pairs if pair[1] is not None)
        return f"<{outer}{self.class_of('facts')}>{rows}</{outer}>"

    def page(self, content):
        menu = '<nav><ul><li><a href="/">Home</a></li><li><a href="/help">Help</a></li></ul></nav>'
        frame = self.choice("frame", ["{}", "<main>{}</main>", "<div><div>{}</div></div>"])
        return menu + frame.format(content) + "<footer><p>Open every day</p></footer>"
