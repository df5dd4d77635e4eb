"""The pages that need a cookie or a POST: search forms under /forms/, and the list for members."""

import secrets
from collections.abc import Callable
from html import escape
from urllib.parse import quote, unquote, urlencode

from .catalogue import search
from .pagers import results
from .parts import PRODUCTS_ON_A_PAGE, layout
from .visits import Answer, Visit

MEMBER = "demo-4f9a1c77"
NEWSLETTER = """<form method="post" action="/forms/newsletter">
<input name="email" placeholder="Your e-mail"><button>Subscribe</button></form>"""


def _document(main: str, **headers: str) -> Answer:
    """Without the shop's usual search box."""
    head = '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Pastime Supply</title></head>'
    return Answer(f"{head}<body><main>{main}</main></body></html>", headers=headers)


def _hidden(**fields: object) -> str:
    return "".join(
        f'<input type="hidden" name="{name}" value="{escape(str(v))}">' for name, v in fields.items()
    )


def with_token(visit: Visit) -> Answer:
    """The form's token must be that of the cookie. The next page is a POST too."""
    if not visit.is_post:
        token = secrets.token_hex(8)
        box = '<input name="q" placeholder="Search"><button>Go</button>'
        form = f'<form method="post">{_hidden(token=token)}{box}</form>'
        return _document(NEWSLETTER + form, **{"Set-Cookie": f"token={token}"})
    if (token := visit.cookies.get("token", "")) != visit.arguments.get("token"):
        return Answer("The form has expired.", status=403)
    page = visit.number("page", 1)
    fields = _hidden(token=token, q=visit.query, page=page + 1)
    onward = f'<form method="post">{fields}<input type="submit" value="Next page"></form>'
    return _document(results(visit.query, page, onward))


def remembering(visit: Visit) -> Answer:
    """The words are kept in the session, so all searches have the same addresses."""
    if visit.is_post:
        headers = {"Set-Cookie": f"words={quote(visit.query)}; Path=/", "Location": "/forms/results"}
        return Answer("", status=303, headers=headers)
    return _document('<form method="post"><input type="search" name="q"></form>')


def remembered(visit: Visit) -> Answer:
    page = visit.number("page", 1)
    return _document(
        results(unquote(visit.cookies.get("words", "")), page, f'<a href="?page={page + 1}">Next</a>')
    )


def postback(visit: Visit) -> Answer:
    """As ASP.NET has it: one form around everything, and links that submit it."""
    arguments, main = visit.arguments, ""
    is_search = "ctl00$btnSearch" in arguments
    query = arguments.get("ctl00$txtWords", "") if is_search else arguments.get("__VIEWSTATE", "")
    if is_search or arguments.get("__EVENTTARGET") == "ctl00$Grid":
        page = 1 if is_search else int(arguments["__EVENTARGUMENT"].removeprefix("Page$"))
        numbers = " ".join(
            f"<span>{n}</span>"
            if n == page
            else f"""<a href="javascript:__doPostBack('ctl00$Grid','Page${n}')">{n}</a>"""
            for n in range(1, 1 - len(search(query)) // -PRODUCTS_ON_A_PAGE)
        )
        main = f'{results(query, page, "")}<div class="pager">{numbers}</div>'
    return _document(f"""<form method="post" action="./postback">
{_hidden(__VIEWSTATE=query, __EVENTTARGET="", __EVENTARGUMENT="")}
<div><input name="ctl00$txtUser"><input type="password" name="ctl00$txtPassword">
<input type="submit" name="ctl00$btnLogin" value="Log in"></div>
<div><input name="ctl00$txtWords"><input type="submit" name="ctl00$btnSearch" value="Search"></div>
{main}</form>""")


def sign_in(visit: Visit) -> Answer:
    if visit.is_post:
        return Answer(
            "", status=303, headers={"Set-Cookie": f"member={MEMBER}", "Location": "/members?q=tea"}
        )
    form = (
        '<form method="post"><input name="user"><input type="password" name="word"><button>Sign in</button>'
    )
    return Answer(layout("Sign in", f"<h1>Sign in</h1><p>Any name will do.</p>{form}</form>"))


def members(visit: Visit) -> Answer:
    if visit.cookies.get("member") != MEMBER:
        return Answer("", status=302, headers={"Location": "/sign-in"})
    page = visit.number("page", 1)
    onward = f'<a href="?{escape(urlencode({"q": visit.query, "page": page + 1}))}">Next</a>'
    return Answer(layout("For members", results(visit.query, page, onward), visit.query))


ROUTES: dict[str, Callable[[Visit], Answer]] = {
    "/forms/token": with_token,
    "/forms/session": remembering,
    "/forms/results": remembered,
    "/forms/postback": postback,
    "/sign-in": sign_in,
    "/members": members,
}
