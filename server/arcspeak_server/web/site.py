"""Serves the page and its calls, to its own origin only.

A page elsewhere must not reach the grammars through the user's browser. So the Host header has to name this server,
which defeats DNS rebinding, any Origin has to be this page's, and a call has to be a POST of JSON.
"""

import ipaddress
import logging
import socket
from collections.abc import Callable
from urllib.parse import urlsplit

import flask
from waitress.server import create_server
from werkzeug.exceptions import Forbidden, HTTPException

import arcspeak
from arcspeak_server.errors import ArcspeakError, InvalidInputError
from arcspeak_server.service.hosting.addresses import Address, cannot_listen
from arcspeak_server.web.calls import dispatch

REQUEST_BYTES = 24 << 20
"""Room for the largest lesson file that the page takes, 16 MiB, in base64."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def serve_page(client: arcspeak.Client, listen: str, insecure: bool, announce: Callable[[str], None]) -> None:
    """Serve until interrupted."""
    address = Address.parse(listen)
    if not (insecure or address.is_loopback()):
        raise InvalidInputError(f"{listen} can be reached from other machines, with no login: pass --insecure")
    family, host = address.resolved()[0]
    try:
        listener = socket.create_server((host, address.port), family=family)
    except OSError as error:
        raise cannot_listen(address, error) from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with listener:
        server = create_server(_application(client, address), sockets=[listener], threads=8)
        announce(f"http://{address._replace(port=listener.getsockname()[1])}/")
        server.run()


def _application(client: arcspeak.Client, address: Address) -> flask.Flask:
    app = flask.Flask(__package__)
    app.config["MAX_CONTENT_LENGTH"] = REQUEST_BYTES
    loopback = address.is_loopback()

    @app.before_request
    def refuse_strangers() -> None:
        host = flask.request.headers.get("Host", "")
        if not _is_ours(host, address, loopback):
            raise Forbidden("this server does not go by that host name")
        if flask.request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise Forbidden("requests from other origins are refused")

    @app.after_request
    def protect(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.add_url_rule(
        "/api/<name>", "call", lambda name: dispatch(client, name, flask.request.get_json()), methods=["POST"]
    )
    for kind in (ArcspeakError, arcspeak.ArcspeakError):
        app.register_error_handler(kind, _refusal)
    app.register_error_handler(RecursionError, lambda error: ({"error": "the request is nested too deeply"}, 400))
    app.register_error_handler(HTTPException, lambda error: ({"error": error.description}, error.code))
    return app


def _refusal(error: Exception) -> tuple[dict[str, object], int]:
    """The page keeps asking a service that is away, and catches up with a grammar that has moved on."""
    if isinstance(error, arcspeak.UnavailableError | arcspeak.DeadlineError):
        return {"error": str(error), "unreachable": isinstance(error, arcspeak.UnavailableError)}, 503
    if isinstance(error, arcspeak.StaleRevisionError):
        return {"error": str(error), "latest": error.revision}, 409
    return {"error": str(error)}, 400


def _is_ours(host: str, address: Address, loopback: bool) -> bool:
    """The name that was listened on, or one that no stranger's DNS controls."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in ("localhost", address.host.lower()) or ipaddress.ip_address(name).is_loopback or not loopback
    except ValueError:
        return False
