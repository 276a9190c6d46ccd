"""The way from a course and its verdicts to a grammar of the default learner's.

A grammar of records is learned with all its verdicts. One of graphs is learned from its lessons, and then each verdict
in turn changes the choices behind it. That is quick, and leaves other answers alone. But a correction has the grammar
learned again in any case, so the pairs that were confirmed before it are learned too. So are those of a small course.

A large grammar is not learned again for one more lesson or verdict, but amended. A smaller one can be amended too, to
have something to answer with until it is learned.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from arcspeak_server.atn import Atn, Pair, speak
from arcspeak_server.atn.names import LIKE
from arcspeak_server.atn.parse.parser import is_read_as
from arcspeak_server.errors import LimitError
from arcspeak_server.guard.choices.blame import after_no, after_yes
from arcspeak_server.guard.choices.meaningless import refusing
from arcspeak_server.guard.choices.precedents import Precedents
from arcspeak_server.guard.choices.questions import WORDINGS, wordings_in
from arcspeak_server.guard.values import (
    LARGE,
    REFUTED,
    Amended,
    Generalization,
    Guarded,
    Verdict,
    generalizations_in,
    id_of,
    repair_changes,
    rows_of,
)
from arcspeak_server.guard.verdicts import Judged, judged
from arcspeak_server.learners import DEFAULT, EDITION, Change, Course, Lesson, Progress, named
from arcspeak_server.text import Spelling

READINGS = (4, 100)
"""A confirmed pair is looked for among a sentence's first few readings, and then among all its likely ones."""

WORDS_TO_A_LESSON = 20
"""In the size of a grammar, so many words that are taught alone count as one lesson."""

SMALL = 64
"""Up to so many lessons, a few yeses teach so much that it is worth unsettling some answers to learn again."""

STOPS = (2, 4, 7, 11, 17, 26, 40, 60, 90, 135)
"""The numbers of yeses at which it is. Those between settle what each new grammar is unsure of."""

ASTRAY = 0.1
"""If a greater share of the lessons is then kept by rote, the learner has gone astray, and fewer yeses are learned."""

_QUICK = Change("quick", "the grammar is large, and was not learned again; generalize to learn all that this implies")

_PROGRESS = "progress"
"""Marks the row of the guard's state that holds a `_Progress`."""


class _Progress(NamedTuple):
    """How far a grammar has taken its verdicts in."""

    ids: list[str]
    learned: int
    """Of so many of the first, the yeses were lessons."""
    waiting: list[int]
    """The positions of the noes that no one choice explains yet."""
    tried: int
    """It is more than `learned` if learning so many went astray."""


def learn(
    course: Course, verdicts: Sequence[Verdict], known: int, previous: Guarded | None, progress: Progress
) -> Guarded:
    from arcspeak_server.learners.corpus import records

    previous = previous if previous and previous.atn.edition == EDITION else None
    if previous and goes_on_from(previous.atn, course, known):
        amended = amend(course, verdicts, known, previous, progress)
        if amended and amended.is_final:
            return amended.guarded
    standing = judged(course, verdicts, Spelling())
    ids = _ids(standing)
    counts = [len(ids)] if records.suits(course) else _to_learn(course, standing)
    run, old = named(DEFAULT), previous.atn if previous else None
    for at, count in enumerate([*counts, len(ids)], 1):
        lessons = (*course.lessons, *(Lesson(*pair) for pair, correct in standing.all[:count] if correct))
        refused = tuple(Lesson(*pair) for pair in standing.refused)
        taught = replace(course, lessons=lessons, refused=refused, confirmed=len(lessons) - len(course.lessons))
        start = Guarded(*run(taught, known=known, previous=old, progress=progress))
        if at < len(counts) and len(start.atn.rote) > ASTRAY * len(lessons):
            continue
        if guarded := _ruled(start, course, standing, _Progress([], count, [], max(count, counts[0])), ids, progress):
            return _reported(guarded, previous)
    raise AssertionError("a confirmed pair that is a lesson is never lost")


def goes_on_from(previous: Atn, course: Course, known: int) -> bool:
    """Whether `learn` may amend the grammar of the first `known` lessons, and not begin again from nothing."""
    added = len(course.lessons) - known
    return (added == 0 and not previous.schema) or (added <= 1 and is_large(course.lessons[:known]))


def is_large(lessons: Sequence[Lesson]) -> bool:
    if not LARGE <= len(lessons) < LARGE * WORDS_TO_A_LESSON:
        return len(lessons) >= LARGE
    words = sum(len(it.meaning.concepts) + sum(own[1] != LIKE for own in it.meaning.attributes) <= 2 for it in lessons)
    return len(lessons) - words + words / WORDS_TO_A_LESSON >= LARGE


