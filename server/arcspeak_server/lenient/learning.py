"""Learns the lenient model of a course, which depends only on the set of its lessons.

Readers are learned from three quarters of the lessons and tried on the rest, and so is the grammar itself. Those trials
set the confidence, and say whom to believe when the two differ. The reader that is kept is learned from all.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from arcspeak_server.atn import understand
from arcspeak_server.atn.effort import no_check
from arcspeak_server.atn.names import LIKE
from arcspeak_server.errors import LimitError
from arcspeak_server.learners import Course, Learner, Lesson, Progress, no_progress
from arcspeak_server.lenient.apart import apart
from arcspeak_server.lenient.calibration import Calibration, Trial, calibrate
from arcspeak_server.lenient.familiarity import learn_familiarity
from arcspeak_server.lenient.graphs.trainer import GraphTrainer
from arcspeak_server.lenient.model import Form, Model, Tally
from arcspeak_server.lenient.objections import learn_objections
from arcspeak_server.lenient.proposals import Example, Reader, shuffled
from arcspeak_server.lenient.records.reader import RecordReader
from arcspeak_server.lenient.records.survey import are_vocabulary
from arcspeak_server.lenient.records.trainer import RecordTrainer
from arcspeak_server.lenient.sentences import MOST_WORDS, Sentence
from arcspeak_server.lenient.signs import SIGN_PRIORS
from arcspeak_server.lenient.statistics import Statistics, field_of
from arcspeak_server.meaning import Meaning, is_json, to_json
from arcspeak_server.meaning.schema import Schema
from arcspeak_server.text import learn_spelling

FOLDS = 4
FEWEST_LESSONS = 4
"""With fewer there are no statistics to speak of."""
MOST_LESSONS = 6000
"""Of more, a sample is learned from, which bounds the time and the memory."""
HOPELESS = 0.4
"""A large grammar needs no trial if its networks read less than this share of its own lessons."""
MOST_RELEARNED, MOST_PARSED = 150, 200
"""The grammar's own trial learns from so many lessons at most, and reads so many. Loose text makes both slow."""


def learn_model(
    course: Course, learner: Learner, *, tidy: bool = False, rote: float = 0, progress: Progress = no_progress
) -> Model:
    """The grammar of a `tidy` course is trusted without a trial. If its meanings are graphs, mending serves it.

    `rote` is the share of the lessons that the grammar knows only by rote.
    """
    spelling = learn_spelling(lesson.sentence for lesson in course.lessons)

    def examples(lessons: Sequence[Lesson]) -> list[Example]:
        pairs = {(lesson.sentence, lesson.meaning.key): _without_model(lesson.meaning) for lesson in lessons}
        return [Example(Sentence(key[0], spelling, course.language), pairs[key].canonical()) for key in sorted(pairs)]

    of_records = 2 * sum(is_json(lesson.meaning) for lesson in course.lessons) > len(course.lessons)
    taught = examples(course.lessons) if of_records or not tidy or course.meaningless or course.refused else []
    meaningless = [Sentence(text, spelling) for text in sorted(set(course.meaningless))]
    objections = learn_objections(taught, meaningless, examples(course.refused))
    model = Model(spelling, course.language, course.schema, objections=objections)
    usable = [it for it in taught if _is_usable(it) and is_json(it.meaning) == of_records]
    lessons, vocabulary = _split_records(usable) if of_records else _split_graphs(usable)
    if len(lessons) < FEWEST_LESSONS or (tidy and not of_records):
        return model
    lessons = shuffled(lessons)[:MOST_LESSONS]
    trainer = (
        RecordTrainer(lessons, vocabulary, model.schema, progress) if of_records else GraphTrainer(lessons, vocabulary)
    )
    is_large = len(lessons) > MOST_RELEARNED
    is_hopeless = is_large and 1 - rote < HOPELESS
    train = partial(trainer.train, range(len(lessons)))
    try_grammar = None if tidy or is_hopeless else partial(_grammar_answers, course, learner, lessons, vocabulary)
    trials = _Trials(lessons, vocabulary, trainer, model.schema)
    with _beside(try_grammar or train, is_large, progress) as outcome:
        trials.run(progress)
        calibration = calibrate([trial for trial, _ in trials.done.values()], [*trainer.priors, *SIGN_PRIORS])
        reader = train(progress) if try_grammar else outcome()
        if try_grammar:
            form = trials.form(outcome(), calibration)
        else:
            form = Form(reach=1 - rote, hopeless=True) if is_hopeless else Form()
    statistics = Statistics(reader, learn_familiarity(lessons, trainer.anchors, vocabulary), calibration)
    checksums, open_keys = frozenset(it.sentence.checksum for it in taught), _open_keys(reader, vocabulary)
    return replace(model, statistics=statistics, form=form, taught=checksums, open_keys=open_keys)


def _open_keys(reader: Reader, vocabulary: Sequence[Example]) -> frozenset[str]:
    listed = {role for it in vocabulary for _, role, _ in it.meaning.attributes}
    slots = [it.slot for it in reader.network.inventory.labels] if isinstance(reader, RecordReader) else []
    return frozenset(it.key for it in slots if it.longest or not listed.isdisjoint(it.lenders))


