"""Exits with 0 if the server at HOST:PORT, which does not use TLS, says that it is serving."""

import sys

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

TIMEOUT_SECONDS = 3

with grpc.insecure_channel(sys.argv[1], [("grpc.enable_http_proxy", 0)]) as channel:
    try:
        reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=TIMEOUT_SECONDS)
    except grpc.RpcError as error:
        sys.exit(error.details())
sys.exit(0 if reply.status == health_pb2.HealthCheckResponse.SERVING else "not serving")
