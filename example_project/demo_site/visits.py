"""A request to the shop, and its answer."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Visit:
    path: str
    #: From the query, and from a form's or a JSON body.
    arguments: dict
    cookies: dict[str, str]
    is_post: bool

    @property
    def query(self) -> str:
        return str(self.arguments.get("q", ""))

    def number(self, name: str, default: int) -> int:
        text = str(self.arguments.get(name, ""))
        return int(text) if text.isdecimal() else default


@dataclass(frozen=True)
class Answer:
    body: str | bytes
    content_type: str = "text/html"
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
