"""Weights as whole-number costs, lower being better, so that a tie is a tie in whichever order it was summed."""

_PRECISION = 10**6
_ROOM = 10**4
"""Left below a weight's last digit, for breaking ties."""


def cost_of(weight: float) -> int:
    return -round(weight * _PRECISION) * _ROOM


def score_of(cost: int) -> float:
    return -(cost // _ROOM) / _PRECISION
