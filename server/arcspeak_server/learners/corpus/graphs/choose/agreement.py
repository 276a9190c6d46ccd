"""Finds agreement features, such as person or case, so that what one word's test has found can serve the others.

"Do" goes with "I", with "you" and with plurals: three questions about the subject, which the verb and the modal would
each have to learn again. Subjects that never make a difference to a test form one class. Those classes are a feature,
and one question can then ask for it. Likewise, places that never make a difference to a noun's form are one case.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arcspeak_server.atn.choices import Branch, Leaf, Option, Question, Register, Test, Tree
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.atn.compiled.deciders import UNSETTLED, Decider
from arcspeak_server.atn.compiled.store import Store
from arcspeak_server.atn.phrases import OUTER, PARENT, Phrase
from arcspeak_server.learners.corpus.graphs.choose.problems import Problem
from arcspeak_server.learners.corpus.graphs.decisions.grown import Grown
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import Knowledge
from arcspeak_server.learners.corpus.graphs.decisions.splits import Outcome
from arcspeak_server.learners.corpus.graphs.decisions.trees import Committee, committee
from arcspeak_server.learners.corpus.graphs.samples import TERM
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

_Atom = tuple[bool, ...]
"""One combination of answers to the questions about a controller."""


def features_of(problems: Sequence[Problem], found: Sequence[Committee], knowledge: Knowledge) -> list[Test]:
    candidates = [
        it
        for pair in zip(problems, found, strict=True)
        if pair[0].topic is Topic.WORD
        for it in _features(*pair, knowledge)
    ]
    distinct: dict[object, Test] = {}
    for _, test in sorted(candidates, key=lambda it: -it[0]):
        distinct.setdefault((test.trees, repr(test.tables)), test)
    return list(distinct.values())[: SETTINGS.most_features]


def set_features(phrases: Iterable[Phrase], features: Mapping[str, Test]) -> None:
    """Give phrases the values that the engine will work out for them."""
    deciders = {name: Decider(test, {}, Store()) for name, test in features.items()}
    for phrase in phrases:
        for name, decider in deciders.items():
            phrase.registers[name] = next(iter(decider.judge((phrase, None, None)).settled), UNSETTLED)


class _Source(NamedTuple):
    """Where a feature's value may come from."""

    route: tuple[str, ...] | None
    """To a controller, whose concept and attributes decide. None for a phrase's own place, which decides its case."""

    def has(self, register: Register) -> bool:
        route, name = register
        is_meaning = name == "concept" or name[0] == ":"
        if self.route is not None:
            return route == self.route and is_meaning
        is_above = bool(route) and all(step in (PARENT, OUTER) for step in route)
        return (is_above and is_meaning) or (name == "link" and (is_above or not route))


def _features(problem: Problem, found: Committee, knowledge: Knowledge) -> Iterator[tuple[float, Test]]:
    """Each with how many questions it could save."""
    asked = Counter(knowledge.question(*it.split[:2]) for it in found.best.parts() if it.split and it.split.saving > 0)
    routes = sorted({route for (route, _), *_ in asked if len(route) == 1 and route[0][0] in ">^"})
    for source in map(_Source, [*routes, *[None] * (problem.network == TERM)]):
        own = [it for it in asked if source.has(it.register)]
        if len(own) > 1:
            atoms, others = _answers(problem, own), _answers(problem, [it for it in asked if it not in own])
            places = list(zip(others, (it.lexeme for it in problem.outcomes), strict=True))
            classes = _classes(atoms, places, problem.outcomes)
            parts = [it for it in found.best.parts() if it.split and source.has(it.split.register)]
            tested = {row for part in parts for row in part.rows.tolist()}  # the others would suit any class
            if 1 < len(set(classes.values())) < len(classes):
                known = [classes.get(atom) if row in tested else None for row, atom in enumerate(atoms)]
                yield sum(asked[it] for it in own), _test(problem, source, known, knowledge)


def _answers(problem: Problem, questions: Sequence[Question]) -> list[_Atom]:
    columns = np.array([problem.cases.answers(it) for it in questions], bool).reshape(-1, len(problem.cases))
    return list(map(tuple, columns.T.tolist()))


def _classes(atoms: Sequence[_Atom], places: Sequence[Hashable], outcomes: Sequence[Outcome]) -> dict[_Atom, int]:
    """Joins the groups of combinations that most often have the same outcome in the same place."""
    uses = Counter(atoms)
    seen: dict[_Atom, dict[Hashable, Outcome]] = defaultdict(dict)
    for atom, place, outcome in zip(atoms, places, outcomes, strict=True):
        seen[atom][place] = outcome
    groups = [([atom], seen[atom]) for atom in sorted(uses) if uses[atom] >= SETTINGS.class_uses]
    while len(groups) > 1:
        one, other = max(combinations(groups, 2), key=lambda pair: _support(pair[0][1], pair[1][1]))
        if _support(one[1], other[1]) < 1:
            break
        groups = [*(it for it in groups if it is not one and it is not other), (one[0] + other[0], one[1] | other[1])]
    return {atom: number for number, (members, _) in enumerate(groups) for atom in members}


def _support(one: Mapping[Hashable, Outcome], other: Mapping[Hashable, Outcome]) -> float:
    shared = one.keys() & other.keys()
    alike = sum(one[place] == other[place] for place in shared)
    return alike if len(shared) - alike <= SETTINGS.class_slips * len(shared) else 0


def _test(problem: Problem, source: _Source, classes: Sequence[int | None], knowledge: Knowledge) -> Test:
    """The shortest way to tell the class from the source's registers."""
    rows = [row for row, number in enumerate(classes) if number is not None]
    cases = problem.cases.only(source.has).rows(rows)
    outcomes = [Outcome("", str(classes[row]), (str(classes[row]),)) for row in rows]
    names: dict[str, int] = {}

    def written(grown: Grown) -> Tree:
        if not grown.split:
            return Leaf(
                names.setdefault(
                    Counter(outcomes[row].form for row in grown.rows.tolist()).most_common(1)[0][0], len(names)
                )
            )
        register = grown.split.register if source.route is None else Register((), grown.split.register.name)
        return Branch(knowledge.question(register, grown.split.division), *map(written, grown.sides))

    tree = written(committee(cases, outcomes, knowledge, 1).trees[0][1])
    return Test(((1.0, tree),), tuple({"": {f"kind {number + 1}": Option(1.0)}} for number in range(len(names))))
