"""The server answers its own page only, and writes only the files that it was started for."""

import json
from http.client import HTTPConnection

import pytest

from scrapy_treewrapper.errors import TreeWrapperError
from scrapy_treewrapper.labeller.server import LabelServer

PAGE = "<ul><li>Assam</li><li>Sencha</li></ul>"
PICK = {"page": 0, "revision": 0, "action": "pick", "details": {"field": "tea", "value": "Assam", "node": 3}}


def ask(server, route, body=None, secret=None, **headers):
    connection = HTTPConnection("127.0.0.1", server.server_port, timeout=30)
    headers = {"Content-Type": "application/json", **{k.replace("_", "-"): v for k, v in headers.items()}}
    data = json.dumps(body) if isinstance(body, dict) else body
    connection.request(
        "GET" if body is None else "POST", f"/{secret or server.secret}/{route}", data, headers
    )
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def test_it_listens_on_loopback_only(serve):
    assert serve(PAGE).socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    "stranger",
    [
        {"Host": "shop.example"},
        {"Origin": "http://shop.example"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
        {"secret": "guess"},
    ],
    ids=str,
)
def test_other_hosts_and_origins_are_refused(serve, tmp_path, stranger):
    server = serve(PAGE)
    assert ask(server, "", **stranger).status == 403
    assert ask(server, "edit", PICK, **stranger).status == 403
    assert not (tmp_path / "labels.jsonl").exists()
    assert ask(server, "edit", PICK).status == 200


@pytest.mark.parametrize("route", ["../server.py", "__init__.py", "labels.jsonl", "save"])
def test_only_the_pages_own_files_are_served(serve, route):
    assert ask(serve(PAGE), route).status == 404


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("save", {"path": "other.json"}),
        ("call", {}),
        ("state", {"page": 1}),
        ("state", {"page": -1}),
        ("state", {"page": "0"}),
        ("state", "[1"),
        ("state", "[" * 100_000),
        ("copy", {"page": 0, "look": "fancy"}),
        ("edit", {**PICK, "action": "_with_groups"}),
        ("edit", {**PICK, "details": {**PICK["details"], "node": 99}}),
        ("edit", {**PICK, "action": "remove_record", "details": {"record": 0}}),
        ("edit", {**PICK, "action": "set_list", "details": {"field": "none", "on": True}}),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_malformed_requests_change_nothing(serve, tmp_path, route, body):
    assert ask(serve(PAGE), route, body).status == 400
    assert [path.name for path in tmp_path.iterdir()] == ["1.html"]


def test_a_form_cannot_post(serve):
    assert ask(serve(PAGE), "edit", PICK, Content_Type="text/plain").status == 400


def test_neither_frame_may_run_scripts_and_only_one_may_load(serve):
    server = serve(PAGE)
    offline, allowed = (
        ask(server, f).headers["Content-Security-Policy"] for f in ("frame.html", "frame.html?site")
    )
    for policy in (offline, allowed):
        assert policy.startswith("default-src 'none'")
        assert "script-src" not in policy
    assert "http" not in offline
    assert "img-src http: https:" in allowed


def test_an_outdated_tab_cannot_remove_the_wrong_example(serve, tmp_path):
    server = serve(PAGE)
    ask(server, "edit", PICK)
    removal = {**PICK, "action": "remove_record", "details": {"record": 0}}
    assert "had just changed" in ask(server, "edit", removal).text
    assert "Assam" in (tmp_path / "labels.jsonl").read_text()


def test_a_label_file_that_was_edited_meanwhile_is_not_overwritten(serve, tmp_path):
    server = serve(PAGE)
    ask(server, "edit", PICK)
    (tmp_path / "labels.jsonl").write_text("edited")
    assert "changed by another program" in ask(server, "undo", {"page": 0}).text
    assert (tmp_path / "labels.jsonl").read_text() == "edited"
    assert json.loads(ask(server, "state", {"page": 0}).text)["examples"]


def test_labels_that_give_no_wrapper_leave_the_old_one(serve, tmp_path):
    server = serve(PAGE)
    (tmp_path / "wrapper.json").write_text("old")
    ask(server, "edit", {**PICK, "details": {**PICK["details"], "value": "Oolong"}})
    assert "Oolong" in json.loads(ask(server, "learn", {"page": 0}).text)["found"]["error"]
    assert ask(server, "save", {}).status == 409
    assert (tmp_path / "wrapper.json").read_text() == "old"


def test_a_port_in_use_is_named(serve):
    server = serve(PAGE)
    with pytest.raises(TreeWrapperError, match=f"Cannot listen on port {server.server_port}"):
        LabelServer(server.api, server.server_port)
