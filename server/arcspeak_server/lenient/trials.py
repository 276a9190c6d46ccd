"""Trials: a reader, or the grammar, is learned from some of the lessons and then reads others, whose meanings we know.

The readers' trials set the confidence. With the grammar's, they say which of the two to believe when they differ.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arcspeak_server.atn import understand
from arcspeak_server.atn.effort import no_check
from arcspeak_server.errors import LimitError
from arcspeak_server.learners import Course, Learner, Lesson, Progress
from arcspeak_server.lenient.calibration import Calibration, Trial
from arcspeak_server.lenient.examples import Example
from arcspeak_server.lenient.familiarity import learn_familiarity
from arcspeak_server.lenient.model import Performance, Tally
from arcspeak_server.lenient.proposals import Trainer
from arcspeak_server.lenient.statistics import table_of
from arcspeak_server.meaning import Meaning
from arcspeak_server.meaning.schema import Schema

FOLDS = 4
"""One lesson in so many is held out at a time."""
MOST_RELEARNED, MOST_PARSED = 150, 200
"""The grammar's own trial learns from so many lessons at most, and reads so many. Loose text makes both slow."""


class GrammarAnswer(NamedTuple):
    """The grammar's first reading of a lesson that it had not seen, if it had any."""

    meaning: Meaning | None
    is_strict: bool = False
    """If not, the meaning is the best guess behind a refusal."""


def grammar_answers(
    course: Course, learner: Learner, lessons: Sequence[Example], vocabulary: Sequence[Example], progress: Progress
) -> dict[int, GrammarAnswer]:
    """Learns the grammar again from some of the lessons, and gives its answers for others, by their numbers."""
    seen = [number for number in range(len(lessons)) if number % FOLDS][:MOST_RELEARNED]
    taught = tuple(Lesson(it.sentence.text, it.meaning) for it in (*(lessons[it] for it in seen), *vocabulary))
    atn = learner(replace(course, lessons=taught, generalized_after=()), progress=progress).atn
    unseen = sorted(set(range(len(lessons))).difference(seen), key=lambda it: (it % FOLDS, it))[:MOST_PARSED]
    answers = dict.fromkeys(unseen, GrammarAnswer(None))
    for done, number in enumerate(unseen):
        progress("trying the grammar", done, len(unseen))
        with suppress(LimitError):
            answer = understand(atn, lessons[number].sentence.text)
            for result in answer.failure.unsure[:1] if answer.failure else answer.results:
                answers[number] = GrammarAnswer(result.meaning, not answer.failure)
    return answers


class ReaderTrials:
    """Cross-validation of the readers that a trainer learns."""

    def __init__(
        self,
        lessons: Sequence[Example],
        vocabulary: Sequence[Example],
        trainer: Trainer,
        schema: Schema | None,
    ) -> None:
        self._lessons, self._vocabulary, self._trainer, self._schema = lessons, vocabulary, trainer, schema
        self._done: dict[int, tuple[Trial, list[Meaning]]] = {}
        """By the lesson's number, with the meanings proposed."""

    def run(self, progress: Progress) -> list[Trial]:
        """Folds are tried until there are enough trials."""
        for fold in range(FOLDS):
            if len(self._done) >= self._trainer.enough_trials:
                break
            seen = [number for number in range(len(self._lessons)) if number % FOLDS != fold]
            reader = self._trainer.train(seen, progress)
            lessons, anchors = [self._lessons[it] for it in seen], [self._trainer.anchors[it] for it in seen]
            familiarity = learn_familiarity(lessons, anchors, self._vocabulary)
            for number in range(fold, len(self._lessons), FOLDS):
                progress("trying the reader", number, len(self._lessons))
                sentence, meaning = self._lessons[number]
                proposals = reader.propose(sentence, no_check)
                if table := table_of(sentence, proposals, familiarity, self._schema):
                    meanings = [proposal.meaning for proposal in proposals]
                    self._done[number] = Trial(table, np.array([it == meaning for it in meanings])), meanings
        return [trial for trial, _ in self._done.values()]

    def performance(self, answers: Mapping[int, GrammarAnswer], calibration: Calibration) -> Performance:
        """How the grammar's answers compare with the readers'."""
        strict: Counter[str] = Counter()
        unsure: Counter[str] = Counter()
        tried = answers.keys() & self._done.keys()
        for number in tried:
            (parsed, is_strict), (trial, proposed) = answers[number], self._done[number]
            if parsed:
                guess = proposed[calibration.confidences(trial.table)[0][0]]
                (strict if is_strict else unsure)[_outcome(parsed, guess, self._lessons[number].meaning)] += 1
        both = strict + unsure
        return Performance(
            (both["right_together"] + both["wins"] + 1) / (len(tried) + 1), Tally(**strict), Tally(**unsure)
        )


def _outcome(parsed: Meaning, guessed: Meaning, right: Meaning) -> str:
    """The name of a count in a `Tally`."""
    if parsed == guessed:
        return "right_together" if parsed == right else "wrong_together"
    return "wins" if parsed == right else "losses" if guessed == right else "wrong_apart"
