"""How a server is to be run, and the checks that stop an unsafe or unusable one before it listens."""

import os
import ssl
from dataclasses import dataclass, field
from pathlib import Path

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.service.hosting import certificates
from arcspeak_server.service.hosting.addresses import Address

MAX_CALLS = 256
"""Each call in flight has a thread."""
DRAIN_SECONDS = 30.0
LONGEST_DRAIN = 1e6
"""Seconds. It stands for any longer drain, which the system's timers could not count."""


def _tokens(variable: str) -> tuple[str, ...]:
    """Several are accepted, so that one can be replaced with no gap."""
    return tuple(token for part in os.environ.get(variable, "").split(",") if (token := part.strip()))


@dataclass(frozen=True)
class Options:
    store: str = field(default="", repr=False)
    listen: str = field(default_factory=lambda: os.environ.get("ARCSPEAK_LISTEN") or "127.0.0.1:50051")
    workers: int = 1
    """0 means one for each core."""
    tls_cert: str = ""
    tls_key: str = ""
    insecure: bool = False
    """Allows listening beyond loopback without TLS and a token."""
    metrics: str = ""
    """The address on which Prometheus can scrape."""
    log_text: bool = False
    """Also logs requests and error messages, which hold users' text."""
    max_calls: int = MAX_CALLS
    """In each worker."""
    drain_seconds: float = DRAIN_SECONDS
    write_tokens: tuple[str, ...] = field(default_factory=lambda: _tokens("ARCSPEAK_TOKEN"), repr=False)
    read_tokens: tuple[str, ...] = field(default_factory=lambda: _tokens("ARCSPEAK_READ_TOKEN"), repr=False)

    def check(self) -> None:
        if self.workers < 0 or self.max_calls < 1 or not self.drain_seconds >= 0:
            raise InvalidInputError("--workers and --drain-seconds cannot be negative, and --max-calls is at least 1")
        tokens = self.write_tokens + self.read_tokens
        if not all(token.isascii() and token.isprintable() for token in tokens):
            raise InvalidInputError("a token is printable ASCII")
        if set(self.write_tokens) & set(self.read_tokens):
            raise InvalidInputError("ARCSPEAK_TOKEN and ARCSPEAK_READ_TOKEN hold the same token")
        protected = self.key_pair() and tokens
        if not (protected or self.insecure or Address.parse(self.listen).is_loopback()):
            raise InvalidInputError(
                f"{self.listen} can be reached from other machines: give --tls-cert and --tls-key and set "
                "ARCSPEAK_TOKEN, or pass --insecure"
            )

    def key_pair(self) -> tuple[bytes, bytes] | None:
        """The private key and the certificate chain, if TLS is on."""
        if not self.tls_cert and not self.tls_key:
            return None
        if not self.tls_cert or not self.tls_key:
            raise InvalidInputError("TLS needs both --tls-cert and --tls-key")
        try:
            pair = Path(self.tls_key).read_bytes(), Path(self.tls_cert).read_bytes()
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.tls_cert, self.tls_key, password="")
        except ssl.SSLError:
            raise InvalidInputError(
                f"{self.tls_cert} and {self.tls_key} are not a PEM certificate and its unencrypted key"
            ) from None
        except OSError as error:
            raise InvalidInputError(f"{error.filename}: {error.strerror}") from None
        if not certificates.is_servable(pair[1]):
            kinds = ", ".join(certificates.KINDS)
            raise InvalidInputError(f"{self.tls_cert}: gRPC cannot serve with this kind of key; use one of {kinds}")
        return pair
