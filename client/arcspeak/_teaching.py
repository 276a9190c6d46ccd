"""The calls that teach a grammar: lessons, probes and verdicts."""

import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, TypedDict, Unpack

from arcspeak._calls import Caller, call, decode_all, new_request_id
from arcspeak._transport import Stream
from arcspeak._wire import build, chunks, decode, encode_lesson, encode_meanings, encode_schema, encode_verdict
from arcspeak.errors import InvalidRequestError, OracleError, ServerError
from arcspeak.v1 import grammar_pb2, guard_pb2, language_pb2
from arcspeak.values import (
    Change,
    Finding,
    Generalization,
    LessonLike,
    MeaningLike,
    Probe,
    Progress,
    Sync,
    Update,
    Verdict,
)

Judgement = bool | Verdict | None
"""Yes, no, None to abstain, `probe.verdict(False, "the right wording")`, or `probe.impossible()`."""
Oracle = Callable[[Probe], Judgement | Awaitable[Judgement]]
"""Only an `AsyncClient` can wait for an awaitable."""


class StopProbing(Exception):
    """Raised by an oracle to end the questions. The lessons and the answers so far are kept."""


class LearnOptions(TypedDict, total=False):
    learner: str
    """`corpus`, `las` or `synner`. Default: the grammar's own, or `corpus` for a new one."""
    dictionary: str
    """The text of LAS's word list or of a Conceptual Dependency dictionary."""
    schema: str | Mapping[str, Any]
    """A JSON Schema that all meanings keep to. Default: the grammar's own. An empty string removes it."""
    language: str
    """The BCP 47 tag of the sentences' language. Default: the grammar's own. An empty string removes it."""
    options: Sequence[str]
    """The learner's switches, for a new grammar."""
    request_id: str
    """Makes a repeat of the call harmless, even from another process. Default: a new one."""
    expected_revision: int | None
    """Raises `StaleRevisionError` unless this is the grammar's latest revision. 0 means that there is no grammar."""
    replace: bool
    """Forgets, in the same write, the other meanings that were taught for these lessons' sentences."""
    forget: Sequence[int]
    """Ids of lessons to forget in the same write."""
    probes: int
    """The most probes to return. Default: 5."""
    trace: str
    """A stage of the `corpus` learner, whose outcome is then in `Update.trace`."""


class SyncOptions(TypedDict, total=False):
    """The settings are as in `create_grammar`. One that is left out is removed, apart from the description."""

    learner: str
    dictionary: str
    options: Sequence[str]
    description: str
    schema: str | Mapping[str, Any]
    language: str
    dumped: str
    """The `Grammar.digest` that these lessons and verdicts were copied from, before they were edited."""
    elsewhere: Literal["refuse", "keep", "drop"]
    """For what was taught since the last sync, and is not given here. Default: raise `TaughtElsewhereError`."""
    dry_run: bool
    request_id: str
    expected_revision: int | None


