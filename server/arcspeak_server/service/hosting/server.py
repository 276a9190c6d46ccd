"""One gRPC server in this process, with the three services, health and reflection."""

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Self

import grpc
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from arcspeak_server.collecting import collect_seldom
from arcspeak_server.errors import ConflictError
from arcspeak_server.service import limits
from arcspeak_server.service.hosting.addresses import Address
from arcspeak_server.service.hosting.endless import EndlessStreams, ReflectionServicer
from arcspeak_server.service.hosting.gate import Gate
from arcspeak_server.service.hosting.health import Health
from arcspeak_server.service.hosting.logs import Log
from arcspeak_server.service.hosting.options import Options
from arcspeak_server.service.server import SERVICE_NAMES, Service

if TYPE_CHECKING:
    from arcspeak_server.service.hosting.metrics import Metrics

SPARE_THREADS = 16
"""Beyond the limit on calls in flight, so that a full server still refuses at once and answers health checks."""
KEEPALIVE_MS = 60_000
"""A client that vanishes without closing is noticed after about this long, and its work stops."""


class Server:
    """Listens as soon as it is made. With `shared`, the caller has reserved the port."""

    def __init__(
        self,
        options: Options,
        *,
        isolated: bool = True,
        shared: bool = False,
        log: Log | None = None,
        metrics: "Metrics | None" = None,
    ) -> None:
        options.check()
        collect_seldom()
        self.service = Service(options.store, isolated=isolated)
        self._threads = ThreadPoolExecutor(options.max_calls + SPARE_THREADS)
        self._server = grpc.server(
            self._threads,
            self.service.handlers(Gate(options, log, metrics).wrap),
            options=[
                ("grpc.so_reuseport", int(shared)),
                ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
                ("grpc.keepalive_time_ms", KEEPALIVE_MS),
            ],
        )
        try:
            self.address = str(self._bind(options))
        except RuntimeError:
            self.service.close()
            raise ConflictError(f"cannot listen on {options.listen}: the port is already in use") from None
        self._endless = EndlessStreams()
        self._health = Health(self.service.store, self._endless, log, metrics)
        health_pb2_grpc.add_HealthServicer_to_server(self._health.servicer, self._server)
        names = [*SERVICE_NAMES, health.SERVICE_NAME, reflection.SERVICE_NAME]
        servicer = ReflectionServicer(names, self._endless)
        reflection_pb2_grpc.add_ServerReflectionServicer_to_server(servicer, self._server)  # type: ignore[no-untyped-call]
        self._server.start()

    def _bind(self, options: Options) -> Address:
        address = Address.parse(options.listen)
        if pair := options.key_pair():
            port = self._server.add_secure_port(str(address), grpc.ssl_server_credentials([pair]))
        else:
            port = self._server.add_insecure_port(str(address))
        return address._replace(port=port)

    def stop(self, drain_seconds: float = 0) -> None:
        """Take no new calls, give those under way that long to end, and cancel the rest."""
        self._health.stop()
        stopped = self._server.stop(drain_seconds)
        self._endless.end()
        stopped.wait()
        self.service.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()


def start(store_url: str, listen: str = "127.0.0.1:0", *, isolated: bool = False) -> Server:
    """A server for this program's own use: it logs nothing, and takes no tokens from the environment."""
    return Server(Options(store_url, listen, write_tokens=(), read_tokens=()), isolated=isolated)
