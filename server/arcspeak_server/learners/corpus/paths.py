"""Merges the paths of one kind of phrase into an automaton. Loops and optional parts come of the merging.

Two states merge when they follow the same item and some lesson shows them ending the same way, which is Clark and
Eyraud's substitutability. They stay apart if merging would repeat or drop a role, or if one of them has long failed to
go on as the other does.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import chain, product
from math import log, prod
from typing import NamedTuple

from arcspeak_server.atn.networks import Act
from arcspeak_server.learners.corpus.copies import is_constant
from arcspeak_server.learners.corpus.evidence import bits, bits_saved
from arcspeak_server.learners.corpus.features import About
from arcspeak_server.learners.corpus.phrases import Is, Label, Phrase, Tail
from arcspeak_server.learners.corpus.trees import Split, splits
from arcspeak_server.learners.corpus.wording import Wording, Wordings, surroundings
from arcspeak_server.meaning import Link

SUSPICIOUS = log(0.001)
"""A way of going on that chance would so rarely have missed is taken to be impossible."""

MOST_COMBINATIONS = 64
"""Past so many, a class keeps to the mixtures of attributes that it has been seen with."""

GOVERNED = 0.3
LEAST_GOVERNED_BITS = 10.0
"""The share of a role's unpredictability, and the bits, that the head must remove for the role to be in its frame."""


class Step(NamedTuple):
    """Function words, and then an item or the tail."""

    wording: Wording
    label: Label | None
    answers: frozenset[Split] = frozenset()
    """For a head, the local splits of its tree that say yes."""
    shape: Hashable = ()
    """For a head, its frame; at the end, the kinds of thing in the tail."""


@dataclass(eq=False)
class Transition:
    step: Step
    target: "State | None"
    phrases: list[Phrase] = field(default_factory=list)
    borrowed: bool = False
    """No lesson takes it: it has the weight of one that takes its like."""


@dataclass(eq=False)
class State:
    last: Label | None
    transitions: dict[Step, Transition] = field(default_factory=dict)
    before: set[Hashable] = field(default_factory=set)
    after: set[Hashable] = field(default_factory=set)
    endings: set[tuple[Step, ...]] = field(default_factory=set)
    onward: Counter[Label | None] = field(default_factory=Counter)


@dataclass
class Automaton:
    start: State
    states: list[State]
    tails: dict[Hashable, Counter[Tail]]
    """By shape."""


def merge_paths(phrases: Sequence[Phrase], wordings: Wordings, noisy: bool) -> Automaton:
    """In noisy lessons, paths merge only with those that have the very same tail."""
    governed = _governed(phrases)
    local = {
        name: [split for split in splits(choice) if split.feature.trait.about is About.LOCAL]
        for name, choice in wordings.forms.items()
    }
    paths: dict[tuple[Step, ...], list[Phrase]] = defaultdict(list)
    tails: dict[Hashable, Counter[Tail]] = defaultdict(Counter)
    for phrase in phrases:
        said, steps = wordings.of(phrase), []
        frame = tuple(item.label.link for item in phrase.items if item.label.link in governed)
        for index, item in enumerate(phrase.items):
            answers: frozenset[Split] = frozenset()
            if item.label.kind is Is.HEAD and (asked := local[phrase.use.group]):
                near = surroundings(phrase, said, index)
                answers = frozenset(split for split in asked if near[split.feature] in split.listed)
            steps.append(Step(said[index], item.label, answers, frame if item.label.kind is Is.HEAD else ()))
        shape = frozenset(phrase.tail) if noisy else _shape(phrase.tail)
        if noisy and steps:
            steps[0] = steps[0]._replace(shape=(steps[0].shape, shape))
        tails[shape][phrase.tail] += 1
        paths[*steps, Step(said[-1], None, shape=shape)].append(phrase)
    states = _Merging(paths).states
    _interchange_openings(states[0])
    return Automaton(states[0], states, tails)


def _interchange_openings(start: State) -> None:
    """Two openings that have led the same way once, as "a" and "the" before an adjective, may lead every way."""
    ways: dict[Wording, dict[tuple[Step, State | None], Transition]] = defaultdict(dict)
    for step, transition in start.transitions.items():
        if step.wording and step.label:
            ways[step.wording][step._replace(wording=None), transition.target] = transition
    for wording, own in ways.items():
        for other in ways.values():
            for (step, target), transition in other.items() if own.keys() & other.keys() else ():
                new = step._replace(wording=wording)
                start.transitions.setdefault(new, Transition(new, target, transition.phrases[:1], borrowed=True))


def _governed(phrases: Sequence[Phrase]) -> set[Link]:
    """The roles whose presence the head largely decides, as a verb does its objects'."""
    rows = [(phrase.concept, {it.label.link for it in phrase.items if it.label.kind is Is.CHILD}) for phrase in phrases]
    counts = Counter(link for _, links in rows for link in links if not link.inverse)
    return {
        link
        for link, count in counts.items()
        if bits_saved((concept, link in links) for concept, links in rows)
        > max(LEAST_GOVERNED_BITS, GOVERNED * bits([count, len(rows) - count], 2))
    }


