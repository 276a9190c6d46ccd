"""Runs every lesson through the new networks, both ways, and sees to it that each comes out as it was taught.

A lesson that is not understood is kept by rote. One whose meaning would be said in other words has its own noted, to
come first. The arcs that lessons take are counted on the way, for drawings and for the guard.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from arcspeak_server.atn import Answer, Atn, Pair, speak, understand
from arcspeak_server.atn.effort import Check
from arcspeak_server.atn.networks import digest_of
from arcspeak_server.errors import LimitError
from arcspeak_server.learners.protocol import Lesson, Progress
from arcspeak_server.meaning import Meaning, to_json

_LESSONS_NOTED = 3
_MOST_SPOKEN = 300
"""Speaking is the slower way. After so many meanings, each long search counting as several, wordings are noted without
trying."""
_MOST_DOUBTED = 30
"""A cautious grammar is unsure of many of its own lessons. Once these are so many, and a third of those read, the rest
are kept whole without trying."""
_MOST_EFFORT = 60
"""So they are once its long searches have looked up this often to see whether they are cancelled."""


def verified(atn: Atn, lessons: Sequence[Lesson], progress: Progress) -> Atn:
    meanings: dict[tuple[str, ...], set[Meaning]] = defaultdict(set)
    wordings: dict[Meaning, list[str]] = defaultdict(list)
    for sentence, meaning, *_ in lessons:
        meanings[tuple(atn.spelling.keys(sentence))].add(meaning)
        wordings[meaning].append(sentence)
    takers: dict[tuple[str, int], list[int]] = defaultdict(list)
    rote, taught, spoken = list[Pair](), {}, count()
    looks: list[None] = []
    for number, (sentence, meaning, *_) in enumerate(lessons):
        progress("checking lessons", number, len(lessons))
        is_hopeless = atn.caution.limit and (len(rote) >= max(_MOST_DOUBTED, number / 3) or len(looks) > _MOST_EFFORT)
        read = () if is_hopeless else attempted_reading(atn, sentence, lambda: looks.append(None)).results
        is_only = len(meanings[tuple(atn.spelling.keys(sentence))]) == 1
        if not (read and is_only and to_json(read[0].meaning) == to_json(meaning)):
            rote.append(Pair(sentence, meaning))
            continue
        is_tried = sentence == wordings[meaning][0] and next(spoken) < _MOST_SPOKEN and not atn.caution.limit
        said = attempted_wording(atn, meaning, check=spoken.__next__).results if is_tried else ()
        if sentence == wordings[meaning][0] and not (said and said[0].sentence in wordings[meaning]):
            taught[digest_of(meaning)] = sentence
        for arc in {step[:2] for result in (*read, *said) for step in result.steps}:
            takers[arc].append(number)
    networks = {
        name: tuple(
            replace(arc, support=len(takers[name, index]), lessons=tuple(takers[name, index][:_LESSONS_NOTED]))
            for index, arc in enumerate(arcs)
        )
        for name, arcs in atn.networks.items()
    }
    return replace(atn, networks=networks, rote=tuple(rote), taught=dict(sorted(taught.items())))


def is_read(atn: Atn, lesson: Lesson) -> bool:
    return any(to_json(it.meaning) == to_json(lesson.meaning) for it in attempted_reading(atn, lesson.sentence).results)


def attempted_reading(atn: Atn, sentence: str, check: Check | None = None) -> Answer:
    """With its steps. Input past a limit has no result."""
    try:
        return understand(atn, sentence, explain=True, check=check)
    except LimitError:
        return Answer(())


def attempted_wording(atn: Atn, meaning: Meaning, limit: int = 1, check: Check | None = None) -> Answer:
    try:
        return speak(atn, meaning, limit=limit, explain=True, check=check)
    except LimitError:
        return Answer(())
