"""An ATN's states and arcs linked together, each state with what can still happen from it.

These sets, kept as bit masks, ignore registers. They let both searches drop a path as soon as it is hopeless.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from arcspeak_server.atn.compiled.lexicon import END_BIT, NUMBER_BIT, TEXT_BIT, Entry, Lexicon, WordClass
from arcspeak_server.atn.costs import cost_of
from arcspeak_server.atn.networks import Act, Action, Arc, Kind
from arcspeak_server.meaning import Link

Need = tuple[Act, Link]
"""A sort of part that a node may have: its concept, or an attribute, a child or a share in some role."""

CONCEPT: Need = (Act.CONCEPT, Link(""))

NO_ARC = 1
"""The bit of every need that no arc meets."""


class State:
    __slots__ = ("ahead", "folds", "live", "meets", "next", "rules")

    def __init__(self) -> None:
        self.rules: list[Rule] = []
        self.ahead = 0
        """The word classes that can come next, in this call or after it."""
        self.live = 0
        """The registers that can still matter."""
        self.meets = 0
        """The needs that the rest of this call can meet."""
        self.next = 0
        """The needs of which every arc from here meets one; none if some arc meets none."""
        self.folds = False
        """Whether a silent arc to this state can be merged with the arcs from it, and their number not multiply."""


class Rule:
    """An arc with its place. The target of a pop is its network's exit: a state with no rules."""

    __slots__ = (
        "act",
        "arc",
        "callee",
        "cost",
        "index",
        "kind",
        "need",
        "network",
        "slot",
        "source",
        "target",
        "words",
    )

    def __init__(self, network: str, index: int, arc: Arc, source: State, target: State) -> None:
        self.network, self.index, self.arc, self.slot = network, index, arc, arc.slot
        self.source, self.target = source, target
        self.kind, self.act, self.cost = arc.kind, arc.action.act, cost_of(arc.weight)
        self.callee: State | None = None
        self.words: WordClass | None = None
        self.need = 0

    @property
    def classes(self) -> int:
        if self.arc.open_value:
            return TEXT_BIT if self.arc.open_value.kind == "text" else NUMBER_BIT
        return self.words.bit if self.words else 0

    def cost_of(self, entry: Entry) -> int:
        """What a word costs here, beyond the arc's own cost."""
        bias = self.arc.biases.get(entry.meaning)
        return entry.cost + cost_of(bias) if bias else entry.cost


def need_of(action: Action) -> Need | None:
    if action.act in (Act.NONE, Act.HOLD):
        return None
    if action.act is Act.CONCEPT:
        return CONCEPT
    if action.act is Act.ATTRIBUTE:
        return Act.ATTRIBUTE, Link(action.link.role)
    return Act.ATTACH if action.act is Act.GAP else action.act, action.link


