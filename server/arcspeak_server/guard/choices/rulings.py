"""Changes one test by one verdict, as narrowly as will explain it.

A yes settles what the phrase was unsure of in the leaves that it comes to: a guessed form, a new kind of phrase, a
noun's gender. Where trees disagree, and after a no, a ruling is added. It holds for just those phrases that the test
cannot tell from this one. So a verdict leaves alone every answer that the lessons settle.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from arcspeak_server.atn import Atn
from arcspeak_server.atn.choices import (
    BEYOND_DOUBT,
    SURE,
    Branch,
    Condition,
    Leaf,
    Option,
    Question,
    Table,
    Test,
    Tree,
    parts_of,
    renumbered,
)
from arcspeak_server.atn.compiled.choosers import Check
from arcspeak_server.guard.choices.precedents import Precedents

RIVAL = 0.7
"""The most belief that another outcome gets once one is taken away. It stays unsure, to be asked about in turn."""

NEAREST, FARTHER = 0.1, 0.3
"""The odds of an outcome that the trees do not give here, if the most like right phrase has it; and the factor for each
further answer in which its own most like phrase differs."""

REFUSED = 0.3
"""The factor for each refused sentence that has the same ending after the same word."""

JOINING = 0.6
"""A yes puts a value into a set, as a noun into a gender, only if trees with this share of the vote would do so."""

NO_RIVAL = 0.05
"""The least odds that none of the outcomes is right."""


def confirmed(check: Check) -> Test:
    case = _Case(check)
    test, belief = case.confirmed()
    if belief >= BEYOND_DOUBT and not case.is_ruled():
        return test
    case.test = test
    sure = {value: Option(1.0) for value in check.decider.judge(check.holders).settled}
    return case.ruled(sure | {check.value: Option(1.0)}, case.scope())


def denied(atn: Atn, check: Check, where: Sequence[Question], precedents: Precedents) -> Test:
    """`where` says of which phrases, if the test has no doubt that could. No right phrase loses its outcome."""
    case, decision = _Case(check), check.decider.judge(check.holders)
    scope, shown = precedents.narrowed(atn, check, case.scope() | dict.fromkeys(where, True))
    sure = {value: Option(1.0) for value in [*(it for it in decision.settled if it != check.value), *shown]}
    known = [] if case.is_ruled() else [value for it in case.test.tables for value in it.get(case.key, ())]
    distances = {value: precedents.distance(check, value) for value in known if value != check.value}
    odds = {it: NEAREST * FARTHER ** (own - min(distances.values())) for it, own in distances.items()}
    odds |= {value: it.belief + odds.get(value, 0) for value, it in decision.outcomes.items()}
    odds = {it: own * REFUSED ** precedents.refusals(check, it) for it, own in odds.items() if it != check.value}
    total = sum(odds.values()) + max(NO_RIVAL, 1 - sum(it.belief for it in decision.outcomes.values()))
    guesses = {value: Option(max(0.01, round(min(it / total, RIVAL), 2))) for value, it in odds.items()}
    return case.ruled(sure or guesses, scope)


def _sets_in(tree: Tree) -> list[frozenset[str]]:
    return [it.question.values for it in parts_of(tree) if isinstance(it, Branch)]


class _Case:
    """One phrase before one test."""

    def __init__(self, check: Check) -> None:
        self._check, self.test = check, check.decider.test
        self._tables = list(self.test.tables)
        self.key = check.decider.read(self.test.key, check.holders) if self.test.key else ""

    def _value(self, question: Question) -> str:
        return self._check.decider.read(question.register, self._check.holders)

    def _chance(self, question: Question) -> float:
        value = self._value(question)
        return 1.0 if value in question.values else dict(question.perhaps).get(value, 0.0)

    def _broken(self, leaf: Leaf) -> list[Condition]:
        return [it for it in leaf.conditions if (self._value(it.question) in it.question.values) != it.answer]

    def is_ruled(self) -> bool:
        return any(not self._broken(ruling) for ruling in self.test.rulings)

    def scope(self) -> dict[Question, bool]:
        """The answers of each phrase that has the same ruling, goes the same way in every tree, and is as new."""
        answers = {Question(self.test.key, frozenset([self.key])): True} if self.test.key else {}
        for ruling in [it for it in self.test.rulings if not self._broken(it)][:1]:
            answers |= {it.question: it.answer for it in ruling.conditions}
        parts = [tree for _, tree in self.test.trees]
        for part in parts:
            if isinstance(part, Leaf):
                novelties = sorted(self._broken(part), key=lambda it: -it.risk)[:1]
                answers |= {it.question: not it.answer for it in novelties}
            elif (chance := self._chance(part.question)) in (0, 1):
                answers[part.question._replace(perhaps=())] = bool(chance)
                parts.append(part.yes if chance else part.no)
            else:
                answers[Question(part.question.register, frozenset([self._value(part.question)]))] = True
                parts += part.yes, part.no
        return answers

    def ruled(self, row: dict[str, Option], scope: Mapping[Question, bool]) -> Test:
        ruling = Leaf(len(self.test.tables), tuple(Condition(*pair, 1.0) for pair in scope.items()))
        return replace(self.test, tables=(*self.test.tables, {self.key: row}), rulings=(ruling, *self.test.rulings))

    def confirmed(self) -> tuple[Test, float]:
        """With the share of the vote that is then for the outcome."""
        joining = sum(
            vote for vote, tree in self.test.trees if _sets_in(self._confirm(tree, True)[0]) != _sets_in(tree)
        )
        trees = [(vote, *self._confirm(tree, joining >= JOINING)) for vote, tree in self.test.trees]
        leaves = [
            *self.test.rulings,
            *(part for _, tree, _ in trees for part in parts_of(tree) if isinstance(part, Leaf)),
        ]
        used = sorted({leaf.table for leaf in leaves})
        test = Test(
            tuple((vote, renumbered(tree, used.index)) for vote, tree, _ in trees),
            tuple(self._tables[it] for it in used),
            self.test.key,
            tuple(it._replace(table=used.index(it.table)) for it in self.test.rulings),
        )
        return test, sum(vote * fit for vote, _, fit in trees)

    def _confirm(self, tree: Tree, may_join: bool) -> tuple[Tree, float]:
        if isinstance(tree, Leaf):
            return self._settled(tree)
        question, chance = tree.question, self._chance(tree.question)
        yes, fit_of_yes = self._confirm(tree.yes, may_join) if chance > 0 else (tree.yes, 0.0)
        no, fit_of_no = self._confirm(tree.no, may_join) if chance < 1 else (tree.no, 0.0)
        fit = chance * fit_of_yes + (1 - chance) * fit_of_no
        if 0 < chance < 1 and fit and (may_join or fit_of_yes <= fit_of_no):  # it tells on which side a value belongs
            value, chance = self._value(question), round(chance * fit_of_yes / fit, 2)
            perhaps = {**dict(question.perhaps), value: chance if 1 - SURE < chance < SURE else 0.0}
            values = question.values | {value} if chance >= SURE else question.values
            question = Question(question.register, values, tuple(it for it in sorted(perhaps.items()) if it[1]))
            fit = chance * fit_of_yes + (1 - chance) * fit_of_no
            yes, no = (tree.yes if chance <= 1 - SURE else yes), (tree.no if chance >= SURE else no)
        return Branch(question, yes, no), fit

    def _settled(self, leaf: Leaf) -> tuple[Leaf, float]:
        value, row = self._check.value, self.test.tables[leaf.table].get(self.key, {})
        own = row.get(value, Option(0.0))
        others = {other: it for other, it in row.items() if it.belief >= SURE and other != value}
        if others and own.belief < SURE / 2:
            return leaf, own.belief
        kept = {other: it for other, it in row.items() if it.belief > 1 / 2}
        table: Table = {**self.test.tables[leaf.table], self.key: {**kept, value: own._replace(belief=1.0)}}
        if own.belief < 1 and table not in self._tables:
            self._tables.append(table)
        broken = self._broken(leaf)
        conditions = tuple(self._met(it) if it in broken else it for it in leaf.conditions)
        return Leaf(self._tables.index(table) if own.belief < 1 else leaf.table, conditions), 1.0

    def _met(self, condition: Condition) -> Condition:
        question = condition.question
        return condition._replace(question=question._replace(values=question.values ^ {self._value(question)}))
