"""Addresses to listen on, and the reservation that keeps two servers from sharing one.

Workers share a port through SO_REUSEPORT, by which another server could silently share it too. So a server first
binds the port without that option, which fails if anyone has it, and only then opens it to its own workers.
"""

import errno
import ipaddress
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from arcspeak_server.errors import ConflictError, InvalidInputError

_MAX_PORT = 65_535


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        host, _, port = text.rpartition(":")
        if not host or not (port.isascii() and port.isdigit() and len(port) <= 5) or int(port) > _MAX_PORT:
            raise InvalidInputError(f"{text!r} is not an address: write HOST:PORT, such as 127.0.0.1:50051")
        return cls(host.strip("[]"), int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def resolved(self) -> list[tuple[socket.AddressFamily, Any]]:
        """Each address family and numeric host that the host stands for."""
        try:
            found = socket.getaddrinfo(self.host, None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise InvalidInputError(f"cannot listen on {self}: {error}") from None
        return list(dict.fromkeys((family, address[0]) for family, _, _, _, address in found))

    def is_loopback(self) -> bool:
        return all(ipaddress.ip_address(host).is_loopback for _, host in self.resolved())


def cannot_listen(address: Address, error: OSError) -> ConflictError:
    cause = "the port is already in use" if error.errno == errno.EADDRINUSE else error.strerror
    return ConflictError(f"cannot listen on {address}: {cause}")


@contextmanager
def reserved(address: Address) -> Iterator[Address]:
    """Check that the port is free, hold it on Linux, and give the address with its real port if 0 was asked for."""
    with ExitStack() as held:
        failures = []
        hosts = address.resolved()
        for family, host in hosts:
            try:
                address = address._replace(port=_free_port(family, host, address.port))
            except OSError as error:
                failures.append(error)
                # `localhost` may also name an IPv6 address that this machine lacks.
                if error.errno == errno.EADDRINUSE or len(failures) == len(hosts):
                    raise cannot_listen(address, error) from None
                continue
            # On macOS and the BSDs, a socket that is bound and does not listen would take the workers' connections.
            if sys.platform == "linux":
                holder = held.enter_context(socket.socket(family))
                holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
                with suppress(OSError):  # another program's closed connections may linger on the port
                    holder.bind((host, address.port))
        yield address


def _free_port(family: socket.AddressFamily, host: str, port: int) -> int:
    with socket.socket(family) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((host, port))
        return int(probe.getsockname()[1])
