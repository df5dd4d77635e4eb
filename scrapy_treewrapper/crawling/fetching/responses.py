"""Which responses are pages, and in words, why a request gave none."""

from __future__ import annotations

from typing import TypeGuard

from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from ...documents.json_trees import looks_like_json
from ...documents.xml_trees import looks_like_xml

BROKE_OFF = "the page broke off. Try again, or read what arrives with -s DOWNLOAD_FAIL_ON_DATALOSS=False."
#: The statuses of a dead link.
GONE = (404, 410)
#: A flag of a response: the site no longer knows the session of a saved request.
SIGNED_OUT = "treewrapper_signed_out"
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_ADVICE_FOR_STATUS = {
    401: " The site wants a login: sign in with your browser, and give its request with --curl.",
    403: " The site may refuse crawlers: try -s USER_AGENT=..., or save the page from your browser.",
    404: " Check the address.",
    429: " The site wants fewer requests: try -s DOWNLOAD_DELAY=5.",
}


def _content_type(response: Response) -> str:
    header = response.headers.get("Content-Type") or b""
    return header.decode("latin-1").partition(";")[0].strip().lower()


def is_html(response: Response) -> TypeGuard[TextResponse]:
    if isinstance(response, HtmlResponse):
        return True
    if not isinstance(response, TextResponse):
        return False
    # Scrapy takes a fragment that comes with no type, or as plain text, for mere text.
    declared = _content_type(response)
    is_markup = response.body[:1024].lstrip().startswith(b"<")
    return declared in _HTML_TYPES or (type(response) is TextResponse and is_markup)


def is_json(response: Response) -> TypeGuard[TextResponse]:
    if not isinstance(response, TextResponse):
        return False
    return "json" in _content_type(response) or looks_like_json(response.text)


def is_data(response: Response) -> TypeGuard[TextResponse]:
    is_text = isinstance(response, TextResponse)
    return is_json(response) or (is_text and looks_like_xml(response.text, _content_type(response)))


def is_page(response: Response) -> TypeGuard[TextResponse]:
    return is_html(response) or is_data(response)


def is_successful(response: Response) -> bool:
    return 200 <= response.status < 300


def why_not_a_page(response: Response) -> str:
    """The rest of a sentence that starts with the address."""
    advice = ""
    if is_data(response):
        kind = "JSON" if is_json(response) else "XML"
        advice = f" {kind} needs a wrapper that was learned from {kind}."
    elif isinstance(response, TextResponse):
        advice = " Only an LR-Wrapper (learn --method lr) reads other text."
    return f"is not an HTML page: the server sent {_content_type(response) or 'something else'}.{advice}"


def why_status_fails(status: int) -> str:
    return f"the server answered with status {status}.{_ADVICE_FOR_STATUS.get(status, '')}"


def status_of(result: Response | Failure) -> int:
    """0 if the server gave no answer."""
    if isinstance(result, Response):
        return result.status
    return result.value.response.status if isinstance(result.value, HttpError) else 0


def has_no_server(result: Response | Failure) -> bool:
    kind = type(result.value).__name__ if isinstance(result, Failure) else ""
    return any(word in kind for word in ("Resolve", "DNS", "Refused"))


def why_it_failed(result: Response | Failure) -> str:
    """The end of the sentence "Cannot download URL: ...", for what a callback or an errback is given."""
    response = result if isinstance(result, Response) else getattr(result.value, "response", None)
    if isinstance(response, Response) and SIGNED_OUT in response.flags:
        return (
            "the site refuses the session that was copied as cURL, so it has probably expired. Sign in "
            "with your browser again, and save a new copy of the request."
        )
    if isinstance(result, Response) or status_of(result):
        return why_status_fails(status_of(result))
    error = result.value
    if isinstance(error, IgnoreRequest) and "robots.txt" in str(error):
        return "the site's robots.txt forbids it. If you have permission, add -s ROBOTSTXT_OBEY=False."
    # By name, because the classes differ between Scrapy's versions and download handlers.
    kind, detail = type(error).__name__, str(error).strip().rstrip(".")
    if "Resolve" in kind or "DNS" in kind:
        return "its host name was not found. Check the address and your connection."
    if "Refused" in kind:
        return "the connection was refused. Check the address, and that the server is running."
    if "Timeout" in kind or "TimedOut" in kind:
        return "the server took too long. Try again, or raise the limit with -s DOWNLOAD_TIMEOUT=SECONDS."
    if "DataLoss" in kind:
        return BROKE_OFF
    return f"{detail or kind}."
