"""The guard's calls."""

from typing import Any

from grpc import StatusCode

from arcspeak_server.service.calls import Refusal


def list_probes(*arguments: Any) -> Any:
    raise Refusal(StatusCode.UNIMPLEMENTED, "the guard is not built yet")


judge_probes = teach = withdraw_verdicts = list_generalizations = self_check = list_probes
