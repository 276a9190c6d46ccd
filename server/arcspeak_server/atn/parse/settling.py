"""Turns an outline into phrases, and finds the attributes with which they pass all their tests.

No word sets an attribute by itself: "dorment" needs a plural subject, and "les" a plural noun. So each attribute starts
open, and is tried at each of its values when a test first asks for it. The ways that fail a test are dropped.
"""

from collections.abc import Mapping
from operator import itemgetter
from typing import NamedTuple

from arcspeak_server.atn.choices import SURE
from arcspeak_server.atn.compiled.choosers import Check, Chooser, Topic
from arcspeak_server.atn.compiled.deciders import OPEN, Bindings, Decision, Outcome, Variable
from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.doubts import Passed
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.networks import Act, Action
from arcspeak_server.atn.parse.outlines import FAILING, Outline
from arcspeak_server.atn.phrases import (
    AT_TOP,
    UNSAID,
    Holder,
    Item,
    Phrase,
    holding,
    link_outer,
    member_role,
    word_registers,
)
from arcspeak_server.atn.routes import Routes
from arcspeak_server.atn.steps import Taken
from arcspeak_server.meaning import Edge, Link, Meaning, unfold

BEAM = 32
WINDOW = 10.0
"""Ways kept after each test: so many, and none that costs so much more than the best."""

_USUAL = 0.25
"""The belief above which a value is one that like nodes have."""

_FAILED = Outcome(0.0, FAILING)
_cost = itemgetter(0)


class Way(NamedTuple):
    """One way to settle the open attributes."""

    cost: float
    bindings: Bindings
    passed: tuple[Passed, ...] = ()


