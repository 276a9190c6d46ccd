"""Turns the questions that the trees ask into registers, and works out which networks must pass each one on.

A register's values are the classes of a trait's values that no question tells apart: `@concept` has a value for each
gender, not for each noun.
"""

from collections import defaultdict
from collections.abc import Iterable

from arcspeak_server.atn.networks import Registers
from arcspeak_server.learners.corpus.features import CONCEPT, HOST, NONE, UP, Feature, Observer, Route, Trait, is_bare
from arcspeak_server.learners.corpus.phrases import FILLED, ROOT, Label

OTHER = "(other)"

Narrowing = dict[str, frozenset[str]]


def frozen(narrowing: Narrowing) -> Registers:
    return tuple(sorted(narrowing.items()))


def narrowed(one: Narrowing, other: Narrowing) -> Narrowing | None:
    """Both at once, or None if no value is left to some register."""
    both = {**one, **{name: values & one.get(name, values) for name, values in other.items()}}
    return both if all(both.values()) else None


class RegisterPlan:
    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._questions: dict[Trait, list[frozenset[str]]] = defaultdict(list)
        self._cells: dict[Trait, dict[str, str]] = defaultdict(dict)
        self.needs: dict[str, dict[Feature, None]] = defaultdict(dict)
        """For each class, the features that its networks keep in registers."""

    def ask(self, groups: Iterable[str], feature: Feature, values: frozenset[str]) -> None:
        self._questions[feature.trait].append(values)
        for group in groups:
            self.needs[group][feature] = None

    def complete(self, calls: list[tuple[str, Label, str]]) -> None:
        """Given every call from a class through a label to a class, and after the last question."""
        count = -1
        while count != (count := sum(map(len, self.needs.values()))):
            for caller, label, called in calls:
                for mine, theirs in self._pairs(caller, label, called):
                    self.needs[caller][mine] = self.needs[called][theirs] = None
        for trait, questions in self._questions.items():
            members: dict[tuple[bool, ...], list[str]] = defaultdict(list)
            for value in sorted(frozenset().union(*questions)):
                members[tuple(value in question for question in questions)].append(value)
            for values in members.values():
                self._cells[trait].update(dict.fromkeys(values, values[0] + "…" * (len(values) > 1)))

    def setting(self, group: str, feature: Feature, value: str) -> Narrowing:
        if feature not in self.needs[group]:
            return {}
        return {feature.register: frozenset([self._cells[feature.trait].get(value, OTHER)])}

    def test(self, feature: Feature, values: frozenset[str], wanted: bool) -> Narrowing:
        cells = self._cells[feature.trait]
        allowed = {cell for value, cell in cells.items() if (value in values) == wanted}
        return {feature.register: frozenset(allowed if wanted else allowed | {OTHER})}

    def told_apart(self, concepts: Iterable[str]) -> list[str]:
        """Those that some question treats unlike a concept never seen, as "minute" does the number 1."""
        return [concept for concept in concepts if concept in self._cells[CONCEPT]]

    def agreements(self, caller: str, label: Label, called: str) -> tuple[tuple[str, str], ...]:
        return tuple(sorted({(mine.register, theirs.register) for mine, theirs in self._pairs(caller, label, called)}))

    def out_of_reach(self, caller: str, label: Label, called: str) -> Narrowing:
        """The registers about a parent or a host that this call does not have."""
        steps = [UP, HOST] if caller == ROOT else [] if is_bare(label) else [HOST]
        settings = [self.setting(called, it, NONE) for it in self.needs[called] if it.route and it.route[0] in steps]
        return {name: values for setting in settings for name, values in setting.items()}

    def _pairs(self, caller: str, label: Label, called: str) -> list[tuple[Feature, Feature]]:
        if caller == ROOT:
            return []
        role, inverse = label.link
        ups: list[Route] = [(UP,), (role,)] if inverse and self._observer.is_step(called, role) else [(UP,)]
        ups += [(HOST,)] * is_bare(label)
        pairs = [(_beyond(feature), feature) for feature in self.needs[called] if feature.route[:1] in ups]
        if label.kind in FILLED and not inverse and self._observer.is_step(caller, role):
            pairs += [(feature, _beyond(feature)) for feature in self.needs[caller] if feature.route[:1] == (role,)]
        return pairs


def _beyond(feature: Feature) -> Feature:
    return Feature(feature.route[1:], feature.trait)
