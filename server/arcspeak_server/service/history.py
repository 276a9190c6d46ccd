"""What a grammar was taught, and when: its lessons, verdicts and revisions, and how two revisions differ."""

from bisect import bisect
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from arcspeak.v1 import grammar_pb2 as pb
from arcspeak.v1 import guard_pb2, teaching_pb2
from arcspeak_server.atn import Atn
from arcspeak_server.service.calls import Call
from arcspeak_server.service.drafts import read_settled
from arcspeak_server.service.lessons import lesson_message, verdict_message
from arcspeak_server.service.pages import page
from arcspeak_server.service.summaries import counted
from arcspeak_server.store import Store, Taught
from arcspeak_server.store.revisions import Given
from arcspeak_server.text import first_few

T = TypeVar("T")

WORDS_SHOWN = 12
"""Words listed in one change."""


def list_lessons(store: Store, request: pb.ListLessonsRequest, call: Call) -> pb.ListLessonsResponse:
    entry = store.entry(request.grammar, request.revision)
    taught = store.taught(entry)
    found, token = page(taught.lessons.items(), request)
    numbers = sorted(taught.lessons) if taught.generalized_at else []
    generalized = {numbers[count - 1] for last in taught.generalized_at if (count := bisect(numbers, last))}
    response = pb.ListLessonsResponse(revision=entry.number, next_page_token=token)
    for number, lesson in found:
        response.lessons.append(lesson_message(lesson, number))
        response.lessons[-1].generalized = number in generalized
    return response


def list_verdicts(store: Store, request: guard_pb2.ListVerdictsRequest, call: Call) -> guard_pb2.ListVerdictsResponse:
    entry = store.entry(request.grammar, request.revision)
    found, token = page(store.taught(entry).verdicts.items(), request)
    verdicts = [verdict_message(verdict, number) for number, verdict in found]
    return guard_pb2.ListVerdictsResponse(verdicts=verdicts, revision=entry.number, next_page_token=token)


def list_revisions(store: Store, request: pb.ListRevisionsRequest, call: Call) -> pb.ListRevisionsResponse:
    entries, token = page(store.revisions(request.grammar), request)
    response = pb.ListRevisionsResponse(next_page_token=token)
    for it in entries:
        response.revisions.add(number=it.number, created=it.created, summary=it.summary, lesson_count=it.lesson_count)
    return response


def compare_revisions(store: Store, request: pb.CompareRevisionsRequest, call: Call) -> pb.CompareRevisionsResponse:
    after = read_settled(store, request.grammar, request.after, call)
    number = request.before or (after.number - 1 if after.position else 0)
    before = read_settled(store, request.grammar, number, call) if number else None
    old, new = store.taught(before) if before else Taught(), store.taught(after)
    changes = [
        teaching_pb2.Change(kind=name, description=f"the {name} changed")
        for name in Given._fields
        if getattr(old, name) != getattr(new, name)
    ]
    changes += differences(before.atn if before else Atn("", {}, {}), after.atn)
    return pb.CompareRevisionsResponse(
        before=number,
        after=after.number,
        lessons_added=[lesson_message(*pair) for pair in _only_in(new.lessons, old.lessons)],
        lessons_removed=[lesson_message(*pair) for pair in _only_in(old.lessons, new.lessons)],
        verdicts_added=[verdict_message(*pair) for pair in _only_in(new.verdicts, old.verdicts)],
        verdicts_removed=[verdict_message(*pair) for pair in _only_in(old.verdicts, new.verdicts)],
        changes=changes,
    )


def _only_in(these: Mapping[int, T], those: Mapping[int, T]) -> list[tuple[T, int]]:
    return [(item, number) for number, item in these.items() if number not in those]


def differences(before: Atn, after: Atn) -> Iterator[teaching_pb2.Change]:
    """Networks and word classes are matched by name. A change of weights alone is not listed."""
    for noun, old, new in zip(("network", "word class"), _contents(before), _contents(after), strict=True):
        for name in {**new, **old}:
            had, has = old.get(name, set()), new.get(name, set())
            if had == has:
                continue
            state = "added" if name not in old else "removed" if name not in new else "changed"
            parts = [
                f"{verb} {_listed(items)}" for verb, items in (("gained", has - had), ("lost", had - has)) if items
            ]
            yield teaching_pb2.Change(kind=f"{noun} {state}", description=f"{noun} {name} {' and '.join(parts)}")
    for name, choices in after.choices.items():
        if before.choices.get(name, choices) != choices:
            yield teaching_pb2.Change(kind="tests changed", description=f"the tests of network {name} changed")


def _contents(atn: Atn) -> list[dict[str, set[Any]]]:
    arcs = {
        name: {(it.source, it.kind, it.target, it.label, it.action, it.registers, it.sends, it.agrees) for it in arcs}
        for name, arcs in atn.networks.items()
    }
    return [arcs, {name: {word.text for word in words} for name, words in atn.classes.items()}]


def _listed(items: set[Any]) -> str:
    if not isinstance(next(iter(items)), str):
        return counted(len(items), "arc")
    return first_few((f"“{word}”" for word in sorted(items)), WORDS_SHOWN)