def combinations(tails: Collection[Tail], roles: set[str]) -> list[Tail]:
    """The tails never seen that mix the symbols of these attributes, as a question and a denial mix."""
    options: dict[str, set[Tail]] = {role: set() for role in sorted(roles)}
    rests: set[Tail] = set()
    for tail in tails:
        free = [
            it
            for it in tail
            if it.action.act is Act.ATTRIBUTE and it.action.link.role in roles and is_constant(it.action.value)
        ]
        rests.add(tuple(it for it in tail if it not in free))
        for role, found in options.items():
            found.add(tuple(it for it in free if it.action.link.role == role))
    if len(rests) * prod(map(len, options.values())) > MOST_COMBINATIONS:
        return []
    return sorted({tuple(sorted(chain(*parts))) for parts in product(rests, *options.values())}.difference(tails))


def _shape(tail: Tail) -> Hashable:
    """Symbols such as number and tense are left out, so that any path goes with any of them."""
    return tuple(
        action._replace(value="") if action.act in (Act.CONCEPT, Act.ATTRIBUTE) else action
        for action, _ in tail
        if action.act is not Act.ATTRIBUTE or not is_constant(action.value)
    )


def _role(label: Label) -> Hashable:
    return label.kind, label.link, label.layer, label.use if label.link.inverse else None


def _roles(steps: Sequence[Step]) -> list[Hashable]:
    roles = [_role(step.label) for step in steps if step.label]
    if steps and steps[-1].label is None and isinstance(shape := steps[-1].shape, tuple):
        roles += [(Is.VALUE if it.act is Act.ATTRIBUTE else Is.CHILD, it.link, 0, None) for it in shape]
    return roles


class _Merging:
    def __init__(self, paths: dict[tuple[Step, ...], list[Phrase]]) -> None:
        role_lists = [_roles(path) for path in paths]
        self._repeatable = {role for roles in role_lists for role in roles if roles.count(role) > 1}
        self._required = set(role_lists[0]).intersection(*role_lists)
        self._merged: dict[Hashable, list[State]] = defaultdict(list)
        self.states = [State(None)]
        level = [((), self.states[0], list(paths))]
        while level:
            following: list[tuple[tuple[Step, ...], State, list[tuple[Step, ...]]]] = []
            for prefix, state, through in level:
                branches: dict[Step, list[tuple[Step, ...]]] = defaultdict(list)
                for path in through:
                    branches[path[len(prefix)]].append(path)
                for step, taken in branches.items():
                    longer = (*prefix, step)
                    if step.label:
                        following.append((longer, state, taken))
                    else:
                        self._take(state, step, None, [phrase for path in taken for phrase in paths[path]])
            following.sort(key=lambda entry: -sum(len(paths[path]) for path in entry[2]))
            level = [
                (prefix, self._enter(source, prefix, {path: paths[path] for path in taken}), taken)  # type: ignore[misc]
                for prefix, source, taken in following
            ]

    def _take(self, source: State, step: Step, target: State | None, phrases: list[Phrase]) -> None:
        source.transitions.setdefault(step, Transition(step, target)).phrases.extend(phrases)

    def _enter(self, source: State, prefix: tuple[Step, ...], paths: dict[tuple[Step, ...], list[Phrase]]) -> State:
        step, new = prefix[-1], State(prefix[-1].label, before=set(_roles(prefix)))
        for path, phrases in paths.items():
            ending = path[len(prefix) :]
            new.endings.add(ending)
            new.after.update(_roles(ending))
            new.onward[ending[0].label] += len(phrases)
        peers = self._merged[step.label, step.answers, *(it.shape for it in prefix if it.shape)]
        taken = source.transitions.get(step)
        state = taken.target if taken else next((peer for peer in peers if self._may_merge(peer, new)), None)
        if state is None:
            state = new
            peers.append(new)
            self.states.append(new)
        else:
            state.before |= new.before
            state.after |= new.after
            state.endings |= new.endings
            state.onward += new.onward
        self._take(source, step, state, [phrase for phrases in paths.values() for phrase in phrases])
        return state

    def _may_merge(self, one: State, other: State) -> bool:
        return (
            not one.endings.isdisjoint(other.endings)
            and (one.before & other.after | other.before & one.after) <= self._repeatable
            and one.before & self._required == other.before & self._required
            and not _avoids(one, other)
            and not _avoids(other, one)
        )


def _avoids(state: State, model: State) -> bool:
    """Lessons that stop repeating an item at some count do not show that the language must."""
    missed = sum(count for label, count in model.onward.items() if label not in state.onward and label != state.last)
    return state.onward.total() * log(1 - missed / (model.onward.total() + 1)) < SUSPICIOUS
