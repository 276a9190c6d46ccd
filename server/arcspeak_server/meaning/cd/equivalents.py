"""From a meaning in one dictionary's concepts to the meanings in another's that have the same event.

The two dictionaries meet in the primitives, in the names of their scales, and in any word that a class has in both.
"""

from collections.abc import Callable, Container, Iterator
from contextlib import suppress

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning.cd.descriptions import describe
from arcspeak_server.meaning.cd.dictionary import Category, Dictionary
from arcspeak_server.meaning.cd.events import IS, Event, Fact, make_event
from arcspeak_server.meaning.cd.expansion import expand
from arcspeak_server.meaning.graph import Meaning


def equivalents(
    meaning: Meaning,
    source: Dictionary,
    target: Dictionary,
    sayable: Callable[[Meaning], bool],
    known: Container[str] | None = None,
) -> Iterator[Meaning]:
    """The meaning itself if it will do, since it also keeps what the sentence asserts apart from what it assumes."""
    event = expand(meaning, source)
    with suppress(InvalidInputError):
        if expand(meaning, target) == event and sayable(meaning):
            yield meaning
            return
    for description in describe(_carried(event, source, target), target, sayable, known, exactly=True):
        if not description.omitted:
            yield description.meaning


def _carried(event: Event, source: Dictionary, target: Dictionary) -> Event:
    """The event with its things named after the target's classes."""

    def noun(name: str, number: int | str = "") -> str:
        for word in source.noun(name).words:
            with suppress(InvalidInputError):
                found = target.noun(word)
                return f"{found.concept}{number if found.category is Category.CLASS else ''}"
        return name

    names = {"": ""} | {thing: noun(thing, number) for number, thing in enumerate(event.things, 1)}

    def fact(old: Fact) -> Fact:
        return old._replace(thing=names[old.thing], other=noun(old.other) if old.name == IS else names[old.other])

    acts = [
        act._replace(
            actor=names[act.actor],
            object=names[act.object],
            goal=names[act.goal],
            source=names[act.source],
            results=tuple(map(fact, act.results)),
        )
        for act in event.acts
    ]
    return make_event(acts, [names[thing] for thing in event.things], map(fact, event.facts))
