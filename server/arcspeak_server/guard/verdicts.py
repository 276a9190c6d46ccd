"""Sorts verdicts into the pairs that stand confirmed and those that stand refused."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from arcspeak_server.atn import Pair
from arcspeak_server.guard.values import IMPOSSIBLE, Verdict
from arcspeak_server.learners import Course
from arcspeak_server.meaning import Meaning
from arcspeak_server.text import Spelling

Key = tuple[tuple[str, ...], Meaning]
V = TypeVar("V", bound=Verdict)


class Judged(NamedTuple):
    confirmed: list[Pair]
    refused: list[Pair]
    impossible: list[Meaning]
    all: list[tuple[Pair, bool]]
    """Each pair with its verdict, oldest first."""


def key_of(spelling: Spelling, sentence: str, meaning: Meaning) -> Key:
    """Equal for pairs that a grammar cannot tell apart."""
    return tuple(spelling.keys(sentence)), meaning


def taught(course: Course, meanings: Iterable[Meaning], spelling: Spelling) -> set[Key]:
    """The lessons that could have one of these meanings. Each also shows that its meaning is possible."""
    outlines = set(map(_outline, meanings))
    if not outlines:
        return set()
    has_all = set[str]().union(*outlines).issuperset  # far quicker than an outline for each lesson of a large course
    alike = [it for it in course.lessons if has_all(it.meaning.concepts) and _outline(it.meaning) in outlines]
    return {
        key_of(spelling, sentence, lesson.meaning) for lesson in alike for sentence in (lesson.sentence, IMPOSSIBLE)
    }


def _outline(meaning: Meaning) -> tuple[str, ...]:
    """Equal for equal meanings, and far quicker to find than their keys."""
    return tuple(sorted([*meaning.concepts, *[it[2] for it in meaning.attributes]]))


def contradictions(course: Course, verdicts: Iterable[V], spelling: Spelling | None = None) -> list[V]:
    """The noes that deny a lesson."""
    spelling, noes = spelling or Spelling(), [verdict for verdict in verdicts if not verdict[2]]
    lessons = taught(course, (verdict[1] for verdict in noes), spelling)
    return [verdict for verdict in noes if key_of(spelling, verdict[0], verdict[1]) in lessons]


def judged(course: Course, verdicts: Sequence[Verdict], spelling: Spelling) -> Judged:
    """A lesson outranks a verdict, and a later verdict an earlier one."""
    lessons = taught(course, (meaning for _, meaning, _ in verdicts), spelling)
    standing: dict[Key, tuple[Pair, bool]] = {}
    for sentence, meaning, correct in verdicts:
        if (key := key_of(spelling, sentence, meaning)) not in lessons:
            standing.pop(key, None)
            if correct:
                standing.pop(key_of(spelling, IMPOSSIBLE, meaning), None)
            elif sentence == IMPOSSIBLE:
                standing = {it: own for it, own in standing.items() if not (own[1] and it[1] == meaning)}
            standing[key] = Pair(sentence, meaning), correct
    pairs = list(standing.values())
    noes = [pair for pair, correct in pairs if not correct]
    impossible = [pair.meaning for pair in noes if pair.sentence == IMPOSSIBLE]
    return Judged([it for it, correct in pairs if correct], [it for it in noes if it.sentence], impossible, pairs)
