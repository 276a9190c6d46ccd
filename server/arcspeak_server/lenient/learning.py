"""Learns the lenient model of a course, which depends only on the set of its lessons.

The reader that is kept is learned from all the lessons. How far to trust it, and the grammar, is found in `trials`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

from arcspeak_server.learners import Course, Learner, Progress, no_progress
from arcspeak_server.lenient.apart import apart
from arcspeak_server.lenient.calibration import calibrate
from arcspeak_server.lenient.examples import Example, examples_of, sentences_and_vocabulary, shuffled
from arcspeak_server.lenient.familiarity import learn_familiarity
from arcspeak_server.lenient.graphs.reader import GraphReader
from arcspeak_server.lenient.graphs.trainer import GraphTrainer
from arcspeak_server.lenient.model import Model, Performance
from arcspeak_server.lenient.objections import learn_objections
from arcspeak_server.lenient.proposals import Reader
from arcspeak_server.lenient.records.reader import RecordReader
from arcspeak_server.lenient.records.trainer import RecordTrainer
from arcspeak_server.lenient.signs import SIGN_PRIORS
from arcspeak_server.lenient.statistics import Statistics
from arcspeak_server.lenient.trials import MOST_RELEARNED, ReaderTrials, grammar_answers
from arcspeak_server.meaning import is_json
from arcspeak_server.text import learn_spelling

_T = TypeVar("_T")

FEWEST_LESSONS = 4
"""With fewer there are no statistics to speak of."""
MOST_LESSONS = 6000
"""Of more, a sample is learned from, which bounds the time and the memory."""
HOPELESS = 0.4
"""A large grammar needs no trial if its networks read less than this share of its own lessons."""


def learn_model(
    course: Course, learner: Learner, *, tidy: bool = False, rote: float = 0, progress: Progress = no_progress
) -> Model:
    """The grammar of a `tidy` course is trusted without a trial. If its meanings are graphs, mending alone serves it.

    `rote` is the share of the lessons that the grammar knows only by rote.
    """
    spelling = learn_spelling(lesson.sentence for lesson in course.lessons)
    model = Model(spelling, course.language, course.schema, objections=learn_objections(course, spelling))
    of_records = 2 * sum(is_json(lesson.meaning) for lesson in course.lessons) > len(course.lessons)
    if tidy and not of_records:
        return model
    taught = examples_of(course.lessons, spelling, course.language)
    lessons, vocabulary = sentences_and_vocabulary(taught, of_records)
    if len(lessons) < FEWEST_LESSONS:
        return model
    lessons = shuffled(lessons)[:MOST_LESSONS]
    trainer = (
        RecordTrainer(lessons, vocabulary, model.schema, progress) if of_records else GraphTrainer(lessons, vocabulary)
    )
    train: Callable[[Progress], RecordReader | GraphReader] = partial(trainer.train, range(len(lessons)))
    trials = ReaderTrials(lessons, vocabulary, trainer, model.schema)
    priors = [*trainer.priors, *SIGN_PRIORS]
    is_large = len(lessons) > MOST_RELEARNED
    is_hopeless = is_large and 1 - rote < HOPELESS
    if tidy or is_hopeless:
        with _beside(train, is_large, progress) as trained:
            calibration = calibrate(trials.run(progress), priors)
            reader = trained()
        performance = Performance(reach=1 - rote, hopeless=True) if is_hopeless else Performance()
    else:
        with _beside(partial(grammar_answers, course, learner, lessons, vocabulary), is_large, progress) as answers:
            calibration = calibrate(trials.run(progress), priors)
            reader = train(progress)
            performance = trials.performance(answers(), calibration)
    return replace(
        model,
        statistics=Statistics(reader, learn_familiarity(lessons, trainer.anchors, vocabulary), calibration),
        performance=performance,
        taught=frozenset(it.sentence.checksum for it in taught),
        open_keys=_open_keys(reader, vocabulary),
    )


def _open_keys(reader: Reader, vocabulary: Sequence[Example]) -> frozenset[str]:
    """The keys of records into which the reader copies new text, or for which vocabulary has values."""
    listed = {role for it in vocabulary for _, role, _ in it.meaning.attributes}
    slots = [it.slot for it in reader.crf.inventory.labels] if isinstance(reader, RecordReader) else []
    return frozenset(it.key for it in slots if it.longest or not listed.isdisjoint(it.lenders))


@contextmanager
def _beside(work: Callable[[Progress], _T], is_long: bool, progress: Progress) -> Iterator[Callable[[], _T]]:
    """Long work runs on a second core. Other work is done here, when its outcome is asked for."""
    if is_long:
        with apart(partial(work, no_progress)) as result:
            yield lambda: result(lambda: progress("finishing the lenient model", 0, 1))
    else:
        yield partial(work, progress)
