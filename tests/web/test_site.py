"""Who the page's server answers."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from arcspeak_server.cli import main


def request(site, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(site).netloc, timeout=60)
    headers = {"Content-Type": "application/json"} | {name.replace("_", "-"): it for name, it in headers.items()}
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode(), response.headers


def test_its_own_page_is_answered_and_may_load_nothing_from_elsewhere(site):
    assert request(site, "/api/grammars", "{}", Origin=site.rstrip("/"))[0] == 200
    status, _, headers = request(site, "/", Host=f"localhost:{urlsplit(site).port}")
    assert status == 200 and "default-src 'self'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example", "Origin": "http://localhost.other.example"}, 403),
        ({"Content_Type": "text/plain"}, 415),
    ],
)
def test_other_origins_and_hosts_change_nothing(site, client, name, headers, status):
    body = json.dumps({"grammar": name, "learner": "corpus", "dictionary": "", "schema": "", "language": ""})
    assert request(site, "/api/create", body, **headers)[0] == status
    assert name not in [grammar.name for grammar in client.list_grammars()]
    assert request(site, "/api/create", body)[0] == 200


@pytest.mark.parametrize(
    "body",
    ["", "[]", "[" * 100_000, '{"grammar": 1, "revision": 0}', '{"grammar": "las-en", "revision": -1}'],
    ids=range(5),
)
def test_a_malformed_call_gets_a_message(site, body):
    status, text, _ = request(site, "/api/revision", body)
    assert status == 400 and json.loads(text)["error"]


def test_it_refuses_a_taken_port_and_an_open_address(site, capsys):
    assert main(["web", "--listen", urlsplit(site).netloc]) == 2
    assert "already in use" in capsys.readouterr().err
    assert main(["web", "--listen", "0.0.0.0:0"]) == 2
    assert "--insecure" in capsys.readouterr().err
