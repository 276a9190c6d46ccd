"""What an ATN must satisfy for the engine to run it and to build only well-formed literals."""

from collections.abc import Iterable
from functools import cache

from arcspeak_server.atn.networks import Act, Arc, Atn, Kind
from arcspeak_server.atn.open_values import CASINGS, KINDS
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.literals import normalized, shown
from arcspeak_server.meaning.schema import read_schema

MAX_WEIGHT = 10_000

_ACTS = {
    Kind.WORD: (Act.NONE, Act.CONCEPT, Act.ATTRIBUTE),
    Kind.PUSH: (Act.NONE, Act.ATTACH, Act.HOLD),
    Kind.JUMP: (Act.NONE, Act.CONCEPT, Act.ATTRIBUTE, Act.GAP, Act.SHARE, Act.IMPLY),
    Kind.POP: (Act.NONE,),
}


def validate(atn: Atn) -> None:
    """Raise `InvalidInputError`, naming the first fault and where it is."""
    if atn.start not in atn.networks:
        raise InvalidInputError(f"the grammar has no network {shown(atn.start)} to start from")
    for name, words in atn.classes.items():
        if not _are_weights(word.weight for word in words):
            raise InvalidInputError(f"a weight in the word class {shown(name)} is not within ±{MAX_WEIGHT}")
    if atn.schema:
        read_schema(atn.schema, checked=True)
    checker = _Checker(atn)
    for name, arcs in atn.networks.items():
        for index, arc in enumerate(arcs):
            if fault := checker.fault(arc) or _tested_fault(atn, name, arc):
                raise InvalidInputError(f"arc {index} of the network {shown(name)} {fault}")
    for name, choices in atn.choices.items():
        values = {it for test in choices.attributes.values() for table in test.tables for it in table.get("", ())}
        if name not in atn.networks or name == atn.start or not all(_is_literal(it) for it in values - {""}):
            raise InvalidInputError(f"the tests of {shown(name)} have no network to go with, or a malformed literal")
    for name, test in atn.features.items():
        if any(it.name in atn.features for it in (test.key, *(it.register for it in test.questions())) if it):
            raise InvalidInputError(f"the feature {shown(name)} is worked out from another feature")


def _tested_fault(atn: Atn, network: str, arc: Arc) -> str | None:
    """In a grammar with tests, the start only calls a network that has them, and each call builds one node."""
    act = arc.action.act
    if not atn.choices:
        return "implies a node, which needs tests" if act is Act.IMPLY else None
    if arc.registers or arc.sends or arc.agrees:
        return "uses registers in a grammar with tests"
    if (arc.kind is Kind.PUSH or act is Act.IMPLY) and arc.label not in atn.choices:
        return "calls a network that has no tests"
    if network not in atn.choices:
        calls = arc.kind is Kind.PUSH and act is Act.NONE and (arc.source, arc.target) == (0, 1)
        return None if calls or (arc.kind is Kind.POP and arc.source == 1) else "must call a network or pop"
    if (arc.kind is Kind.PUSH and act is Act.NONE) or (act is Act.ATTRIBUTE and not arc.open_value):
        return "has an action that a network with tests cannot have"
    if act is Act.IMPLY and not arc.action.value:
        return "gives an empty concept"
    if arc.kind is Kind.WORD and not arc.open_value and arc.slot not in atn.choices[network].words:
        return "takes a word that has no test"
    return "names no slot" if arc.kind in (Kind.WORD, Kind.PUSH) and not arc.slot else None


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
