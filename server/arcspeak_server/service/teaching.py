"""Teach: lessons are learned and probed in private, and published with the verdicts after the last answer.

The grammar's turn is taken only to publish, so an oracle that is slow, or never answers, holds up nobody.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from arcspeak.v1 import guard_pb2 as pb
from arcspeak.v1 import language_pb2, teaching_pb2
from arcspeak_server.atn import Atn, speak, understand
from arcspeak_server.errors import ConflictError, InvalidInputError, LimitError, NotFoundError
from arcspeak_server.learners import Change, Lesson
from arcspeak_server.meaning import Meaning
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call
from arcspeak_server.service.drafts import read_settled
from arcspeak_server.service.guards import probe_message
from arcspeak_server.service.learning import joined, lesson_plan, new_lessons, probes_wanted, settings_if_new
from arcspeak_server.service.lessons import check_meanings, read_meanings, read_verdicts, traced_to
from arcspeak_server.service.probing import with_verdicts
from arcspeak_server.service.summaries import change_messages
from arcspeak_server.service.writing import Plan, Standing, check_revision, identity_of, publish, starting_point
from arcspeak_server.store import Store, Taught, Verdict, Writer

if TYPE_CHECKING:
    from arcspeak_server.guard import Probe

BUDGET = 100
"""The default number of questions."""
ORACLE_READINGS = 100
"""How far down its readings of a sentence a grammar that is the oracle looks for the meaning."""

Answers = tuple[list[Verdict], list[Lesson], bool]
"""Verdicts, corrections, and whether to stop asking."""
Oracle = Callable[[Sequence["Probe"], pb.Questions], Answers]


def teach(store: Store, requests: Iterator[pb.TeachRequest], call: Call) -> pb.TeachResponse:
    messages = call.received(requests)
    opening = [_next(messages)]
    while opening[-1].more:
        opening.append(_next(messages))
    first, request = opening[0], joined(message.chunk for message in opening)
    budget = limits.within(first.budget if first.HasField("budget") else BUDGET, limits.PROBES, "the budget")
    meanings = read_meanings(first.meanings, call.check)
    oracle: Oracle = partial(_ask_client, messages, call)
    if first.oracle:
        oracle = partial(_ask_grammar, read_settled(store, first.oracle, 0, call).atn, call)
    create, probes = settings_if_new(request), probes_wanted(request)
    with traced_to(request.lessons):
        grammar = _standing(store, request, call)
        if reply := store.reply(request.grammar, identity_of(request)):
            return pb.TeachResponse(update=teaching_pb2.Update.FromString(reply))
        check_revision(request, grammar.head)
        sitting = _Sitting(grammar, request, meanings, call)
        sitting.question(oracle, budget)
        update = publish(
            store,
            request,
            call,
            sitting.plan,
            create=create,
            progress=sitting.progress,
            probes=probes,
            since=grammar.head,
        )
    return pb.TeachResponse(update=update)


def _next(messages: Iterator[pb.TeachRequest]) -> pb.TeachRequest:
    message = next(messages, None)
    if message is None:
        raise InvalidInputError("the stream ended before its lessons or its answers did; nothing changed")
    return message


def _standing(store: Store, request: language_pb2.LearnRequest, call: Call) -> Standing:
    try:
        head = read_settled(store, request.grammar, 0, call)
    except NotFoundError:
        if settings := settings_if_new(request):
            return Standing(settings, None, Taught(frozenset(settings.options)))
        raise
    return Standing(head.settings, head, store.taught(head))


class _Sitting:
    """One Teach: the grammar with the request's lessons and the answers so far, none of which is stored yet."""

    def __init__(
        self, grammar: Standing, request: language_pb2.LearnRequest, meanings: Sequence[Meaning], call: Call
    ) -> None:
        from arcspeak_server.guard import session

        self.progress = call.progress(pb.TeachResponse)
        self._grammar, self._request, self._call = grammar, request, call
        self._lessons = lesson_plan(grammar, request, call)
        self._events = self._lessons.events
        self._taught = grammar.taught.after(self._events)
        self._verdicts: list[Verdict] = []
        self._corrections: list[Lesson] = []
        known, previous = starting_point(grammar, self._events)
        self._session = session(
            grammar.settings.learner,
            self._taught.course,
            tuple(self._taught.verdicts.values()),
            meanings=meanings,
            progress=self.progress,
            known=known,
            previous=previous,
        )
        if self._taught.schema:
            check_meanings(meanings, self._session.guarded.atn)

    def question(self, oracle: Oracle, budget: int) -> None:
        changes: Sequence[Change] = self._session.guarded.changes
        stop = False
        while not stop and (probes := self._session.ask(budget)):
            budget -= len(probes)
            told = change_messages(changes, self._taught.course.lessons)
            verdicts, corrections, stop = oracle(probes, pb.Questions(probes=map(probe_message, probes), changes=told))
            corrections = list(new_lessons(self._grammar._replace(taught=self._taught), corrections))
            self._taught = self._taught.after(corrections)
            self._verdicts += verdicts
            self._corrections += corrections
            changes = self._session.tell(verdicts, corrections)

    def plan(self, writer: Writer) -> Plan:
        """If another writer got in first, the lessons and verdicts are learned again on top of its revision."""
        if (writer.head and writer.head.stamp) == (self._grammar.head and self._grammar.head.stamp):
            plan = with_verdicts(writer, [*self._events, *self._corrections], self._verdicts)
            return plan._replace(learned=self._session.guarded, remarks=self._lessons.remarks)
        if writer.settings._replace(description="") != self._grammar.settings._replace(description=""):
            raise ConflictError(
                f"the grammar {self._request.grammar!r} was created meanwhile with other settings; nothing changed"
            )
        lessons = lesson_plan(writer, self._request, self._call)
        plan = with_verdicts(writer, [*lessons.events, *new_lessons(writer, self._corrections)], self._verdicts)
        return plan._replace(remarks=lessons.remarks)


def _ask_client(
    messages: Iterator[pb.TeachRequest], call: Call, probes: Sequence["Probe"], questions: pb.Questions
) -> Answers:
    call.send(pb.TeachResponse(questions=questions))
    answer = _next(messages)
    if answer.HasField("chunk"):
        raise InvalidInputError("lessons come before the questions, not among the answers; nothing changed")
    if not all(probe.sentence for probe in probes):
        for verdict in answer.verdicts:
            if not (verdict.sentence or verdict.impossible):
                verdict.ClearField("correct")  # there was no sentence to be right or wrong
    return *read_verdicts(answer.verdicts), answer.stop


def _ask_grammar(oracle: Atn, call: Call, probes: Sequence["Probe"], questions: pb.Questions) -> Answers:
    """It abstains where it lacks a word of the sentence, or has no sentence of its own for the meaning."""
    verdicts, corrections = [], []
    for probe in probes:
        try:
            correct = lacks_words = False
            if probe.sentence:
                heard = understand(oracle, probe.sentence, limit=ORACLE_READINGS, check=call.check)
                correct = any(reading.meaning == probe.meaning for reading in heard.results)
                lacks_words = bool(heard.failure and heard.failure.unknown_words)
            own = () if correct or lacks_words else speak(oracle, probe.meaning, check=call.check).results
        except LimitError:
            continue
        if probe.sentence and (correct or own):
            verdicts.append(Verdict(probe.sentence, probe.meaning, correct))
        if own and probe.wants_correction:
            corrections.append(Lesson(own[0].sentence, probe.meaning, forced=True))
    return verdicts, corrections, False
