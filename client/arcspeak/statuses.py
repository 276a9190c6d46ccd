"""The typed details of an error on the wire: a `google.rpc.ErrorInfo` in gRPC's standard trailer.

Every error that the service raises has one, so a status without it came from gRPC itself or from a proxy.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf.message import DecodeError

TRAILER = "grpc-status-details-bin"
DOMAIN = "arcspeak"


def write_details(code: int, message: str, reason: str, details: Mapping[str, str]) -> tuple[str, bytes]:
    from google.rpc import error_details_pb2, status_pb2

    status = status_pb2.Status(code=code, message=message)
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=reason, domain=DOMAIN, metadata=details))
    return TRAILER, status.SerializeToString()


def read_details(trailers: Iterable[Any] | None) -> tuple[str, dict[str, str]]:
    """The reason and what goes with it. Both are empty if the service gave none."""
    from google.rpc import error_details_pb2, status_pb2

    info = error_details_pb2.ErrorInfo()
    try:
        for detail in status_pb2.Status.FromString(dict(tuple(trailers or ())).get(TRAILER, b"")).details:
            if detail.Unpack(info) and info.domain == DOMAIN:
                return info.reason, dict(info.metadata)
    except DecodeError:
        pass
    return "", {}
