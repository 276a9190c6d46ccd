"""All that is generalized from the bracketed lessons, before it is written as networks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from arcspeak_server.atn.networks import Act
from arcspeak_server.learners.corpus.choices import DEEPEST, Forest
from arcspeak_server.learners.corpus.examples import Example, Part
from arcspeak_server.learners.corpus.features import CONCEPT, SLOT, TAIL, About, Feature, Observer
from arcspeak_server.learners.corpus.function_words import place_function_words
from arcspeak_server.learners.corpus.gaps import find_gaps
from arcspeak_server.learners.corpus.noise import tie_values
from arcspeak_server.learners.corpus.paths import Automaton, merge_paths
from arcspeak_server.learners.corpus.phrases import Gap, Is, Label, Phrase, bracket
from arcspeak_server.learners.corpus.registers import RegisterPlan
from arcspeak_server.learners.corpus.slots import TOP_SLOTS, Slots
from arcspeak_server.learners.corpus.surfaces import Surfaces
from arcspeak_server.learners.corpus.trees import leaves, splits
from arcspeak_server.learners.corpus.word_classes import endings, tied_tails
from arcspeak_server.learners.corpus.wording import Wordings, fit_wordings
from arcspeak_server.learners.protocol import Progress
from arcspeak_server.text import Spelling


@dataclass
class Model:
    phrases: list[Phrase]
    slots: Slots
    surfaces: Surfaces
    observer: Observer
    wordings: Wordings
    noisy: bool

    def automata(self) -> dict[tuple[str, str], Automaton]:
        """By class and style."""
        kinds: dict[tuple[str, str], list[Phrase]] = defaultdict(list)
        for phrase in self.phrases:
            kinds[phrase.use[:2]].append(phrase)
        return {kind: merge_paths(phrases, self.wordings, self.noisy) for kind, phrases in kinds.items()}

    def gaps(self) -> dict[tuple[str, Act], Counter[tuple[str, bool]]]:
        """For each class and kind of gap, the roles seen missing, each with whether it came first."""
        gaps: dict[tuple[str, Act], Counter[tuple[str, bool]]] = defaultdict(Counter)
        for phrase in self.phrases:
            for index, item in enumerate(phrase.items if phrase.use.gap else ()):
                if item.label.kind is Is.CHILD and not item.child and phrase.use.gap:
                    gaps[phrase.use.group, phrase.use.gap.act][item.label.link.role, index == 0] += 1
        return gaps

    def openers(self) -> dict[Gap, set[Label]]:
        """For each kind of gap, the items that have been seen to open its clauses."""
        openers: dict[Gap, set[Label]] = defaultdict(set)
        for phrase in self.phrases:
            if phrase.use.gap:
                openers[phrase.use.gap].add(phrase.items[0].label)
        return openers

    def questions(self) -> RegisterPlan:
        """A plan with every question that a register must answer."""
        plan = RegisterPlan(self.observer)
        for choice in [*self.wordings.strings.values(), *self.wordings.forms.values()]:
            groups = dict.fromkeys(case.phrase.use.group for leaf in leaves(choice) for case in leaf.cases)
            for split in splits(choice):
                if split.feature.trait.about not in (About.LOCAL, About.NEXT):
                    plan.ask(groups, split.feature, split.listed)
                if split.feature.trait.concept:
                    plan.ask((), Feature((), CONCEPT), frozenset([split.feature.trait.concept]))
        for leaf in [leaf for choice in self.wordings.strings.values() for leaf in leaves(choice)]:
            groups = dict.fromkeys(case.phrase.use.group for case in leaf.cases)
            for tails in set(tied_tails(leaf).values()):
                plan.ask(groups, Feature((), TAIL), tails)
            if endings(leaf):
                plan.ask(groups, Feature((), SLOT), TOP_SLOTS)
        for slot, (concepts, _) in self.slots.limits.items():
            plan.ask([use.group for use in self.slots.fillers(*slot)], Feature((), CONCEPT), concepts)
        return plan


def fit(
    examples: Sequence[Example], given: dict[Part, list[str]], noisy: bool, spelling: Spelling, progress: Progress
) -> Model:
    roots = [root for example in examples if (root := bracket(example))]
    place_function_words(roots, noisy, progress)
    find_gaps(roots)
    phrases = [phrase for root in roots for phrase in root.walk()]
    slots, surfaces = Slots(phrases, tie_values(phrases) if noisy else None), Surfaces(phrases, spelling)
    heads = {phrase.concept: phrase.head for phrase in phrases if phrase.head}
    known = {concept: surfaces.text(concept, words) for concept, words in heads.items()}
    new = {part.value: texts[0] for part, texts in given.items() if part.value not in known}
    observer = Observer(slots)
    forest = Forest(observer, known, new, 0 if noisy else DEEPEST)
    return Model(phrases, slots, surfaces, observer, fit_wordings(phrases, forest, progress), noisy)
