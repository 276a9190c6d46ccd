"""Learns readers of graphs: first the items that the lessons have and how values are copied, and then the weights."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from arcspeak_server.learners.protocol import Progress
from arcspeak_server.lenient.classifiers import Classifiers, fit_classifiers
from arcspeak_server.lenient.copying import CASINGS
from arcspeak_server.lenient.examples import Example
from arcspeak_server.lenient.graphs.association import first_weights
from arcspeak_server.lenient.graphs.cues import FRACTIONAL, WHOLE, Cues, Scores
from arcspeak_server.lenient.graphs.fitting import fit_weights
from arcspeak_server.lenient.graphs.items import ATTRIBUTE, CLOSE, ItemInventory, facts_by_node, facts_of
from arcspeak_server.lenient.graphs.observation import Observation, Studied
from arcspeak_server.lenient.graphs.options import AGAIN, copied
from arcspeak_server.lenient.graphs.reader import PRIORS, GraphReader, hints
from arcspeak_server.lenient.phrases import Phrases, Sense
from arcspeak_server.lenient.proposals import Anchor, Prior
from arcspeak_server.lenient.sentences import Sentence, words_of

MOST_STUDIED = 3000
"""The lessons that the weights are fitted to. More would be a little more accurate, and take longer in proportion."""
OPEN_VALUES = 2
"""The different texts that must be copied into a slot in one style for it to take new ones. One number is enough."""
MOST_JUDGED = 300
"""Only the commonest labels get a classifier. The rest must have an anchor."""
TRAINING_SHARE = 0.3
"""How much of their final weight the classifiers have while the search is trained. More leaves it less to learn."""
HINT_FOLDS = 4
SMALLEST_WEIGHT = 5
"""Smaller weights are dropped, which shrinks the model and hardly ever changes a meaning."""


class GraphTrainer:
    """The `Trainer` for graph meanings. Its examples are trees."""

    priors: Sequence[Prior] = PRIORS
    enough_trials = 200

    def __init__(self, examples: Sequence[Example], vocabulary: Sequence[Example]) -> None:
        self._examples, self._vocabulary = examples, vocabulary
        self.anchors: Sequence[Sequence[Anchor]] = [list(_spelt_out(example)) for example in examples]

    def train(self, chosen: Sequence[int], progress: Progress) -> GraphReader:
        examples = [*self._vocabulary, *(self._examples[number] for number in chosen)]
        cues = _survey(examples)
        lessons = _studied(examples, cues, progress)
        targets = list(map(_targets, lessons))
        counts = Counter(label for own in targets for label in own)
        judged = tuple(label for label, count in counts.most_common(MOST_JUDGED) if count < len(lessons))
        cues.weights.update(first_weights(lessons, progress))
        fit_weights(cues.weights, lessons, _held_out_hints(lessons, targets, judged, progress), progress)
        kept = {
            feature: large
            for feature, row in cues.weights.items()
            if (large := {label: weight for label, weight in row.items() if abs(weight) >= SMALLEST_WEIGHT})
        }
        return GraphReader(replace(cues, weights=kept), judged, _presence(lessons, targets, judged, progress))


def _spelt_out(example: Example) -> Iterator[Anchor]:
    """An anchor for each value that the sentence spells out."""
    for node, role, value in example.meaning.attributes:
        spans = [(start, end) for start, end, _ in _copies(value, example.sentence)]
        yield from (Anchor(start, end, node, role, value) for start, end in spans[:1])


def _copies(value: str, sentence: Sentence) -> Iterator[tuple[int, int, list[str]]]:
    """Each span that spells a literal out, with the styles that copy it exactly."""
    wanted = words_of(value, sentence.spelling)
    for start in range(len(sentence.words)) if wanted else ():
        if sentence.words[start : (end := start + len(wanted))] == wanted:
            yield start, end, [style for style in CASINGS if copied(sentence.quote(start, end), style) == value]
    for start, end, number, _ in sentence.numbers:
        if styles := [style for style in (WHOLE, FRACTIONAL) if copied(number, style) == value]:
            yield start, end, styles


def _survey(examples: Sequence[Example]) -> Cues:
    """Cues without weights."""
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    repeatable: set[str] = set()
    implied: dict[str, set[str]] = defaultdict(set)
    styles: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    entries = []
    for sentence, meaning in examples:
        for own in facts_by_node(meaning) or ():
            repeatable.update(slot for slot, count in Counter(item.slot for item, _ in own).items() if count > 1)
        for concept, (slot, filler) in dict.fromkeys(facts_of(meaning)):
            counts[concept][slot][filler] += 1
            if slot[0] == ATTRIBUTE:
                entries.append((words_of(filler, sentence.spelling), Sense(slot, filler)))
                copies = list(_copies(filler, sentence))
                implied[slot].update([filler] * (not copies))
                for style in (style for _, _, own_styles in copies for style in own_styles):
                    styles[slot][style].add(filler)
    return Cues(
        ItemInventory(
            {concept: dict(slots) for concept, slots in counts.items()},
            frozenset(repeatable),
            {slot: tuple(sorted(values)) for slot, values in implied.items()},
        ),
        Phrases.counted(entries),
        {slot: needed for slot, values in styles.items() if (needed := _needed(values))},
        Counter(word for sentence, _ in examples for word in dict.fromkeys(sentence.words)),
        {},
    )


def _needed(values: Mapping[str, set[str]]) -> tuple[str, ...]:
    """The styles that account for the most values, and those that account for any more."""
    needed = []
    covered: set[str] = set()
    for style in sorted((it for it in (*CASINGS, WHOLE, FRACTIONAL) if it in values), key=lambda it: -len(values[it])):
        if values[style] - covered and (style not in CASINGS or len(values[style]) >= OPEN_VALUES):
            needed.append(style)
            covered |= values[style]
    return tuple(needed)


def _studied(examples: Sequence[Example], cues: Cues, progress: Progress) -> list[Studied]:
    """The lessons as the weights are fitted to them. Of too many, those that bring a new label are taken first."""
    label = cues.inventory.label
    seen: set[str] = set()
    novel: list[Example] = []
    others: list[Example] = []
    for example in examples:
        labels = {label(item) for _, item in facts_of(example.meaning)}
        (others if labels <= seen else novel).append(example)
        seen |= labels
    chosen = (novel + others)[:MOST_STUDIED]
    lessons = []
    for done, (sentence, meaning) in enumerate(chosen):
        progress("reading the lessons", done, len(chosen))
        items = cues.inventory.sequence(meaning)
        assert items, "the inventory was made from these lessons"
        observed = Observation(cues, sentence, set(facts_of(meaning)))
        lessons.append(Studied(observed, tuple(items), [label(item) for item in items if item != CLOSE]))
    return lessons


def _targets(lesson: Studied) -> dict[str, None]:
    """What the classifiers should say that a lesson has: its labels, those that it repeats, and its attributes'
    slots."""
    counts = Counter(lesson.labels)
    slots = [slot for slot, _ in lesson.items if slot[:1] == ATTRIBUTE]
    return dict.fromkeys([*counts, *[label + AGAIN for label, count in counts.items() if count > 1], *slots])


def _presence(
    lessons: Sequence[Studied], targets: Sequence[Mapping[str, None]], judged: Sequence[str], progress: Progress
) -> Classifiers:
    """Classifiers that say, for each judged label, whether a sentence has it."""
    questions = [[int(label in own) for own in targets] for label in judged]
    return fit_classifiers([lesson.observed.bags for lesson in lessons], questions, progress)


def _held_out_hints(
    lessons: Sequence[Studied], targets: Sequence[Mapping[str, None]], judged: Sequence[str], progress: Progress
) -> list[Scores]:
    """What classifiers that have not seen a lesson say of it. Otherwise the search would trust them blindly."""
    found: list[Scores] = [{} for _ in lessons]
    for fold in range(HINT_FOLDS if len(lessons) >= HINT_FOLDS else 0):
        seen = [number for number in range(len(lessons)) if number % HINT_FOLDS != fold]
        varied = [label for label in judged if len({label in targets[number] for number in seen}) == 2]
        classifiers = _presence([lessons[it] for it in seen], [targets[it] for it in seen], varied, progress)
        for number in range(fold, len(lessons), HINT_FOLDS):
            margins = classifiers.margins(lessons[number].observed.bags)[1::2].tolist()
            found[number] = hints(dict.fromkeys(judged, -1.0) | dict(zip(varied, margins, strict=True)), TRAINING_SHARE)
    return found
