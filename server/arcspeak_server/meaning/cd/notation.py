"""The text form of an event, and its display with Schank's arrows.

    PROPEL: actor boy1, object hand1, to girl2, result hand1 contact girl2
    boy1: anger -4, mass 101
    hand1: part-of boy1

A semicolon does as well as a line break, and `#` starts a comment.
"""

import math
import re
from typing import Any

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning.cd.events import CASES, PRIMITIVES, Act, Event, Fact, Range, checked, is_act, make_event
from arcspeak_server.meaning.literals import shown

MAX_EVENT_CHARACTERS = 100_000

_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_RANGE = re.compile(rf"({_NUMBER})|({_NUMBER})?\.\.({_NUMBER})?")
_ARROWS = {"object": "<-o- ", "to": "<-D- to ", "from": "<-D- from "}


def read_event(text: str) -> Event:
    if len(text) > MAX_EVENT_CHARACTERS:
        raise LimitError("the number of characters in the event", MAX_EVENT_CHARACTERS)
    acts, things, facts = [], [], []
    for line in text.splitlines():
        for statement in filter(str.strip, line.partition("#")[0].split(";")):
            head, _, body = (part.strip() for part in statement.partition(":"))
            items = [item.split() for item in body.split(",") if item.strip()]
            try:
                if len(head.split()) != 1:
                    raise InvalidInputError("start with one act or thing and a colon, as in 'PROPEL: actor boy1'")
                if is_act(head):
                    acts.append(_act(head, items))
                else:
                    things.append(checked(head))
                    facts += [_fact(head, item) for item in items]
            except InvalidInputError as error:
                raise InvalidInputError(f"in {shown(statement.strip())}: {error}") from None
    return make_event(acts, things, facts)


def read_range(text: str) -> Range:
    found = _RANGE.fullmatch(text.replace("−", "-"))
    if not found or any(end and math.isinf(float(end)) for end in found.groups()):
        raise InvalidInputError(f"{shown(text)} is not a number or a range, such as 4.5, -7..-2, ..60 or 100..")
    value = Range(float(found[1] or found[2] or "-inf"), float(found[1] or found[3] or "inf"))
    if value.low > value.high:
        raise InvalidInputError(f"the range {shown(text)} is empty; write the lower end first")
    return value


def _act(name: str, items: list[list[str]]) -> Act:
    fields: dict[str, Any] = {}
    results = []
    for first, *rest in items:
        word = first.lower()
        if word == "result":
            if len(rest) != 3:
                raise InvalidInputError("write a result as 'result rock1 contact girl1' or 'result rock1 health -10'")
            results.append(_fact(rest[0], rest[1:]))
        elif word not in (*CASES, "time"):
            raise InvalidInputError(f"an act has {', '.join(CASES)}, time and result, but no {shown(first)}")
        elif len(rest) != 1:
            raise InvalidInputError(f"{word} takes one word, and a comma comes before the next item")
        elif CASES.get(word, word) in fields:
            raise InvalidInputError(f"{word} is given twice")
        else:
            fields[CASES.get(word, word)] = read_range(rest[0]) if word == "time" else checked(rest[0])
    return Act(name, **fields, results=tuple(results))


def _fact(thing: str, item: list[str]) -> Fact:
    if item[0].lower() in CASES:
        raise InvalidInputError(f"{shown(thing)} is not a primitive act; choose from {', '.join(PRIMITIVES)}")
    if len(item) != 2:
        raise InvalidInputError(
            f"{shown(' '.join(item))} should be two words, as in 'mass 4.5' or 'part-of boy1'; commas part the items"
        )
    name, filler = checked(item[0]), item[1]
    return Fact(thing, name, checked(filler)) if filler[0].isalpha() else Fact(thing, name, value=read_range(filler))


def write_event(event: Event, separator: str = "; ") -> str:
    acts = [_statement(act.name, _items(act)) for act in event.acts]
    return separator.join(acts + _things(event))


def display(event: Event) -> str:
    """Several lines, close to the way that Synner printed an event."""
    lines = []
    lead = ""
    for act in event.acts:
        lines.append(f"{lead}{act.actor or '?'} <=> {act.primitive}")
        indent = " " * (len(lines[-1]) - len(act.primitive))
        lines += [indent + _ARROWS[word] + filler for word, filler in act.cases() if word in _ARROWS]
        lines += [f"{indent}time {write_range(act.time)}"] if act.time else []
        lines += [f"{indent}<=r= {fact.thing} {write_item(fact)}" for fact in act.results]
        lead = f"{indent}<-I- "
    return "\n".join(lines + _things(event))


def write_range(value: Range) -> str:
    low, high = ("" if math.isinf(end) else repr(float(end) + 0.0).removesuffix(".0") for end in value)
    return low if value.low == value.high else f"{low}..{high}"


def write_item(fact: Fact) -> str:
    """A fact without its thing."""
    return f"{fact.name} {write_range(fact.value) if fact.value else fact.other}"


def _items(act: Act) -> list[str]:
    items = [f"{word} {filler}" for word, filler in act.cases()]
    items += [f"time {write_range(act.time)}"] if act.time else []
    return items + [f"result {fact.thing} {write_item(fact)}" for fact in act.results]


def _things(event: Event) -> list[str]:
    in_acts = {filler for act in event.acts for _, filler in act.cases()}
    in_acts |= {name for act in event.acts for fact in act.results for name in (fact.thing, fact.other)}
    items: dict[str, list[str]] = {thing: [] for thing in event.things}
    for fact in event.facts:
        items[fact.thing].append(write_item(fact))
    return [_statement(thing, found) for thing, found in items.items() if found or thing not in in_acts]


def _statement(head: str, items: list[str]) -> str:
    return f"{head}: {', '.join(items)}" if items else head