class TeachingCalls(Caller):
    @call
    async def learn(
        self,
        grammar: str,
        lessons: Iterable[LessonLike],
        *,
        on_progress: Callable[[Progress], object] | None = None,
        timeout: float | None = None,
        **options: Unpack[LearnOptions],
    ) -> Update:
        """Learn all the lessons or none, creating the grammar if need be. An exception in `on_progress` cancels."""
        request_id = new_request_id()
        parts = _parts(grammar, lessons, options, request_id)

        async def talk(stream: Stream) -> Update:
            for part in parts:
                await stream.send(language_pb2.StreamLearnRequest(chunk=part))
            await stream.send(None)
            return decode(Update, (await _next_event(stream, on_progress)).update)

        return await self._converse("StreamLearn", talk, timeout, repeatable=True, request_id=request_id)

    @call
    async def sync_grammar(
        self,
        grammar: str,
        lessons: Iterable[LessonLike],
        verdicts: Iterable[Verdict] = (),
        *,
        on_progress: Callable[[Progress], object] | None = None,
        timeout: float | None = None,
        **options: Unpack[SyncOptions],
    ) -> Sync:
        """Make the grammar hold exactly these lessons, verdicts and settings, in one revision or in none."""
        request_id, kind = new_request_id(), grammar_pb2.SyncGrammarRequest
        settings: dict[str, Any] = {**options, "request_id": options.get("request_id") or request_id}
        settings["schema"] = encode_schema(options.get("schema"))
        settings["elsewhere"] = f"ELSEWHERE_{str(options.get('elsewhere', 'refuse')).upper()}"
        parts = [build(kind, grammar=grammar, **settings)]
        parts += [kind(lessons=chunk) for chunk in chunks(map(encode_lesson, lessons))]
        parts += [kind(verdicts=chunk) for chunk in chunks(map(encode_verdict, verdicts))]

        async def talk(stream: Stream) -> Sync:
            for part in parts:
                await stream.send(part)
            await stream.send(None)
            return decode(Sync, (await _next_event(stream, on_progress, "sync")).sync)

        return await self._converse("SyncGrammar", talk, timeout, repeatable=True, request_id=request_id)

    @call
    async def teach(
        self,
        grammar: str,
        lessons: Iterable[LessonLike] = (),
        *,
        oracle: Oracle | str,
        budget: int = 100,
        meanings: Iterable[MeaningLike] = (),
        oracle_timeout: float | None = 60.0,
        on_changes: Callable[[list[Change]], object] | None = None,
        on_progress: Callable[[Progress], object] | None = None,
        timeout: float | None = None,
        **options: Unpack[LearnOptions],
    ) -> Update:
        """Learn the lessons, put up to `budget` probes to the oracle, and only then publish the outcome.

        The oracle is a function or the name of another grammar. A function has `oracle_timeout` seconds for each
        answer, on a thread of its own; with None it has no limit, and a `Client` calls it on the caller's thread.
        `on_changes` sees what was learned or repaired before each round of questions. `meanings` is as in
        `list_probes`.
        """
        if not (oracle and (callable(oracle) or isinstance(oracle, str))):
            raise InvalidRequestError(f"an oracle is a function or the name of a grammar, not {oracle!r:.80}")
        request_id = new_request_id()
        parts = _parts(grammar, lessons, options, request_id)
        other = oracle if isinstance(oracle, str) else ""
        opening = [build(guard_pb2.TeachRequest, chunk=part, more=True, budget=budget, oracle=other) for part in parts]
        opening[0].meanings.extend(encode_meanings(meanings))
        opening[-1].more = False
        deadline = time.monotonic() + self._seconds(timeout, reading=False)

        async def talk(stream: Stream) -> Update:
            for message in opening:
                await stream.send(message)
            while (event := await _next_event(stream, on_progress)).HasField("questions"):
                if on_changes and event.questions.changes:
                    on_changes(decode_all(Change, event.questions.changes))
                answers = guard_pb2.TeachRequest()
                try:
                    for probe in decode_all(Probe, event.questions.probes):
                        patience = oracle_timeout and min(oracle_timeout, max(deadline - time.monotonic(), 0))
                        answers.verdicts.append(encode_verdict(await self._consult(oracle, probe, patience)))
                except StopProbing:
                    answers.stop = True
                await stream.send(answers)
            return decode(Update, event.update)

        return await self._converse("Teach", talk, timeout, repeatable=False, request_id=request_id)

    async def _consult(self, oracle: Any, probe: Probe, timeout: float | None) -> Verdict:
        about = repr(probe.sentence) if probe.sentence else probe.meaning
        try:
            answer = await self._transport.ask(lambda: oracle(probe), timeout)
        except (StopProbing, OracleError):
            raise
        except TimeoutError as error:
            raise OracleError(f"the oracle gave no answer in time about {about}; nothing changed") from error
        except Exception as error:
            raise OracleError(f"the oracle failed on {about}: {error!r}; nothing changed") from error
        if isinstance(answer, Verdict) and answer.impossible:
            return replace(probe.impossible(), correct=answer.correct, correction=answer.correction)
        correct, correction = (answer.correct, answer.correction) if isinstance(answer, Verdict) else (answer, "")
        if not (isinstance(correct, bool | None) and isinstance(correction, str)):
            raise OracleError(f"the oracle answered {answer!r:.80}, not a bool, None or a Verdict; nothing changed")
        return probe.verdict(correct, correction)

    @call
    async def list_probes(
        self,
        grammar: str,
        *,
        limit: int = 10,
        meanings: Iterable[MeaningLike] = (),
        revision: int = 0,
        timeout: float | None = None,
    ) -> list[Probe]:
        """The questions most worth asking.

        With `meanings`, samples from your application, they are about those that would teach most. A probe's sentence
        is then empty if the grammar has none to offer, and the answer to it is a correction.
        """
        given = encode_meanings(meanings)
        reply = await self._unary(
            "ListProbes", timeout, grammar=grammar, limit=limit, meanings=given, revision=revision
        )
        return decode_all(Probe, reply.probes)

    @call
    async def judge_probes(
        self,
        grammar: str,
        verdicts: Iterable[Verdict],
        *,
        request_id: str = "",
        expected_revision: int | None = None,
        timeout: float | None = None,
    ) -> Update:
        """Apply verdicts, as `Probe.verdict` makes them or on any other pair."""
        encoded = [encode_verdict(verdict) for verdict in verdicts]
        reply = await self._unary(
            "JudgeProbes",
            timeout,
            grammar=grammar,
            verdicts=encoded,
            request_id=request_id,
            expected_revision=expected_revision,
        )
        return decode(Update, reply.update)

    @call
    async def list_verdicts(self, grammar: str, *, revision: int = 0, timeout: float | None = None) -> list[Verdict]:
        return await self._pages("ListVerdicts", Verdict, "verdicts", timeout, grammar=grammar, revision=revision)

    @call
    async def withdraw_verdicts(
        self,
        grammar: str,
        ids: Iterable[int],
        *,
        request_id: str = "",
        expected_revision: int | None = None,
        timeout: float | None = None,
    ) -> Update:
        """Take back verdicts, by the ids that `list_verdicts` gives."""
        reply = await self._unary(
            "WithdrawVerdicts",
            timeout,
            grammar=grammar,
            ids=ids,
            request_id=request_id,
            expected_revision=expected_revision,
        )
        return decode(Update, reply.update)

    @call
    async def list_generalizations(
        self, grammar: str, *, revision: int = 0, timeout: float | None = None
    ) -> list[Generalization]:
        return await self._pages(
            "ListGeneralizations", Generalization, "generalizations", timeout, grammar=grammar, revision=revision
        )

    @call
    async def self_check(
        self, grammar: str, other: str = "", *, limit: int = 10, timeout: float | None = None
    ) -> list[Finding]:
        """Sentences whose round trip changes or splits the meaning, and meanings that only one grammar can say."""
        reply = await self._unary("SelfCheck", timeout, grammar=grammar, other=other, limit=limit)
        return decode_all(Finding, reply.findings)


def _parts(
    grammar: str, lessons: Iterable[LessonLike], options: Mapping[str, Any], request_id: str
) -> list[language_pb2.LearnRequest]:
    first, *rest = chunks(map(encode_lesson, lessons))
    settings = {**options, "request_id": options.get("request_id") or request_id}
    settings["schema"] = encode_schema(options.get("schema"))
    opening = build(language_pb2.LearnRequest, grammar=grammar, lessons=first, **settings)
    return [opening, *(language_pb2.LearnRequest(lessons=chunk) for chunk in rest)]


async def _next_event(stream: Stream, on_progress: Callable[[Progress], object] | None, last: str = "update") -> Any:
    """The next message that is not progress. After the `last` kind, the stream is read to its end."""
    while (event := await stream.receive()) is not None:
        if event.HasField(last):
            await stream.receive()
        if not event.HasField("progress"):
            return event
        if on_progress:
            on_progress(decode(Progress, event.progress))
    raise ServerError("the server ended the call with no update")
