"""How a channel reaches its server: whom it trusts, and whether it goes through the environment's proxy."""

import ipaddress
import os
import re
import ssl
from contextlib import suppress
from pathlib import Path

from arcspeak.errors import InvalidRequestError

_OPTIONS = (
    ("grpc.max_receive_message_length", -1),
    # Reconnect quickly enough for the retries to find a server that has just restarted.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
)
_HOST = re.compile(r"(?:dns:(?://[^/]*/)?|ipv[46]:)?\[?(.*?)\]?(?::[0-9]+)?", re.DOTALL)


def options_for(address: str) -> list[tuple[str, int]]:
    """gRPC sends everything to `http_proxy`, where "localhost" would be the proxy's own machine."""
    return [*_OPTIONS, ("grpc.enable_http_proxy", int(not _is_this_machine(address)))]


def _is_this_machine(address: str) -> bool:
    found = _HOST.fullmatch(address)
    host = found[1].lower().rstrip(".") if found else ""
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return number.is_loopback or number.is_unspecified


def trusted(tls: bool | str | os.PathLike[str]) -> bytes | None:
    """The PEM certificates in a file, or with True those of the system. None leaves the choice to gRPC."""
    if isinstance(tls, bool):
        if "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH" in os.environ:
            return None
        return _system_roots() or None
    try:
        return Path(tls).read_bytes()
    except OSError as error:
        raise InvalidRequestError(f"cannot read the TLS certificate: {error}") from error


def _system_roots() -> bytes:
    """Where OpenSSL finds them, which `SSL_CERT_FILE` and `SSL_CERT_DIR` override; on Windows, the system's store."""
    places = ssl.get_default_verify_paths()
    files = [Path(places.cafile)] if places.cafile else []
    files += Path(places.capath).glob("????????.[0-9]") if places.capath else ()
    roots = []
    for file in files:
        with suppress(OSError):  # such as a link to a certificate that has been removed
            roots.append(file.read_bytes())
    if os.name == "nt":
        roots += [ssl.DER_cert_to_PEM_cert(it).encode() for it in ssl.create_default_context().get_ca_certs(True)]
    return b"\n".join(roots)
