"""The gRPC services: protobuf in and out, limits and status codes. `hosting` puts them on a port."""

from arcspeak_server.service.local import local_client
from arcspeak_server.service.server import SERVICE_NAMES, Method, Service

__all__ = ["SERVICE_NAMES", "Method", "Service", "local_client"]
