"""What an ATN must satisfy for the engine to run it and to build only well-formed literals."""

from collections.abc import Iterable
from functools import cache

from arcspeak_server.atn.networks import Act, Arc, Atn, Kind
from arcspeak_server.atn.open_values import CASINGS, KINDS
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.literals import normalized, shown

MAX_WEIGHT = 10_000

_ACTS = {
    Kind.WORD: (Act.NONE, Act.CONCEPT, Act.ATTRIBUTE),
    Kind.PUSH: (Act.NONE, Act.ATTACH, Act.HOLD),
    Kind.JUMP: (Act.NONE, Act.CONCEPT, Act.ATTRIBUTE, Act.GAP, Act.SHARE),
    Kind.POP: (Act.NONE,),
}


def validate(atn: Atn) -> None:
    """Raise `InvalidInputError`, naming the first fault and where it is."""
    if atn.start not in atn.networks:
        raise InvalidInputError(f"the grammar has no network {shown(atn.start)} to start from")
    for name, words in atn.classes.items():
        if not _are_weights(word.weight for word in words):
            raise InvalidInputError(f"a weight in the word class {shown(name)} is not within ±{MAX_WEIGHT}")
    checker = _Checker(atn)
    for name, arcs in atn.networks.items():
        for index, arc in enumerate(arcs):
            if fault := checker.fault(arc):
                raise InvalidInputError(f"arc {index} of the network {shown(name)} {fault}")


class _Checker:
    def __init__(self, atn: Atn) -> None:
        self._atn = atn
        self._value_fault = cache(self._find_value_fault)

    def fault(self, arc: Arc) -> str | None:
        act, value = arc.action.act, arc.open_value
        if act not in _ACTS[arc.kind]:
            return f"is a {arc.kind}, which cannot have the action {act}"
        if min(arc.source, arc.target) < 0:
            return "has a negative state"
        if not _are_weights([arc.weight, value.token_weight if value else 0, *arc.biases.values()]):
            return f"has a weight that is not within ±{MAX_WEIGHT}"
        if arc.kind is Kind.PUSH and arc.label not in self._atn.networks:
            return f"calls the missing network {shown(arc.label)}"
        if value:
            usable = arc.kind is Kind.WORD and act is not Act.CONCEPT
            return None if usable and value.kind in KINDS and value.casing in CASINGS else "has an unusable open value"
        if arc.kind is Kind.WORD and arc.label not in self._atn.classes:
            return f"takes the missing word class {shown(arc.label)}"
        if act in (Act.CONCEPT, Act.ATTRIBUTE):
            return self._value_fault(act, arc.label if arc.kind is Kind.WORD else None, arc.action.value)
        return None

    def _find_value_fault(self, act: Act, label: str | None, default: str) -> str | None:
        for value in [default] if label is None else [word.meaning or default for word in self._atn.classes[label]]:
            if not value:
                return f"gives an empty {act}"
            if act is Act.ATTRIBUTE and not _is_literal(value):
                return f"sets an attribute to {shown(value)}, which is not how a literal is written"
        return None


def _are_weights(weights: Iterable[float]) -> bool:
    return all(-MAX_WEIGHT <= weight <= MAX_WEIGHT for weight in weights)


def _is_literal(text: str) -> bool:
    try:
        return normalized(text) == text
    except InvalidInputError:
        return False
