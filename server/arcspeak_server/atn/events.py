"""Speak and Translate through Conceptual Dependency, for any grammar that has a dictionary."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from arcspeak_server.atn.effort import Check
from arcspeak_server.atn.generate.generator import speak
from arcspeak_server.atn.networks import Atn
from arcspeak_server.atn.results import Answer, Failure, Result
from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning import Meaning
from arcspeak_server.meaning.cd import Dictionary, Event, describe, equivalents, expand

_vocabularies: WeakKeyDictionary[Atn, frozenset[str]] = WeakKeyDictionary()


def conceivable(answer: Answer, dictionary: Dictionary) -> Answer:
    """Less the readings that no event could make true."""
    kept, fault = [], ""
    for result in answer.results:
        try:
            expand(result.meaning, dictionary)
            kept.append(result)
        except InvalidInputError as error:
            fault = fault or str(error)
    if not fault:
        return answer
    return Answer(tuple(kept), len(kept) > 1) if kept else Answer((), failure=Failure(fault))


class Told(NamedTuple):
    answer: Answer
    omitted: tuple[tuple[str, ...], ...] = ()
    """For each result, what the event holds that its sentence does not say."""


def speak_event(
    atn: Atn, event: Event, dictionary: Dictionary, *, limit: int = 1, explain: bool = False, check: Check | None = None
) -> Told:
    """Sentences that are true of the event: first those that say the most of it."""
    speaker = _Speaker(atn, limit, explain, check)
    omitted: list[tuple[str, ...]] = []
    try:
        for description in describe(event, dictionary, speaker.says, vocabulary(atn)):
            omitted += [description.omitted] * speaker.keep(description.meaning)
            if len(omitted) >= limit:
                break
    except LimitError:
        if not omitted:
            raise
    if omitted:
        return Told(Answer(tuple(speaker.kept.values())), tuple(omitted))
    fullest = next(describe(event, dictionary)).meaning
    lacking = _lacking(fullest, atn)
    hint = f"; it has no word for {', '.join(lacking)}" if lacking else ""
    return Told(Answer((), failure=Failure(f"the grammar can say nothing true of this event{hint}", unsayable=lacking)))


def translate(
    atn: Atn,
    meaning: Meaning,
    source: Dictionary,
    target: Dictionary,
    *,
    limit: int = 1,
    mention: Sequence[int] = (),
    explain: bool = False,
    check: Check | None = None,
) -> Answer:
    """Sentences whose event, by the target dictionary, is the one that the meaning has by the source dictionary."""
    speaker = _Speaker(atn, limit, explain, check, [_roles(meaning).get(node, "") for node in mention])
    try:
        for equivalent in equivalents(meaning, source, target, speaker.says, vocabulary(atn)):
            speaker.keep(equivalent)
            if len(speaker.kept) >= limit:
                break
    except InvalidInputError as error:
        return Answer((), failure=Failure(str(error)))
    if speaker.kept:
        return Answer(tuple(speaker.kept.values()))
    failure = source is target and speak(atn, meaning, check=check).failure
    return Answer((), failure=failure or Failure("the grammar has no sentence that says all of this event and no more"))


def vocabulary(atn: Atn) -> frozenset[str]:
    """Every concept, literal and role that the grammar can say."""
    if atn not in _vocabularies:
        actions = [arc.action for arcs in atn.networks.values() for arc in arcs]
        names = {word.meaning for words in atn.classes.values() for word in words if word.spoken}
        names.update(name for action in actions for name in (action.value, action.link.role))
        for _, meaning in atn.rote:
            names.update(meaning.concepts, [role for _, role, _ in meaning.edges])
            names.update(name for _, *pair in meaning.attributes for name in pair)
        _vocabularies[atn] = frozenset(names)
    return _vocabularies[atn]


def _roles(meaning: Meaning) -> dict[int, str]:
    return {0: ""} | {node: role for _, role, node in meaning.edges}


def _lacking(meaning: Meaning, atn: Atn) -> tuple[str, ...]:
    return tuple(dict.fromkeys(concept for concept in meaning.concepts if concept not in vocabulary(atn)))


class _Speaker:
    def __init__(self, atn: Atn, limit: int, explain: bool, check: Check | None, order: Sequence[str] = ()) -> None:
        self.atn, self.limit, self.explain, self.check = atn, limit, explain, check
        self.order = order
        """The roles in the order that they should be mentioned."""
        self.said: dict[Meaning, tuple[Result, ...]] = {}
        self.kept: dict[str, Result] = {}

    def says(self, meaning: Meaning) -> bool:
        if self.check:
            self.check()
        roles = _roles(meaning)
        mention = [node for wanted in dict.fromkeys(self.order) for node, role in roles.items() if role == wanted]
        answer = speak(self.atn, meaning, limit=self.limit, mention=mention, explain=self.explain, check=self.check)
        if answer.results:
            self.said[meaning] = answer.results
        return bool(answer.results)

    def keep(self, meaning: Meaning) -> int:
        """How many sentences the meaning adds."""
        before = len(self.kept)
        for result in self.said[meaning]:
            if len(self.kept) < self.limit:
                self.kept.setdefault(result.sentence, result)
        return len(self.kept) - before
