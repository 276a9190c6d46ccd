"""Tells lessons that people wrote freely from lessons that follow a grammar, and reins in the learner for the former.

In free text nearly every function word may carry meaning: "unlock" is the intent. Rules pooled over all the lessons
would then give wrong readings, so strict understanding keeps to wordings seen with the same wordless meaning. The rest
is left to lenient understanding.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from arcspeak_server.learners.corpus.copies import is_number
from arcspeak_server.learners.corpus.evidence import bits_saved
from arcspeak_server.learners.corpus.examples import Example, Part, Words
from arcspeak_server.learners.corpus.phrases import Is, Phrase, Tail
from arcspeak_server.learners.corpus.slots import Limit, Slot
from arcspeak_server.meaning import LIST, OBJECT

LEAST_LESSONS = 100
"""Fewer lessons cannot show noise: any wording may be rare among them."""

LEAST_UNIQUE_RUNS = 30
MOST_NOVELTY = 0.05
"""Lessons are noisy if they have so many unique runs of function words, and more than so many to a lesson. That is the
chance that the next lesson brings a new one (Good 1953); a grammar's are soon all seen."""

LEAST_UNIQUE = 0.5
"""An attribute stays open to new text only if this share of its uses have a value that no other has."""

FEW_VALUES = 15
"""A value may tell the wordless meaning, as a device's name tells its kind. With more values than this, each is seen
too seldom to show that it does not, and so keeps to the tails that it was seen with."""

STEADY = 0.85
"""The share of an attribute's uses that must be said by the value's usual words for it to keep a slot."""


def is_noisy(examples: Sequence[Example]) -> bool:
    runs: Counter[tuple[str, ...]] = Counter()
    for example in examples:
        taken = example.anchored()
        for anchored, run in groupby(range(len(example.words)), taken.__contains__):
            if not anchored:
                runs[tuple(example.words[position] for position in run)] += 1
    unique = list(runs.values()).count(1)
    return len(examples) >= LEAST_LESSONS and unique >= max(LEAST_UNIQUE_RUNS, MOST_NOVELTY * len(examples))


def rein_in(examples: Sequence[Example]) -> None:
    """Makes each concept a class of its own, so that it takes only its own paths, and the children seen under it."""
    for example in examples:
        example.groups = [
            group if concept in (OBJECT, LIST) else f"{concept}-{group}".lstrip(":")
            for concept, group in zip(example.meaning.concepts, example.groups, strict=True)
        ]
    _keep_steady_values(examples)


def _keep_steady_values(examples: Sequence[Example]) -> None:
    """Unanchors an attribute that is often unsaid, or said in many ways: "unlock" gives the intent with the lock."""
    totals = Counter(role for example in examples for _, role, _ in example.meaning.attributes)
    forms: dict[Part, Counter[Words]] = defaultdict(Counter)
    for example in examples:
        for (_, part), (start, end) in example.anchors.items():
            forms[part][tuple(example.words[start:end])] += 1
    usual = {part: counts.most_common(1)[0] for part, counts in forms.items()}
    steady: Counter[str | None] = Counter()
    for part, (_, count) in usual.items():
        steady[part.role] += count
    for example in examples:
        example.anchors = {
            (node, part): span
            for (node, part), span in example.anchors.items()
            if part.role is None
            or (
                steady[part.role] >= STEADY * totals[part.role] and tuple(example.words[slice(*span)]) == usual[part][0]
            )
        }


def tie_values(phrases: Sequence[Phrase]) -> dict[Slot, Limit]:
    """Gives each attribute a slot for each tail, and returns what those slots may take."""
    numbers: dict[Tail, int] = {}
    uses: dict[str, list[tuple[str, Slot]]] = defaultdict(list)
    for phrase in phrases:
        for item in phrase.items:
            if item.label.kind is Is.VALUE and item.child:
                item.label = item.label._replace(side="", layer=numbers.setdefault(phrase.tail, len(numbers)))
                uses[item.label.link.role].append((item.child.concept, (phrase.use.group, item.label)))
    limits: dict[Slot, Limit] = {}
    for found in uses.values():
        values = frozenset(value for value, _ in found)
        slots: dict[Slot, Counter[str]] = defaultdict(Counter)
        for value, slot in found:
            slots[slot][value] += 1
        telling = len(values) > FEW_VALUES or bits_saved(found) > 0
        once = list(Counter(value for value, _ in found).values()).count(1)
        if not all(map(is_number, values)) and once < LEAST_UNIQUE * len(found):
            limits.update({slot: (frozenset(counts) if telling else values, True) for slot, counts in slots.items()})
    return limits
