"""The labeller without a browser, through the calls that its page makes. And a small shop to label."""

import json

from scrapy_treewrapper.documents.text import text_of
from scrapy_treewrapper.labeller.api import Api

TEAS = ["Assam", "Sencha", "Oolong", "Matcha"]
TITLES = [f"{tea} tea" for tea in TEAS]
#: So like the results that the learner takes it for one.
ADVERT = """<li class="result paid"><h2><a href="/tea/offer">{} <b>tea</b></a></h2>
<span class="price">{}</span> <span class="votes">99 votes so far</span>
<p class="tags"><i>Ad-leaf</i> <i>Ad-loose</i> <i>Ad-tin</i></p></li>"""


def shop(teas=TEAS, more=""):
    results = "".join(
        f"""<li class="result"><h2><a href="/tea/{tea.lower()}">{tea} <b>tea</b></a></h2>
        <span class="price">${n}.50</span> <span class="votes">{n}{n} votes so far</span>
        <p class="tags"><i>{tea[:2]}-leaf</i> <i>{tea[:2]}-loose</i> <i>{tea[:2]}-tin</i></p></li>"""
        for n, tea in enumerate(teas, 1)
    )
    return f'<h1>Shop</h1><ul>{results}{more}</ul><a class="next" href="/search?page=9">Onward</a>'


def labels(folder):
    return [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]


class Desk:
    def __init__(self, workspace):
        self.workspace, self.api, self.page = workspace, Api(workspace), 0

    def ask(self, route, **arguments):
        return json.loads(json.dumps(self.api.call(route, {"page": self.page, **arguments})))

    def do(self, action, **details):
        self.ask("edit", revision=self.workspace.current[1], action=action, details=details)
        return self

    def on(self, page):
        self.page = page
        return self

    def choices(self, target, nth=0, selected="", start=0):
        """`target` is an XPath, or a text: that means the innermost elements that hold it."""
        sheet = self.workspace.sheets[self.page]
        if target.startswith("/"):
            found = sheet.page.root.xpath(target)
        else:
            holders = [element for element in sheet.elements if target in text_of(element)]
            found = [element for element in holders if not any(child in holders for child in element)]
        node = sheet.numbers[found[nth]]
        return self.ask("choices", node=node, run="", selected=selected, start=start)["choices"]

    def label(self, target, field, take=None, within="", **click):
        choice = next(one for one in self.choices(target, **click) if take in (None, one["title"]))
        details = {key: choice[key] for key in ("value", "node", "attribute", "start", "kind")}
        return self.do("pick", field=field, within=within, **details)

    def with_titles(self):
        return self.label("Assam", "title").label("Sencha", "title")

    @property
    def found(self):
        return self.ask("learn")["found"]

    @property
    def records(self):
        preview = self.workspace.preview()
        assert preview.wrapper, preview.error
        return [match.record for match in preview.matches(self.page)]

    def column(self, name):
        return [record[name] for record in self.records]

    @property
    def amber(self):
        return [index for index, messages in enumerate(self.ask("doubts")["doubts"]) if messages]

    def save(self):
        return self.api.call("save", {})
