"""Decides whether lessons need cues, and learns them: the inventory first, then the weights."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from arcspeak_server.atn import Atn, understand
from arcspeak_server.atn.lenient.cues import MOST_TOKENS, Cues, Weights, packed
from arcspeak_server.atn.lenient.evidence import Evidence
from arcspeak_server.atn.lenient.items import CLOSE, facts_of
from arcspeak_server.errors import LimitError
from arcspeak_server.learners.cues.association import first_weights
from arcspeak_server.learners.cues.examples import Example, shuffled
from arcspeak_server.learners.cues.presence import Presence
from arcspeak_server.learners.cues.survey import survey
from arcspeak_server.learners.cues.training import train
from arcspeak_server.learners.protocol import Lesson, Progress, no_progress

NOISY_SHARE = 0.05
NOISY_COUNT = 8
"""Cues are learned if so many lessons are irregular. Lower bounds would spend time on grammars that mending serves."""
MOST_CHECKED = 200
READINGS = 8
"""The lessons known by rote that are parsed to see if they are merely ambiguous, and the readings looked through."""
MOST_EXAMPLES = 3000
"""The lessons that the weights are fitted to. More would be a little more accurate, and take longer in proportion."""
SMALLEST_WEIGHT = 5
"""Smaller weights are dropped, which shrinks the grammar and hardly ever changes a meaning."""


def learn_cues(lessons: Sequence[Lesson], atn: Atn, progress: Progress = no_progress) -> dict[str, Any]:
    """The value of `Atn.cues` for the lessons that an ATN was learned from. It depends only on the set of them."""
    if not _is_noisy(len(lessons), atn, progress):
        return {}
    pairs = {
        (sentence, meaning.key): meaning
        for sentence, meaning, *_ in lessons
        if 0 < len(atn.spelling.keys(sentence)) <= MOST_TOKENS
        and len(meaning.concepts) + len(meaning.attributes) <= MOST_TOKENS
        and len(meaning.edges) < len(meaning.concepts)
    }
    usable = [Lesson(key[0], pairs[key].canonical()) for key in sorted(pairs)]
    if len(usable) < NOISY_COUNT:
        return {}
    data = survey(usable, atn.spelling, progress)
    cues = Cues(data, atn.spelling)
    examples = _examples(usable, cues, progress)
    presence = Presence(examples, progress)
    cues.weights.update(first_weights(examples, progress))
    train(cues.weights, examples, presence.hints, progress)
    presence.add_to(cues.weights)
    return data | packed(_pruned(cues.weights))


def _is_noisy(count: int, atn: Atn, progress: Progress) -> bool:
    """A lesson is irregular if it has an arc to itself, or if the networks cannot give its meaning at all."""
    lone = {arc.lessons for arcs in atn.networks.values() for arc in arcs if arc.support == 1}
    enough = max(NOISY_COUNT, NOISY_SHARE * count) - len(lone)
    if not 0 < enough <= len(atn.rote):
        return enough <= 0
    bare = replace(atn, rote=())
    checked = shuffled(atn.rote, 0)[:MOST_CHECKED]
    missed = 0
    for done, (sentence, meaning) in enumerate(checked):
        progress("looking for noise", done, len(checked))
        try:
            missed += all(result.meaning != meaning for result in understand(bare, sentence, limit=READINGS).results)
        except LimitError:
            missed += 1
        if missed * len(atn.rote) >= enough * len(checked):
            return True
    return False


def _examples(lessons: Sequence[Lesson], cues: Cues, progress: Progress) -> list[Example]:
    """Of too many lessons, those that bring a new label are taken first."""
    label = cues.inventory.label
    seen: set[str] = set()
    novel: list[Lesson] = []
    others: list[Lesson] = []
    for lesson in shuffled(lessons, 0):
        labels = {label(item) for _, item in facts_of(lesson.meaning)}
        (others if labels <= seen else novel).append(lesson)
        seen |= labels
    chosen = (novel + others)[:MOST_EXAMPLES]
    examples = []
    for done, (sentence, meaning, *_) in enumerate(chosen):
        progress("reading the lessons", done, len(chosen))
        items = cues.inventory.sequence(meaning)
        assert items, "the inventory was made from these lessons"
        evidence = Evidence(cues, sentence, set(facts_of(meaning)))
        examples.append(Example(evidence, tuple(items), [label(item) for item in items if item != CLOSE]))
    return examples


def _pruned(weights: Weights) -> Weights:
    return {
        feature: kept
        for feature, row in weights.items()
        if (kept := {label: weight for label, weight in row.items() if abs(weight) >= SMALLEST_WEIGHT})
    }