@contextmanager
def _beside(work: Callable[[Progress], Any], is_long: bool, progress: Progress) -> Iterator[Callable[[], Any]]:
    """Long work runs on a second core. Other work is done here, when its outcome is asked for."""
    if is_long:
        with apart(partial(work, no_progress)) as result:
            yield lambda: result(lambda: progress("finishing the lenient model", 0, 1))
    else:
        yield partial(work, progress)


class _Answer(NamedTuple):
    meaning: Meaning | None
    is_strict: bool = False
    """If not, the meaning is the best guess behind a refusal."""


def _grammar_answers(
    course: Course, learner: Learner, lessons: Sequence[Example], vocabulary: Sequence[Example], progress: Progress
) -> dict[int, _Answer]:
    """Learns the grammar again from some of the lessons, and gives its answers for others, by their numbers."""
    seen = [number for number in range(len(lessons)) if number % FOLDS][:MOST_RELEARNED]
    taught = tuple(Lesson(it.sentence.text, it.meaning) for it in (*(lessons[it] for it in seen), *vocabulary))
    atn = learner(replace(course, lessons=taught, generalized_after=()), progress=progress).atn
    unseen = sorted(set(range(len(lessons))).difference(seen), key=lambda it: (it % FOLDS, it))[:MOST_PARSED]
    answers = dict.fromkeys(unseen, _Answer(None))
    for done, number in enumerate(unseen):
        progress("trying the grammar", done, len(unseen))
        with suppress(LimitError):
            answer = understand(atn, lessons[number].sentence.text)
            for result in answer.failure.unsure[:1] if answer.failure else answer.results:
                answers[number] = _Answer(result.meaning, not answer.failure)
    return answers


def _without_model(meaning: Meaning) -> Meaning:
    """The statistics have no use for the word that vocabulary is said to be like."""
    kept = tuple(it for it in meaning.attributes if it[1] != LIKE)
    return meaning if kept == meaning.attributes else Meaning(meaning.concepts, meaning.edges, kept)


def _is_usable(example: Example) -> bool:
    """Of a fair size, and a tree."""
    meaning = example.meaning
    small = len(meaning.concepts) + len(meaning.attributes) <= 2 * MOST_WORDS
    return 0 < len(example.sentence.words) <= MOST_WORDS and small and len(meaning.edges) < len(meaning.concepts)


def _split_records(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Into sentences and vocabulary."""
    flags = list(zip(examples, are_vocabulary([to_json(it.meaning) for it in examples]), strict=True))
    return [it for it, flag in flags if not flag], [it for it, flag in flags if flag]


def _split_graphs(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """A meaning of one node is vocabulary, unless such meanings are the rule."""
    larger = [it for it in examples if it.meaning.edges]
    if FOLDS * len(larger) < len(examples):
        return list(examples), []
    return larger, [it for it in examples if not it.meaning.edges]


class _Trials:
    def __init__(
        self,
        lessons: Sequence[Example],
        vocabulary: Sequence[Example],
        trainer: RecordTrainer | GraphTrainer,
        schema: Schema | None,
    ) -> None:
        self._lessons, self._vocabulary, self._trainer, self._schema = lessons, vocabulary, trainer, schema
        self.done: dict[int, tuple[Trial, list[Meaning]]] = {}
        """By the lesson's number, with the meanings proposed."""

    def run(self, progress: Progress) -> None:
        """Folds are tried until there are enough trials."""
        for fold in range(FOLDS):
            if len(self.done) >= self._trainer.trials:
                break
            seen = [number for number in range(len(self._lessons)) if number % FOLDS != fold]
            reader = self._trainer.train(seen, progress)
            lessons, anchors = [self._lessons[it] for it in seen], [self._trainer.anchors[it] for it in seen]
            familiarity = learn_familiarity(lessons, anchors, self._vocabulary)
            for number in range(fold, len(self._lessons), FOLDS):
                progress("trying the reader", number, len(self._lessons))
                sentence, meaning = self._lessons[number]
                proposals = reader.propose(sentence, no_check)
                if field := field_of(sentence, proposals, familiarity, self._schema):
                    meanings = [proposal.meaning for proposal in proposals]
                    self.done[number] = Trial(field, np.array([it == meaning for it in meanings])), meanings

    def form(self, answers: Mapping[int, _Answer], calibration: Calibration) -> Form:
        """How the grammar's answers compare with the readers'."""
        strict: Counter[str] = Counter()
        unsure: Counter[str] = Counter()
        tried = answers.keys() & self.done.keys()
        for number in tried:
            (parsed, is_strict), (trial, proposed) = answers[number], self.done[number]
            if parsed:
                guess = proposed[calibration.confidences(trial.field)[0][0]]
                (strict if is_strict else unsure)[_outcome(parsed, guess, self._lessons[number].meaning)] += 1
        both = strict + unsure
        return Form((both["right_together"] + both["wins"] + 1) / (len(tried) + 1), Tally(**strict), Tally(**unsure))


def _outcome(parsed: Meaning, guessed: Meaning, right: Meaning) -> str:
    """The name of a count in a `Tally`."""
    if parsed == guessed:
        return "right_together" if parsed == right else "wrong_together"
    return "wins" if parsed == right else "losses" if guessed == right else "wrong_apart"