class States:
    def __init__(self, start: str, networks: Mapping[str, tuple[Arc, ...]], lexicon: Lexicon) -> None:
        self._starts = {name: State() for name in networks}
        self._exits = {name: State() for name in networks}
        self.start = self._starts[start]
        self.needs: dict[Need, int] = {}
        self.registers: dict[str, int] = {}
        self.rules: list[Rule] = []
        for name, arcs in networks.items():
            self._link(name, arcs, lexicon)
        self.copies = any(rule.arc.open_value for rule in self.rules)
        self._find_ahead(self._exits[start])
        self._find_live()
        self._find_meets()
        self._find_folds()

    def _link(self, name: str, arcs: tuple[Arc, ...], lexicon: Lexicon) -> None:
        states = defaultdict(State, {0: self._starts[name]})
        for index, arc in enumerate(arcs):
            target = self._exits[name] if arc.kind is Kind.POP else states[arc.target]
            rule = Rule(name, index, arc, states[arc.source], target)
            if arc.kind is Kind.PUSH:
                rule.callee = self._starts[arc.label]
            elif arc.kind is Kind.WORD and not arc.open_value:
                rule.words = lexicon.classes[arc.label]
            if need := need_of(arc.action):
                rule.need = self.needs.setdefault(need, NO_ARC << len(self.needs) + 1)
            rule.source.rules.append(rule)
            self.rules.append(rule)

    def _silent_rules(self) -> tuple[set[Rule], set[State]]:
        """The arcs that may take no token, and the states from which a call may end without one."""
        silent = {rule for rule in self.rules if rule.kind is not Kind.WORD or (rule.words and rule.words.silent)}
        waiting = defaultdict(list)
        for rule in silent:
            waiting[rule.target].append(rule)
            waiting[rule.callee or rule.target].append(rule)
        queue = list(self._exits.values())
        ending = set(queue)
        for state in queue:
            for rule in waiting[state]:
                if rule.source not in ending and rule.target in ending and (rule.callee or rule.target) in ending:
                    ending.add(rule.source)
                    queue.append(rule.source)
        return {rule for rule in silent if not rule.callee or rule.callee in ending}, ending

    def _find_ahead(self, last: State) -> None:
        silent, ending = self._silent_rules()
        calls = [(rule.callee, rule.source) for rule in self.rules if rule.callee]
        first = _spread(
            [(rule.source, rule.classes) for rule in self.rules], calls + [(it.target, it.source) for it in silent]
        )
        returns = [(rule, self._exits[rule.arc.label]) for rule in self.rules if rule.callee]
        follow = _spread(
            [(last, END_BIT), *[(callee, first[rule.target]) for rule, callee in returns]],
            [(self._exits[rule.network], callee) for rule, callee in returns if rule.target in ending],
        )
        for rule in self.rules:
            for state in rule.source, rule.target:
                state.ahead = first[state] | (follow[self._exits[rule.network]] if state in ending else 0)

    def _find_live(self) -> None:
        seeds = []
        for rule in self.rules:
            arc = rule.arc
            pairs = (*arc.registers, *arc.agrees, *(arc.open_value.traits if arc.open_value else ()))
            seeds.append((rule.source, self._mask([*[name for name, _ in pairs], *arc.given, *arc.missing])))
            if rule.words:
                seeds.append((rule.source, self._mask(rule.words.registers)))
            elif rule.callee:
                seeds.append((self._exits[arc.label], self._mask([theirs for _, theirs in arc.agrees])))
        for state, mask in _spread(seeds, [(rule.target, rule.source) for rule in self.rules]).items():
            state.live = mask

    def _find_meets(self) -> None:
        flows = [(rule.target, rule.source) for rule in self.rules]
        flows += [(rule.callee, rule.source) for rule in self.rules if rule.callee and rule.act is Act.NONE]
        for state, mask in _spread([(rule.source, rule.need) for rule in self.rules], flows).items():
            state.meets = mask
            needs = {rule.need for rule in state.rules}
            state.next = 0 if 0 in needs else sum(needs)

    def _find_folds(self) -> None:
        entrances = Counter(self._starts.values())
        for rule in self.rules:
            entrances[rule.target] += max(1, len(rule.words.silent)) if rule.words else 1
        for state, count in entrances.items():
            state.folds = bool(state.rules) and (count == 1 or [rule.kind for rule in state.rules] == [Kind.POP])

    def _mask(self, names: Iterable[str]) -> int:
        mask = 0
        for name in names:
            mask |= self.registers.setdefault(name, 1 << len(self.registers))
        return mask


def _spread(seeds: list[tuple[State, int]], flows: list[tuple[State, State]]) -> dict[State, int]:
    """The least masks that hold their seeds, where each flow's second state has all that its first has."""
    masks: dict[State, int] = defaultdict(int)
    onward = defaultdict(list)
    for state, mask in seeds:
        masks[state] |= mask
    for source, target in flows:
        onward[source].append(target)
    stack = list(masks)
    while stack:
        state = stack.pop()
        for other in onward.get(state, ()):
            if masks[state] & ~masks[other]:
                masks[other] |= masks[state]
                stack.append(other)
    return masks
