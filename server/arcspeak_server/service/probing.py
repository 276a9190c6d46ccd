"""The guard's calls that need no stream: probes, verdicts, generalizations and the self-check."""

from collections import defaultdict
from collections.abc import Sequence

from arcspeak.v1 import guard_pb2 as pb
from arcspeak_server.atn import Atn
from arcspeak_server.learners import Course
from arcspeak_server.meaning import Meaning
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call
from arcspeak_server.service.drafts import read_settled
from arcspeak_server.service.guards import generalization_message, guard_of, probe_message
from arcspeak_server.service.learning import new_lessons
from arcspeak_server.service.lessons import check_meanings, read_meanings, read_verdicts
from arcspeak_server.service.notations import meaning_message
from arcspeak_server.service.pages import page
from arcspeak_server.service.summaries import counted, summary_of
from arcspeak_server.service.writing import Plan, publish
from arcspeak_server.store import Event, Revision, Store, Verdict, Withdraw, Writer

LISTED = 10
"""The default number of probes or findings."""


def list_probes(store: Store, request: pb.ListProbesRequest, call: Call) -> pb.ListProbesResponse:
    limit = limits.within(request.limit or LISTED, limits.PROBES, "the number of probes")
    meanings = read_meanings(request.meanings, call.check)
    revision = read_settled(store, request.grammar, request.revision, call)
    if revision.schema:
        check_meanings(meanings, revision.atn)
    probes = guard_of(store, revision).probes(limit, call.check, meanings)
    return pb.ListProbesResponse(probes=map(probe_message, probes), revision=revision.number)


def list_generalizations(
    store: Store, request: pb.ListGeneralizationsRequest, call: Call
) -> pb.ListGeneralizationsResponse:
    revision = read_settled(store, request.grammar, request.revision, call)
    found, token = page(guard_of(store, revision).generalizations(call.check), request)
    messages = map(generalization_message, found)
    return pb.ListGeneralizationsResponse(generalizations=messages, revision=revision.number, next_page_token=token)


def self_check(store: Store, request: pb.SelfCheckRequest, call: Call) -> pb.SelfCheckResponse:
    from arcspeak_server import guard

    limit = limits.within(request.limit or LISTED, limits.PROBES, "the number of findings")
    revision = read_settled(store, request.grammar, 0, call)
    other = read_settled(store, request.other, 0, call) if request.other else None

    def grammar(revision: Revision) -> tuple[Atn, Course]:
        return revision.atn, store.taught(revision).course

    response = pb.SelfCheckResponse(revision=revision.number, other_revision=other.number if other else 0)
    for it in guard.self_check(grammar(revision), grammar(other) if other else None, limit, call.check):
        meaning = meaning_message(it.meaning)
        response.findings.add(kind=it.kind, description=it.description, sentence=it.sentence, meaning=meaning)
    return response


def judge_probes(store: Store, request: pb.JudgeProbesRequest, call: Call) -> pb.JudgeProbesResponse:
    verdicts, corrections = read_verdicts(request.verdicts)

    def plan(writer: Writer) -> Plan:
        return with_verdicts(writer, list(new_lessons(writer, corrections)), verdicts)

    return pb.JudgeProbesResponse(update=publish(store, request, call, plan, probes=None))


def with_verdicts(writer: Writer, events: Sequence[Event], verdicts: Sequence[Verdict]) -> Plan:
    """Add to some lessons the verdicts that say something new and deny no lesson."""
    from arcspeak_server import guard

    lessons = writer.after(events).course.lessons
    denials = guard.contradictions(Course(lessons), verdicts, writer.head.atn.spelling if writer.head else None)
    standing: dict[Meaning, dict[str, bool]] = defaultdict(dict)

    def is_news(verdict: Verdict) -> bool:
        """Takes it in. Of a yes and a verdict that its meaning is impossible, only the later stands."""
        sentence, meaning, correct = verdict
        own = standing[meaning]
        if own.get(sentence) == correct:
            return False
        if correct:
            own.pop(guard.IMPOSSIBLE, None)
        elif sentence == guard.IMPOSSIBLE:
            own = standing[meaning] = {it: False for it, was_correct in own.items() if not was_correct}
        own[sentence] = correct
        return True

    for verdict in writer.taught.verdicts.values():
        is_news(verdict)
    events = [*events, *(verdict for verdict in verdicts if verdict not in denials and is_news(verdict))]
    return Plan(events, summary_of(events), denials)


def withdraw_verdicts(store: Store, request: pb.WithdrawVerdictsRequest, call: Call) -> pb.WithdrawVerdictsResponse:
    events = [Withdraw(number) for number in dict.fromkeys(request.ids)]
    plan = Plan(events, f"withdrew {counted(len(events), 'verdict')}")
    return pb.WithdrawVerdictsResponse(update=publish(store, request, call, lambda writer: plan))
