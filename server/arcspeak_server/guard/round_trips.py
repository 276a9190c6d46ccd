"""The self-check: faults that need no oracle, found by speaking meanings and reading the sentences back."""

from collections.abc import Iterator
from itertools import islice

from arcspeak_server.atn import Atn, Result, speak, understand
from arcspeak_server.atn.effort import Check
from arcspeak_server.errors import LimitError
from arcspeak_server.guard.choices.neighbours import Neighbours
from arcspeak_server.guard.papers.sampling import spoken, spoken_sample
from arcspeak_server.guard.values import Finding
from arcspeak_server.learners import Course

MEANINGS, NODES = 300, 8
"""How many meanings are drawn from each grammar, and their greatest size."""
READINGS = 3

Grammar = tuple[Atn, Course]


def self_check(
    grammar: Grammar, other: Grammar | None = None, limit: int = 10, check: Check | None = None
) -> list[Finding]:
    """Findings of every kind in turn, each kind's shortest sentences first."""
    check = check or (lambda: None)
    atn, mine = grammar[0], _sample(*grammar, check)
    sources = [_round_trips(atn, mine, check)]
    if other:
        sources.append(_unsayable(mine, other[0], "the other grammar", check))
        sources.append(_unsayable(_sample(*other, check), atn, "this grammar", check))
    ranked = [(rank, finding) for source in sources for rank, finding in enumerate(islice(source, limit))]
    return [finding for _, finding in sorted(ranked, key=lambda it: it[0])[:limit]]


def _sample(atn: Atn, course: Course, check: Check) -> list[Result]:
    if atn.edition:
        said = spoken(atn, Neighbours(course.lessons).sample(MEANINGS), check)
    else:
        said = spoken_sample(atn, MEANINGS, NODES, check)
    results = [*said, *(Result(*pair, 0.0) for pair in atn.rote[:MEANINGS])]
    return sorted(results, key=lambda result: len(result.sentence))


def _round_trips(atn: Atn, results: list[Result], check: Check) -> Iterator[Finding]:
    seen = set()
    for sentence, meaning, *_ in results:
        check()
        try:
            readings = [it.meaning for it in understand(atn, sentence, limit=READINGS).results]
        except LimitError:
            continue
        if readings != [meaning] and sentence not in seen:
            seen.add(sentence)
            if readings[:1] == [meaning]:
                yield Finding("split", f"it is also understood as {readings[1]}", sentence, meaning)
            else:
                fate = f"it is understood as {readings[0]}" if readings else "it is not understood"
                yield Finding("changed", fate, sentence, meaning)


def _unsayable(results: list[Result], atn: Atn, name: str, check: Check) -> Iterator[Finding]:
    """One finding for each cause."""
    causes = set()
    for sentence, meaning, *_ in results:
        check()
        try:
            failure = speak(atn, meaning).failure
        except LimitError:
            continue
        if failure and failure.message not in causes:
            causes.add(failure.message)
            yield Finding("unsayable", f"{name} cannot say it: {failure.message}", sentence, meaning)