class Draft:
    """An outline as phrases. `is_whole` is false if its holds, gaps or shares lead nowhere."""

    def __init__(self, outline: Outline, choosers: Mapping[str, Chooser]) -> None:
        self._choosers = choosers
        self.phrases: list[Phrase] = []
        self.taken: list[Taken] = []
        self.mention: list[int] = []
        self.entries: list[Entry] = []
        """Its words, in order."""
        self._edges: list[Edge] = []
        self._holds: dict[tuple[Phrase, str], Phrase] = {}
        self._gaps: list[tuple[Phrase, Action]] = []
        self._shares: list[tuple[Phrase, Action]] = []
        self._callers: dict[Phrase, Phrase] = {}
        self._items: dict[Phrase, list[Item]] = {}
        self._build(outline)
        self.is_whole = self._fill_gaps() and self._fill_shares()
        if self.is_whole:
            link_outer(self.phrases[0].walk())
            for phrase, items in self._items.items():
                phrase.arrange(items)

    def _new(self, network: str, concept: str) -> Phrase:
        phrase = Phrase(network, concept, len(self.phrases))
        for role in self._choosers[network].attributes:
            phrase.registers[f":{role}"] = OPEN
        self.phrases.append(phrase)
        self._items[phrase] = []
        return phrase

    def _join(self, parent: Phrase, link: Link, other: int) -> None:
        self._edges.append((other, link.role, parent.node) if link.inverse else (parent.node, link.role, other))

    def _build(self, outline: Outline) -> None:
        stack = [(self._new(outline.network, outline.concept), iter(outline.parts))]
        while stack:
            phrase, parts = stack[-1]
            for rule, filler in parts:
                action = rule.arc.action
                if action.act is Act.CONCEPT:
                    self.mention.append(phrase.node)
                if isinstance(filler, Entry):
                    self.taken.append(Taken(rule, phrase.node, filler.word, filler.width))
                    self.entries.append(filler)
                    self._items[phrase].append(
                        Item(rule.arc.slot, Holder(word_registers(filler.word.text, rule.arc.slot)))
                    )
                    if action.act is Act.ATTRIBUTE:
                        phrase.registers[f":{action.link.role}"] = filler.meaning
                    continue
                self.taken.append(Taken(rule, phrase.node))
                if filler:
                    child = self._new(filler.network, filler.concept)
                    self._call(phrase, rule.arc.slot, action, child)
                    stack.append((child, iter(filler.parts)))
                    break
                if action.act is Act.IMPLY:
                    child = self._new(rule.arc.label, action.value)
                    child.registers["placing"] = UNSAID
                    phrase.adopt(action.link, child)
                    self._join(phrase, action.link, child.node)
                elif action.act in (Act.GAP, Act.SHARE):
                    (self._gaps if action.act is Act.GAP else self._shares).append((phrase, action))
            else:
                stack.pop()

    def _call(self, phrase: Phrase, slot: str, action: Action, child: Phrase) -> None:
        self._callers[child] = phrase
        self._items[phrase].append(Item(slot, child))
        if action.act is Act.HOLD:
            self._holds[phrase, action.value] = child
        else:
            phrase.adopt(action.link, child)
            self._join(phrase, action.link, child.node)

    def _fill_gaps(self) -> bool:
        for phrase, (_, link, name, _) in self._gaps:
            holder, levels = phrase, 1
            while (holder, name) not in self._holds:
                holder, levels = self._callers[holder], levels + 1
            held, placing = self._holds[holder, name], AT_TOP if name == AT_TOP else str(levels)
            if held is phrase or held in phrase.above() or holding(phrase, link, placing) != (holder, name):
                return False
            held.registers["placing"] = placing
            phrase.adopt(link, held, holder)
            self._join(phrase, link, held.node)
        return len(self.phrases[0].walk()) == len(self.phrases) if self._gaps else True

    def _fill_shares(self) -> bool:
        if not self._shares:
            return True
        tree = unfold(Meaning(tuple([it.concept for it in self.phrases]), tuple(self._edges)))
        routes = Routes(tree)
        for phrase, (_, link, _, route) in sorted(self._shares, key=lambda it: routes.depths[it[0].node]):
            other = routes.follow(phrase.node, route)
            if other is None:
                return False
            tree.shares[phrase.node].append((link, other))
            phrase.share(link, route)
            self._join(phrase, link, other)
        return True

    def meaning(self, bindings: Bindings) -> Meaning:
        attributes = []
        for phrase in self.phrases:
            for name, value in phrase.registers.items():
                if name[0] == ":" and (value := bindings[phrase, name] if value is OPEN else value):
                    attributes.append((phrase.node, name[1:].removesuffix(member_role("", value)), value))
        return Meaning(tuple([it.concept for it in self.phrases]), tuple(self._edges), tuple(attributes))

    def checks(self) -> list[Check]:
        """Children before parents, and each phrase's attributes last, when its words have narrowed them."""
        words = self.phrases[0].words()
        by_phrase: dict[Phrase, list[Check]] = {phrase: [] for phrase in self.phrases}
        for index, (phrase, item) in enumerate(words):
            chooser = self._choosers[phrase.network]
            if item.slot in chooser.words:
                previous = words[index - 1][1].filler if index else None
                following = words[index + 1][1].filler if index + 1 < len(words) else None
                by_phrase[phrase].append(chooser.word_check(phrase, item, previous, following))
        checks = []
        for phrase in reversed(self.phrases):
            chooser, alone = self._choosers[phrase.network], (phrase, None, None)
            checks += chooser.role_checks(phrase) + chooser.structure_checks(phrase) + by_phrase[phrase]
            for role, decider in chooser.attributes.items():
                if phrase.registers[f":{role}"] is OPEN:
                    checks.append(Check(Topic.ATTRIBUTE, (role,), decider, alone, OPEN))
        return checks


