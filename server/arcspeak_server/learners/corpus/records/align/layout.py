"""What a lesson's tree demands of its sentence.

Once it is known where two neighbouring values are said, the tree fixes the roles of the words between them: the
objects and slots that close after the first, then a carrier or a separator, then those that open before the second.
Each of these is a step, which takes a run of words, often none.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.align import roles as kinds
from arcspeak_server.learners.corpus.records.align.roles import Concept, Phrase, Role, Roles
from arcspeak_server.learners.corpus.records.anchors import Example
from arcspeak_server.learners.corpus.records.cuts import Placed, Said
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import ITEM, Key, Node, Shapes, Sort

_BRACKETS = {"(": ")", "[": "]", "{": "}", "«": "»", "「": "」", "『": "』", '"': '"'}
FENCES = frozenset([*_BRACKETS, *_BRACKETS.values()])


class Use(NamedTuple):
    """A phrase in a role."""

    role: Role | None
    """None for a mere pause."""
    phrase: Phrase
    base: float
    fee: float


class Step:
    __slots__ = ("fee", "kind", "longest", "mode", "node", "role", "uses")

    def __init__(self, kind: str, node: Node, role: Role, fee: float, longest: int, mode: str = "") -> None:
        self.kind, self.node, self.role, self.fee, self.longest, self.mode = kind, node, role, fee, longest, mode
        self.uses: dict[tuple[int, int], Use | None] = {}


Segment = tuple[Step, int, int]


def value_label(key: Key, node: Node, name: str) -> str:
    """The words for a string serve it under any key; those for a number or a flag, under one."""
    return f"={node.code}" if node.code[0] == '"' and not key.mark else f"{name}={node.code}"


class Layout:
    def __init__(
        self, example: Example, stems: Mapping[str, str], shapes: Shapes, settings: Settings, pace: float
    ) -> None:
        """`pace` is the number of tokens in a word."""
        self.example, self.settings = example, settings
        sentence, tree = example.sentence, example.tree
        self.stems = tuple(stems[word] for word in sentence.words)
        self.longest = round(settings.longest_marker * pace)
        self.word_cost = settings.word_cost / pace
        self._pace = pace
        self.paths: dict[Node, tuple[Node, ...]] = {tree: (tree,)}
        self.keys: dict[Node, Key] = {}
        self.labels: dict[Node, str] = {}
        for owner, key, node in tree.walk():
            self.paths[node], self.keys[node] = (*self.paths[owner], node), key
            self.labels[node] = shapes.slots[owner.shape][key].label
        self.optional = {node for owner, key, node in tree.walk() if not shapes.slots[owner.shape][key].required}
        self.pauses = [sentence.is_pause(position) for position in range(len(self.stems))]
        self._may_cut = [self._is_boundary(position) for position in range(len(self.stems) + 1)]
        self._fenced = self._fences()
        self._steps: dict[tuple[str, Node, str], Step] = {}
        self._chains: dict[tuple[Node | None, Node | None], list[Step]] = {}
        self.roles: Roles

    def concepts(self) -> list[Concept]:
        """All that a word of this lesson could be there to say."""
        found: list[Concept] = [(kinds.SLOT, label) for label in self.labels.values()]
        for node in self.paths:
            if node.shape.sort == Sort.OBJECT:
                found.append((kinds.OBJECT, node.shape.name))
            elif len(node.parts) > 1:
                found.append((kinds.SEPARATOR, node.shape.name))
            elif node.shape.is_scalar and node not in self.example.sure:
                found.append((kinds.VALUE, self.value_label(node)))
        return list(dict.fromkeys(found))

    def free_words(self) -> list[str]:
        return [it for p, it in enumerate(self.stems) if p not in self.example.taken and not self.pauses[p]]

    def value_label(self, node: Node) -> str:
        return value_label(self.keys[node], node, self.labels[node])

    def step(self, kind: str, node: Node, mode: str = "") -> Step:
        """With a mode, it is the step of a value that the sentence spells out in that way."""
        if (kind, node, mode) not in self._steps:
            self._steps[kind, node, mode] = self._new_step(kind, node, mode)
        return self._steps[kind, node, mode]

    def _new_step(self, kind: str, node: Node, mode: str) -> Step:
        shape, depth = node.shape, len(self.paths[node]) - 1
        fee = self.settings.marker_fee * (1 + depth / 2) / self._pace
        if kind in (kinds.BEFORE, kinds.AFTER):
            is_whole_sum = self.keys[node].name == "1" and len(self.paths[node][-2].parts) == 1
            return Step(kind, node, self.roles[kind, self.labels[node]], 0 if is_whole_sum else fee, self.longest)
        if kind == kinds.SEPARATOR:
            return Step(kind, node, self.roles[kind, shape.name], 1 / self._pace, self.longest)
        if kind == kinds.VALUE:
            role = self.roles[kinds.MODE, shape.name] if mode else self.roles[kind, self.value_label(node)]
            if shape.sort == Sort.OBJECT:
                role = self.roles[kinds.OPENING, shape.name]
            return Step(kind, node, role, 0, self.longest * (1 + (shape.sort == Sort.OBJECT)), mode)
        is_wrapper = not shape.fixed and [part.shape.sort for _, part in node.parts] == [Sort.LIST]
        has_own_words = bool(shape.fixed) or (not depth and not is_wrapper)
        fee = 0 if has_own_words else 2 * fee + 2 * is_wrapper / self._pace
        longest = len(self.stems) if has_own_words or not depth else self.longest
        return Step(kind, node, self.roles[kind, shape.name], fee, longest)

    def chain(self, left: Node | None, right: Node | None) -> list[Step]:
        """The steps between two values. None stands for an end of the sentence."""
        if (left, right) not in self._chains:
            up, down = self.paths[left] if left else (), self.paths[right] if right else ()
            shared = sum(one is other for one, other in zip(up, down, strict=False))
            steps = []
            for node in reversed(up[shared:]):
                steps += [self.step(kinds.CLOSING, node)] * (node is not left and node.shape.sort == Sort.OBJECT)
                steps += [self.step(kinds.AFTER, node)] if node in self.keys else []
            if shared:
                owner = up[shared - 1]
                steps.append(self.step(kinds.MIDDLE if owner.shape.sort == Sort.OBJECT else kinds.SEPARATOR, owner))
            for node in down[shared:]:
                steps += [self.step(kinds.BEFORE, node)] if node in self.keys else []
                steps += [self.step(kinds.OPENING, node)] * (node is not right and node.shape.sort == Sort.OBJECT)
            self._chains[left, right] = steps or [self.step(kinds.OPENING, self.example.tree)]
        return self._chains[left, right]

    def use(self, step: Step, start: int, end: int) -> Use | None:
        """None if the step cannot take these words."""
        if (start, end) not in step.uses:
            step.uses[start, end] = self._use(step, start, end)
        return step.uses[start, end]

    def _use(self, step: Step, start: int, end: int) -> Use | None:
        kind, role, span = step.kind, step.role, range(start, end)
        if step.mode:
            return Use(role, (step.mode,), self.roles.base(role, (step.mode,)), 0.0)
        if not span:
            return Use(None if kind == kinds.MIDDLE else role, (), self.roles.base(role, ()), 0.0)
        if len(span) > step.longest or not (self._may_cut[start] and self._may_cut[end]):
            return None
        if any(
            p in self.example.taken or (p in self._fenced and (kind, step.node) not in self._fenced[p]) for p in span
        ):
            return None
        is_inner = step.node in self.keys
        is_tight = kind in (kinds.BEFORE, kinds.AFTER, kinds.VALUE) or (
            is_inner and kind in (kinds.OPENING, kinds.CLOSING)
        )
        if is_tight and (
            (self.pauses[start] and kind != kinds.CLOSING) or (self.pauses[end - 1] and kind != kinds.OPENING)
        ):
            return None
        is_carrier = kind in kinds.CARRIERS
        phrase = tuple(self.stems[p] for p in span if not (is_carrier and self.pauses[p]))
        fee = step.fee * len(phrase) + (len(span) - len(phrase)) * (
            self.settings.pause_fee + len(self.paths[step.node]) - 1
        )
        if kind == kinds.SEPARATOR:
            fee += self.word_cost * sum(map(self.roles.is_rare, phrase))
        if kind == kinds.MIDDLE:
            fee += self.settings.middle_fee * bool(phrase)
        return Use(role if phrase or kind != kinds.MIDDLE else None, phrase, self.roles.base(role, phrase), fee)

    def said(self, segments: Sequence[Segment]) -> Said:
        """The tree of spans that the segments stand for."""
        slots: dict[Node, list[Placed]] = {node: [] for node in self.paths}
        opened: dict[Node, tuple[int, int]] = {}
        modes = {
            step.node: step.mode or "phrase" * step.node.shape.is_scalar
            for step, _, _ in segments
            if step.kind == kinds.VALUE
        }
        for step, start, end in segments:
            node = step.node
            if step.kind == kinds.BEFORE:
                opened[node] = start, end
            elif step.kind == kinds.AFTER:
                value = Said(node, opened[node][1], start, modes.get(node, ""), tuple(slots[node]))
                slots[self.paths[node][-2]].append(Placed(self.keys[node], opened[node][0], end, value))
        return Said(self.example.tree, 0, len(self.stems), "", tuple(slots[self.example.tree]))

    def _is_boundary(self, position: int) -> bool:
        """A word is not parted from its apostrophe, nor at its hyphen, unless a value is spelled out beside it.

        After such a value, the apostrophe belongs to the suffix, as in "Ankara'da".
        """
        sentence, taken = self.example.sentence, self.example.taken

        def joins(at: int, marks: str) -> bool:
            inside = sentence.touches(at) and sentence.touches(at + 1) and sentence.words[at] in marks
            return inside and at - 1 not in taken and (marks == "'" or at + 1 not in taken)

        is_suffix = position - 2 in taken and position not in taken and sentence.touches(position - 1)
        if is_suffix and sentence.touches(position) and sentence.words[position - 1] == "'":
            return False
        return not (joins(position, "'") or joins(position, "-") or joins(position - 1, "-"))

    def _fences(self) -> dict[int, set[tuple[str, Node]]]:
        """Brackets and quotes are the markers of a node that has all the values between them, and no others."""
        example = self.example
        fenced: dict[int, set[tuple[str, Node]]] = {}
        stack: list[int] = []
        for position, word in enumerate(example.sentence.words):
            if position in example.taken:
                continue
            if stack and _BRACKETS[example.sentence.words[stack[-1]]] == word:
                start = stack.pop()
                inside = [it for it in example.sure if all(start < a < position for a, _, _ in example.anchors[it])]
                if nodes := self._fenced_in(inside, is_bracket=word in ")]}"):
                    fenced[start] = {(kinds.BEFORE, it) for it in nodes}
                    fenced[position] = {(kinds.AFTER, it) for it in nodes}
            elif word in _BRACKETS:
                stack.append(position)
        return fenced

    def _fenced_in(self, inside: Sequence[Node], is_bracket: bool) -> list[Node]:
        """Brackets are for an item that is itself a group, if one fits. Other fences are for the smallest node."""
        holders = [it for it in self.keys if all(it in self.paths[leaf] for leaf in inside)]
        outside = {it for leaf in self.example.sure.difference(inside) for it in self.paths[leaf]}
        groups = [
            it
            for it in holders
            if is_bracket and self.keys[it] == ITEM and it not in outside
            if [part.shape.sort for key, part in it.parts if not key.mark] == [Sort.LIST]
        ]
        return groups[-1 if inside else 0 :] or [it for it in holders if inside and it.shape.sort != Sort.LIST][-1:]
