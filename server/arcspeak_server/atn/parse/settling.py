"""Finds the attributes with which a draft's phrases pass all their tests.

No word sets an attribute by itself: "dorment" needs a plural subject, and "les" a plural noun. So each attribute starts
open, and is tried at each of its values when a test first asks for it. The ways that fail a test are dropped.
"""

from collections.abc import Mapping
from operator import attrgetter
from typing import Final

from arcspeak_server.atn.choices import SURE
from arcspeak_server.atn.compiled.choosers import Check, Chooser, Topic, outcome_of
from arcspeak_server.atn.compiled.deciders import NO_BINDINGS, Bindings, Decision, Fork, Holders, Outcome, Variable
from arcspeak_server.atn.compiled.partials import OPEN
from arcspeak_server.atn.doubts import Passed
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.parse.drafts import Draft
from arcspeak_server.atn.parse.outlines import FAILING
from arcspeak_server.atn.parse.presolving import USUAL, Presolved, presolve
from arcspeak_server.atn.phrases import Phrase

BEAM: Final = 32
WINDOW: Final = 10.0
"""Ways kept after each test: so many, and none that costs so much more than the best."""

_FAILED: Final = Outcome(0.0, FAILING)
_cost: Final = attrgetter("cost")


class Way:
    """One way to settle the open attributes."""

    __slots__ = ("bindings", "cost", "passed")

    def __init__(self, cost: float, bindings: Bindings, passed: tuple[Passed, ...] = ()) -> None:
        self.cost, self.bindings, self.passed = cost, bindings, passed

    def fix(self) -> "Way":
        """Give the phrases these attributes, in place of any other way's."""
        for (holder, name), value in self.bindings.items():
            holder.registers[name] = value
        return self


class _Trial:
    """A check of these holders, as far as it can get with no attribute bound."""

    __slots__ = ("check", "decider", "distant", "fork", "holders", "is_attribute", "value")

    def __init__(self, check: Check, holders: Holders, fork: Fork) -> None:
        self.check, self.holders, self.fork = check, holders, fork
        self.decider, self.value, self.distant = check.decider, check.value, check.distant
        self.is_attribute = check.topic is Topic.ATTRIBUTE