class Settler:
    """Finds the ways in which a draft passes its tests.

    It is strict at first: attributes have usual values, and every choice is one that the trees give. If `forgiving`,
    any value is tried and a failed test only costs, since the phrase may turn out to be one that no lesson is like.
    """

    def __init__(self, draft: Draft, choosers: Mapping[str, Chooser], effort: Effort, forgiving: bool) -> None:
        self._choosers, self._effort, self._forgiving = choosers, effort, forgiving
        self._checks = draft.checks()
        self._domains: dict[Variable, list[tuple[str, float]]] = {}

    def ways(self) -> list[Way]:
        """Best first. They are not yet `judged`."""
        ways = [Way(0.0, {})]
        for check in self._checks:
            self._effort.spend(len(ways))
            decide, holders = check.decider.decide, check.holders
            following = []
            for way in ways:
                cost, bindings, _ = way
                decision = decide(holders, bindings)
                if not isinstance(decision, Decision):
                    tried = [(value, cost + more) for value, more in self._domain(decision)]
                    ways += [
                        Way(it, {**bindings, decision: value}) for value, it in tried if it < ways[0].cost + WINDOW
                    ]
                    self._effort.spend(len(tried) * (1 + len(bindings) // 16))
                elif check.value is OPEN:
                    following += self._valued(way, (holders[0], f":{check.slots[0]}"), decision)
                elif outcome := check.outcome(decision) or (self._forgiving and _FAILED):
                    following.append(Way(cost + outcome.cost, bindings) if outcome.cost else way)
            if len(following) > 1:
                following.sort(key=_cost)
                following = [way for way in following[:BEAM] if way.cost < following[0].cost + WINDOW]
            if not (ways := following):
                break
        return ways

    def _domain(self, variable: Variable) -> list[tuple[str, float]]:
        """The values to try, each with the least that it can cost."""
        if variable not in self._domains:
            holder, name = variable
            assert isinstance(holder, Phrase)
            decision = self._choosers[holder.network].attributes[name[1:]].decide((holder, None, None), {}, True)
            assert isinstance(decision, Decision)
            values = [
                (value, it.cost) for value, it in decision.outcomes.items() if self._forgiving or it.belief > _USUAL
            ]
            self._domains[variable] = values
        return self._domains[variable]

    def _valued(self, way: Way, variable: Variable, decision: Decision) -> list[Way]:
        """With the true cost of an attribute's value. One that no test has asked for takes each value that is usual."""
        cost, bindings, _ = way
        if variable not in bindings:
            return [Way(cost + decision.outcomes[it].cost, {**bindings, variable: it}) for it in decision.best]
        outcome = decision.outcomes.get(bindings[variable])
        if not outcome or not (self._forgiving or outcome.belief > _USUAL):
            return []
        return [Way(cost + outcome.cost - dict(self._domain(variable))[bindings[variable]], bindings)]

    def _unusual(self, check: Check, bindings: Bindings) -> list[Passed]:
        """An attribute's value, if no like node has it."""
        if not self._forgiving:
            return []
        decision, value = (
            check.decider.decide(check.holders, bindings),
            bindings[check.holders[0], f":{check.slots[0]}"],
        )
        assert isinstance(decision, Decision)
        belief = (decision.of(value) or _FAILED).belief
        return [Passed(check._replace(value=value), decision, belief)] * (belief < _USUAL)

    def fixed(self, way: Way) -> list[Passed]:
        """Give the phrases this way's attributes for good. The result is how each check then fares."""
        for (holder, name), value in way.bindings.items():
            holder.registers[name] = value
        decided = [(check, check.decider.judge(check.holders)) for check in self._checks if check.value is not OPEN]
        return [Passed(check, it, (check.outcome(it) or _FAILED).belief) for check, it in decided]

    def judged(self, way: Way) -> Way:
        """With the tests that it passes with less than full belief, or fails, and the cost of its novelties."""
        cost, bindings, _ = way
        passed = []
        self._effort.spend(len(self._checks))
        for check in self._checks:
            if check.value is OPEN:
                passed += self._unusual(check, bindings)
            else:
                plain = check.decider.decide(check.holders, bindings)
                assert isinstance(plain, Decision)
                decision = check.decider.wary(plain, check.holders, bindings) if plain.guards else plain
                outcome = check.outcome(decision) or _FAILED
                if outcome.belief < 1:
                    usual = check.outcome(plain) or _FAILED
                    passed.append(Passed(check, decision, outcome.belief, usual.belief >= SURE))
                    cost += outcome.cost - usual.cost
        return Way(cost, bindings, tuple(passed))
