"""Scores a grammar against lessons that it was not taught, by exact match of the first result.

Understand is right if it gives the lesson's meaning or one of its `readings`. Speak is right if it gives the lesson's
sentence or one in `also`. The round trip is right if what Speak gave is understood as one of those meanings.
A command has many right wordings, so another that makes the round trip is `reworded`, and neither right nor wrong.
A sentence whose meaning is `null` is scored for Understand alone, which is right to refuse it.
"""

import hashlib
import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from arcspeak import Answer, Client, Grammar, Lesson, Progress
from arcspeak_server.cli.answers import why_not
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.files import FileLesson
from arcspeak_server.meaning import is_json, read_meaning, value_of
from arcspeak_server.service import local_client
from arcspeak_server.text import tidy

TASKS = ("understand", "speak", "round_trip")
RIGHT, REWORDED, WRONG, REFUSED = STATES = ("right", "reworded", "wrong", "refused")
BATCH_LESSONS = 100
"""Few enough for the progress bar to move."""

Advance = Callable[[Progress], None]


class Outcome(NamedTuple):
    task: str
    state: str
    lesson: FileLesson
    got: str
    """The first result, or why there was none."""
    answered: bool = True


def score(
    client: Client, grammar: Grammar, tests: Sequence[FileLesson], lenient: bool, advance: Advance
) -> Iterator[Outcome]:
    name, revision = grammar.name, grammar.revision
    has_commands = cache(partial(_has_commands, client, grammar))
    for start in range(0, len(tests), BATCH_LESSONS):
        advance(Progress("scoring", start, len(tests)))
        batch = tests[start : start + BATCH_LESSONS]
        heard = client.understand_batch(name, [it.sentence for it in batch], revision=revision, lenient=lenient)
        said = client.speak_batch(name, [it.meaning for it in batch if it.meaning], revision=revision)
        sentences = [answer.results[0].sentence for answer in said if answer.results]
        back = iter(client.understand_batch(name, sentences, revision=revision, lenient=lenient))
        wordings = iter(said)
        for lesson, reading in zip(batch, heard, strict=True):
            yield _understood("understand", lesson, reading)
            if lesson.meaning:
                wording = next(wordings)
                spoken = _spoken(lesson, wording)
                trip = _understood("round_trip", lesson, next(back) if wording.results else wording)
                may_be_reworded = (spoken.state, trip.state) == (WRONG, RIGHT) and is_json(read_meaning(lesson.meaning))
                yield spoken._replace(state=REWORDED) if may_be_reworded and has_commands() else spoken
                yield trip


def _has_commands(client: Client, grammar: Grammar) -> bool:
    """Whether its lessons word their JSON meanings freely. Only such a grammar keeps their outlines."""
    networks = client.get_grammar(grammar.name, revision=grammar.revision, networks=True).networks
    return bool(json.loads(networks).get("outlines"))


def _understood(task: str, lesson: FileLesson, answer: Answer) -> Outcome:
    if not answer.results:
        return Outcome(task, REFUSED if lesson.meaning else RIGHT, lesson, why_not(answer), answered=False)
    got = answer.results[0].meaning.penman
    right = read_meaning(got) in map(read_meaning, filter(None, (lesson.meaning, *lesson.readings)))
    return Outcome(task, RIGHT if right else WRONG, lesson, got)


def _spoken(lesson: FileLesson, answer: Answer) -> Outcome:
    if not answer.results:
        return Outcome("speak", REFUSED, lesson, why_not(answer), answered=False)
    got = answer.results[0].sentence
    right = tidy(got) in map(tidy, (lesson.sentence, *lesson.also))
    return Outcome("speak", RIGHT if right else WRONG, lesson, got)


def cross_validate(
    like: Grammar, pairs: Sequence[tuple[Lesson, FileLesson]], folds: int, lenient: bool, advance: Advance
) -> Iterator[Outcome]:
    """Learn all but each part in turn, with the settings of `like`, in a store that is thrown away.

    Lessons with the same sentence are held out together. Vocabulary is never held out.
    """
    sentences = {test.sentence for _, test in pairs if not (test.meaning and _is_vocabulary(test))}
    if len(sentences) < folds:
        raise InvalidInputError(f"{folds} folds need as many different sentences, and there are {len(sentences)}")
    shuffled = sorted(sentences, key=lambda sentence: hashlib.sha256(sentence.encode()).digest())
    with tempfile.TemporaryDirectory() as folder, local_client(str(Path(folder) / "folds.db")) as client:
        for fold in range(folds):
            name, held = f"fold-{fold + 1}", set(shuffled[fold::folds])

            def within_fold(progress: Progress, fold: int = fold) -> None:
                advance(Progress(f"fold {fold + 1} of {folds}, {progress.stage}", progress.done, progress.total))

            settings = {key: getattr(like, key) for key in ("learner", "dictionary", "options", "schema", "language")}
            client.create_grammar(name, **settings)
            client.learn(name, [it for it, _ in pairs if it.sentence not in held], probes=0, on_progress=within_fold)
            if any(lesson.generalized for lesson, _ in pairs):
                client.generalize(name)
            tests = [test for _, test in pairs if test.sentence in held]
            yield from score(client, client.get_grammar(name), tests, lenient, within_fold)


def _is_vocabulary(lesson: FileLesson) -> bool:
    """A lone node whose concept or value is spelled as the whole sentence."""
    meaning = read_meaning(lesson.meaning)
    spellings = [*meaning.concepts, *(str(value_of(literal)) for _, _, literal in meaning.attributes)]
    return not meaning.edges and lesson.sentence.casefold() in map(str.casefold, spellings)