class Settler:
    """It is strict at first: attributes have usual values, and every choice is one that the trees give.

    If `forgiving`, any value is tried and a failed test only costs, since the phrase may turn out to be one that no
    lesson is like.
    """

    def __init__(self, choosers: Mapping[str, Chooser], effort: Effort, forgiving: bool) -> None:
        self._choosers, self._effort, self._forgiving = choosers, effort, forgiving
        self._trials: list[_Trial] = []
        self._cost = 0.0
        self._domains: dict[Variable, dict[str, float]] = {}

    def settle(self, draft: Draft) -> list[Way]:
        """Best first. They are not yet `judged`. Attributes that can have only one value are given it in the draft."""
        if self._forgiving:
            return self.pass_all(draft.checks())
        for phrase in reversed(draft.phrases):
            if (own := self._presolved(draft, phrase)) is None:
                return []
            phrase.registers.update(own.registers)
            self._cost += own.cost
            for it in own.left:
                holders: Holders = phrase, None, None
                if it.second >= 0:
                    holders = phrase, phrase.items[it.first].filler, phrase.items[it.second].filler
                elif it.first >= 0:
                    holders = draft.around(phrase, phrase.items[it.first].filler)
                self._trials.append(_Trial(it.check, holders, it.fork))
        return self._ways()

    def pass_all(self, checks: list[Check]) -> list[Way]:
        """The same for some checks, each from its beginning."""
        self._trials = [_Trial(it, it.holders, it.decider.root) for it in checks]
        return self._ways()

    def _presolved(self, draft: Draft, phrase: Phrase) -> Presolved | None:
        chooser, rules = self._choosers[phrase.network], draft.outlines[phrase.node].rules
        place = phrase.link, phrase.registers.get("under"), phrase.registers.get("placing")
        key = chooser, place, phrase.concept, rules, tuple(draft.tested_words(phrase))
        return chooser.store.by_key(key, presolve, chooser, draft, phrase)

    def _ways(self) -> list[Way]:
        ways = [Way(self._cost, {})]
        for trial in self._trials:
            self._effort.spend(len(ways))
            if trial.fork.decision is None:
                trial.fork = trial.decider.advance(trial.fork, trial.holders, NO_BINDINGS)
            decision = trial.fork.decision
            if decision is None or trial.value is OPEN:
                ways = self._branched(trial, ways)
            elif outcome := self._outcome(trial, decision):
                if outcome.cost:
                    for way in ways:
                        way.cost += outcome.cost
            else:
                return []
        return ways

    def _outcome(self, trial: _Trial, decision: Decision) -> Outcome | None:
        outcome = outcome_of(decision, trial.value, trial.distant)
        if outcome is None:
            return _FAILED if self._forgiving else None
        return None if trial.is_attribute and outcome.belief <= USUAL else outcome

    def _branched(self, trial: _Trial, ways: list[Way]) -> list[Way]:
        """After a check that depends on open attributes."""
        decider, holders = trial.decider, trial.holders
        following: list[Way] = []
        pending = [(way, trial.fork) for way in ways]
        most = ways[0].cost + WINDOW if ways else 0.0
        for way, fork in pending:
            bindings = way.bindings
            if fork.decision is None:
                fork = decider.advance(fork, holders, bindings)
            if (decision := fork.decision) is None:
                variable = decider.wanted(fork, holders, bindings)
                domain = self._domain(variable)
                for value, more in domain.items():
                    if way.cost + more < most:
                        pending.append((Way(way.cost + more, _bound(bindings, variable, value)), fork))
                self._effort.spend(len(domain) * (1 + len(bindings) // 16))
            elif trial.value is OPEN:
                following += self._valued(way, (holders[0], f":{trial.check.slots[0]}"), decision)
            elif outcome := self._outcome(trial, decision):
                way.cost += outcome.cost
                following.append(way)
        if len(following) < 2:
            return following
        following.sort(key=_cost)
        most = following[0].cost + WINDOW
        return [way for way in following[:BEAM] if way.cost < most]

    def _domain(self, variable: Variable) -> dict[str, float]:
        """The values to try, each with the least that it can cost."""
        if (domain := self._domains.get(variable)) is None:
            holder, name = variable
            assert isinstance(holder, Phrase)
            outcomes = self._choosers[holder.network].attributes[name[1:]].hope((holder, None, None)).outcomes
            domain = {value: it.cost for value, it in outcomes.items() if self._forgiving or it.belief > USUAL}
            self._domains[variable] = domain
        return domain

    def _valued(self, way: Way, variable: Variable, decision: Decision) -> list[Way]:
        """With the true cost of an attribute's value. One that no test has asked for takes each value that is usual."""
        cost, bindings = way.cost, way.bindings
        if (value := bindings.get(variable)) is None:
            return [Way(cost + decision.outcomes[it].cost, _bound(bindings, variable, it)) for it in decision.best]
        outcome = decision.outcomes.get(value)
        if not outcome or not (self._forgiving or outcome.belief > USUAL):
            return []
        way.cost = cost + outcome.cost - self._domain(variable)[value]
        return [way]

    def spend_on_judging(self) -> None:
        self._effort.spend(len(self._trials))

    def judged(self, way: Way) -> Way:
        """With the tests that it passes with less than full belief, or fails, and the cost of its novelties."""
        cost, bindings = way.cost, way.bindings
        passed: list[Passed] = []
        for trial in self._trials:
            if trial.is_attribute and not self._forgiving:
                continue
            plain = trial.fork.decision or trial.decider.advance(trial.fork, trial.holders, bindings).decision
            assert plain
            if trial.is_attribute:
                value = bindings[trial.holders[0], f":{trial.check.slots[0]}"]
                if (belief := (plain.of(value) or _FAILED).belief) < USUAL:  # no like node has it
                    passed.append(Passed(trial.check._replace(value=value), plain, belief))
                continue
            decision = trial.decider.wary(plain, trial.holders, bindings) if plain.guards else plain
            outcome = outcome_of(decision, trial.value, trial.distant) or _FAILED
            if outcome.belief < 1:
                usual, check = outcome_of(plain, trial.value, trial.distant) or _FAILED, trial.check
                check = Check(check.topic, check.slots, check.decider, trial.holders, check.value, check.distant)
                passed.append(Passed(check, decision, outcome.belief, usual.belief >= SURE))
                cost += outcome.cost - usual.cost
        return Way(cost, bindings, tuple(passed))


def _bound(bindings: Bindings, variable: Variable, value: str) -> Bindings:
    more = bindings.copy()
    more[variable] = value
    return more


def fixed(way: Way, checks: list[Check]) -> list[Passed]:
    """Give the phrases a way's attributes for good. The result is how each check then fares."""
    way.fix()
    decided = [(check, check.decider.judge(check.holders)) for check in checks if check.value is not OPEN]
    return [Passed(check, it, (check.outcome(it) or _FAILED).belief) for check, it in decided]
