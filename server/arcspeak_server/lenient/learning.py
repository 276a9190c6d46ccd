"""Learns the lenient model of a course, which depends only on the set of its lessons.

Readers are learned from three quarters of the lessons and tried on the rest, and so is the grammar itself. Those trials
set the confidence, and say whom to believe when the two differ. The reader that is kept is learned from all.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arcspeak_server.atn import understand
from arcspeak_server.atn.effort import no_check
from arcspeak_server.atn.names import LIKE
from arcspeak_server.errors import LimitError
from arcspeak_server.learners import Course, Learner, Lesson, Progress, no_progress
from arcspeak_server.lenient.calibration import Calibration, Trial, calibrate
from arcspeak_server.lenient.familiarity import learn_familiarity
from arcspeak_server.lenient.graphs.trainer import GraphTrainer
from arcspeak_server.lenient.model import Form, Model, Tally
from arcspeak_server.lenient.objections import learn_objections
from arcspeak_server.lenient.proposals import Example, shuffled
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
HOPELESS = 0.5
"""A grammar needs no trial if it reads under half as many of its own lessons as the statistics do of unseen ones."""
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
    trials = _Trials(lessons, vocabulary, trainer, model.schema)
    trials.run(progress)
    calibration = calibrate([trial for trial, _ in trials.done.values()], [*trainer.priors, *SIGN_PRIORS])
    familiarity = learn_familiarity(lessons, trainer.anchors, vocabulary)
    statistics = Statistics(trainer.train(range(len(lessons)), progress), familiarity, calibration)
    if 1 - rote < HOPELESS * trials.share_right(calibration) and len(lessons) > MOST_RELEARNED:
        form = Form(reach=1 - rote, hopeless=True)
    else:
        form = Form() if tidy else trials.form(course, learner, calibration, progress)
    return replace(model, statistics=statistics, form=form, taught=frozenset(it.sentence.checksum for it in taught))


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

    def share_right(self, calibration: Calibration) -> float:
        right = [trial.right[calibration.confidences(trial.field)[0][0]] for trial, _ in self.done.values()]
        return float(sum(right) / max(len(right), 1))

    def form(self, course: Course, learner: Learner, calibration: Calibration, progress: Progress) -> Form:
        """Learns the grammar again from some of the lessons, and tries it on others."""
        seen = [number for number in range(len(self._lessons)) if number % FOLDS][:MOST_RELEARNED]
        examples = [*(self._lessons[number] for number in seen), *self._vocabulary]
        lessons = tuple(Lesson(it.sentence.text, it.meaning) for it in examples)
        atn = learner(replace(course, lessons=lessons, generalized_after=()), progress=progress).atn
        tried = sorted(self.done.keys() - seen)[:MOST_PARSED]
        strict: Counter[str] = Counter()
        unsure: Counter[str] = Counter()
        for done, number in enumerate(tried):
            progress("trying the grammar", done, len(tried))
            (sentence, meaning), (trial, proposed) = self._lessons[number], self.done[number]
            try:
                answer = understand(atn, sentence.text)
            except LimitError:
                continue
            for result in answer.failure.unsure[:1] if answer.failure else answer.results:
                guess = proposed[calibration.confidences(trial.field)[0][0]]
                (unsure if answer.failure else strict)[_outcome(result.meaning, guess, meaning)] += 1
        both = strict + unsure
        return Form((both["right_together"] + both["wins"] + 1) / (len(tried) + 1), Tally(**strict), Tally(**unsure))


def _outcome(parsed: Meaning, guessed: Meaning, right: Meaning) -> str:
    """The name of a count in a `Tally`."""
    if parsed == guessed:
        return "right_together" if parsed == right else "wrong_together"
    return "wins" if parsed == right else "losses" if guessed == right else "wrong_apart"
