"""`Client` and its twin `AsyncClient`: the same calls, returned or awaited."""

import os
from typing import Any, ClassVar, Self

import grpc

from arcspeak._calls import Blocking
from arcspeak._channels import options_for, trusted
from arcspeak._grammars import GrammarCalls
from arcspeak._language import LanguageCalls
from arcspeak._teaching import TeachingCalls
from arcspeak._transport import AsyncTransport, Transport
from arcspeak.errors import InvalidRequestError


class _Connection(LanguageCalls, TeachingCalls, GrammarCalls):
    _channels: ClassVar[Any]
    _transport_type: ClassVar[type[Transport]]

    def __init__(
        self,
        server: Any = "localhost:50051",
        *,
        token: str | None = None,
        tls: bool | str | os.PathLike[str] = False,
        timeout: float = 30.0,
        write_timeout: float = 3600.0,
        retries: int = 5,
    ) -> None:
        """Connect, on the first call, to `host:port` or over a gRPC channel of your own.

        `tls` is True to trust the system's authorities, or the path of a PEM file to trust instead. `timeout` and
        `write_timeout` are the default deadlines, in seconds, of calls that read and of calls that write.
        """
        if token and not (token.isascii() and token.strip().isprintable()):
            raise InvalidRequestError("a token is printable ASCII")
        named = isinstance(server, str)
        transport = self._transport_type(self._open(server, tls) if named else server)
        super().__init__(transport, server if named else "the service", token, timeout, write_timeout, retries)

    def _open(self, address: str, tls: bool | str | os.PathLike[str]) -> Any:
        if not tls:
            return self._channels.insecure_channel(address, options_for(address))
        return self._channels.secure_channel(address, grpc.ssl_channel_credentials(trusted(tls)), options_for(address))


class Client(_Connection, Blocking):
    """A connection to an Arcspeak service. Threads may share it."""

    _channels: ClassVar[Any] = grpc
    _transport_type = Transport

    def close(self) -> None:
        self._transport.channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class AsyncClient(_Connection):
    """`Client` for asyncio. Make it inside the event loop that uses it."""

    _channels: ClassVar[Any] = grpc.aio
    _transport_type = AsyncTransport

    async def close(self) -> None:
        await self._transport.channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()
