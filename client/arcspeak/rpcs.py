"""The methods of the three services, read from their descriptors."""

from typing import Any, NamedTuple

from google.protobuf import descriptor_pb2, message_factory

from arcspeak.v1 import grammar_pb2, guard_pb2, language_pb2


class Rpc(NamedTuple):
    path: str
    request: Any
    response: Any
    streams_in: bool
    streams_out: bool
    reads_only: bool


RPCS = {
    method.name: Rpc(
        f"/{service.full_name}/{method.name}",
        message_factory.GetMessageClass(method.input_type),
        message_factory.GetMessageClass(method.output_type),
        method.client_streaming,
        method.server_streaming,
        method.GetOptions().idempotency_level == descriptor_pb2.MethodOptions.NO_SIDE_EFFECTS,
    )
    for module in (language_pb2, guard_pb2, grammar_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
"""By short name."""