def amend(
    course: Course, verdicts: Sequence[Verdict], known: int, previous: Guarded, progress: Progress
) -> Amended | None:
    """Takes in one further lesson at most, and further verdicts. None if the grammar has to be learned again."""
    from arcspeak_server.learners.corpus.one_more import extended

    standing, before = judged(course, verdicts, Spelling()), _progress_in(previous.state)
    ids, lessons, of_records = _ids(standing), list(course.lessons[known:]), bool(previous.atn.schema)
    if previous.atn.edition != EDITION or len(lessons) > 1 or not before or ids[: len(before.ids)] != before.ids:
        return None
    news, is_final = standing.all[len(before.ids) :], is_large(course.lessons[:known])
    if not (of_records or lessons) and (is_final or _to_learn(course, standing)[0] <= before.tried):
        guarded = _ruled(previous._replace(changes=()), course, standing, before, ids, progress)
        if guarded:
            return Amended(_reported(guarded, previous), True)
    if len(news) > 1 and (of_records or not lessons):
        return None
    atn, changes = previous.atn, list[Change]()
    misread = missaid = not all(correct for _, correct in news)
    for lesson in [*lessons, *(Lesson(*pair) for pair, correct in news if correct)]:
        if (own := extended(atn, lesson, course)) is None:
            return None
        atn, misread, missaid = own.atn, misread or own.misread, missaid or own.missaid
        changes += own.changes
    changes += [_QUICK] * is_final
    start = Guarded(atn, tuple(changes), previous.state)
    done = before._replace(learned=len(ids), tried=len(ids)) if any(correct for _, correct in news) else before
    guarded = _ruled(start, course, standing, done, ids, progress)
    return guarded and Amended(_reported(guarded, previous), is_final, misread, missaid)


def _ids(standing: Judged) -> list[str]:
    return [id_of(pair.sentence, pair.meaning.key, str(correct)) for pair, correct in standing.all]


def _to_learn(course: Course, standing: Judged) -> list[int]:
    """The number of verdicts whose yeses are learned as lessons, and then smaller ones to fall back on.

    They run up to the last no whose meaning has a lesson. A small course that has had a no also learns its yeses, each
    time that they have grown by half.
    """
    noes = {pair.meaning: at for at, (pair, correct) in enumerate(standing.all, 1) if not correct}
    if not noes:
        return [0]
    corrected = max((noes.get(lesson.meaning, 0) for lesson in course.lessons), default=0)
    first = next(at for at, (_, correct) in enumerate(standing.all, 1) if not correct)
    yeses = [at for at, (_, correct) in enumerate(standing.all, 1) if correct and at > first]
    stops = [yeses[it - 1] for it in STOPS if it <= len(yeses) and len(course.lessons) <= SMALL]
    return [*(it for it in stops[:-3:-1] if it > corrected), corrected]


def _ruled(
    start: Guarded, course: Course, standing: Judged, done: _Progress, ids: list[str], progress: Progress
) -> Guarded | None:
    """With the verdicts that follow those `done`. None if a yes is for a pair that no change of choices can give."""
    if not (ids or start.atn.refuted or course.meaningless):
        return start
    atn, found, waiting = start.atn, generalizations_in(start.state), list(done.waiting)
    precedents = Precedents(course.lessons, standing.all[: done.learned], atn.spelling)
    for at, (pair, correct) in enumerate(standing.all):
        progress("applying verdicts", at, len(ids))
        if at >= done.learned:
            precedents.add(pair, correct)
        if at < len(done.ids) or not atn.choices or (correct and at < done.learned):
            continue
        if at < done.learned and not _is_offered(atn, pair):  # the correction that came with it has done its work
            continue
        settled: list[Generalization] = []
        if correct:
            atn, settled = after_yes(atn, pair)
            if not _is_understood(atn, pair):
                return None
        for number in [*waiting] if settled else [at] * (not correct and bool(pair.sentence)):
            waiting = [it for it in waiting if it != number]
            ruled = after_no(atn, standing.all[number][0], precedents, [standing.all[it][0] for it in waiting])
            waiting += [number] * (not ruled)
            atn, settled = (ruled.atn, settled + ruled.found) if ruled else (atn, settled)
        found = list({it.id: it for it in [*found, *settled]}.values())
    if not atn.choices and done.learned < len(ids) and any(correct for _, correct in standing.all[done.learned :]):
        return None
    atn = replace(atn, refuted=tuple(pair for pair, correct in standing.all if not correct))
    atn = refusing(atn, course)
    return Guarded(atn, start.changes, [*rows_of(found), [_PROGRESS, ids, done.learned, waiting, done.tried]])


def _is_understood(atn: Atn, pair: Pair) -> bool:
    return is_read_as(replace(atn, refuted=()) if atn.refuted else atn, pair.sentence, pair.meaning, READINGS)


def _is_offered(atn: Atn, pair: Pair) -> bool:
    """Whether it is among the wordings that the guard would ask about, sure or not."""
    try:
        results = wordings_in(speak(atn, pair.meaning, limit=WORDINGS))
    except LimitError:
        return False
    return atn.spelling.keys(pair.sentence) in [atn.spelling.keys(it.sentence) for it in results]


def _reported(guarded: Guarded, previous: Guarded | None) -> Guarded:
    before, after = (
        [it for it in generalizations_in(own and own.state) if it.state == REFUTED] for own in (previous, guarded)
    )
    return guarded._replace(changes=(*guarded.changes, *repair_changes(before, after)))


def unexplained(state: Any, standing: Judged) -> list[Pair]:
    """The noes that no one choice explains yet."""
    progress = _progress_in(state)
    is_current = progress and progress.ids == _ids(standing)[: len(progress.ids)]
    return [standing.all[at][0] for at in progress.waiting] if progress and is_current else []


def _progress_in(state: Any) -> _Progress | None:
    """The state may come from an imported file, so one of any other shape is passed over."""
    if not state:
        return _Progress([], 0, [], 0)
    for row in state if isinstance(state, list) else ():
        match row:
            case [str(mark), list(ids), int(learned), list(waiting), int(tried)] if mark == _PROGRESS:
                if all(isinstance(it, int) and 0 <= it < len(ids) for it in waiting):
                    return _Progress(ids, learned, waiting, tried)
    return None
