"""How likely each word of a lesson is to belong to each of its nodes, by what the other lessons show.

A node has at most one head word, which its concept gives. Its other words have causes: an attribute, a role or a kind
of concept each brings certain words at a certain rate, and the rates add up. Every estimate leaves out the word that it
is for, so that no word is evidence for itself. There is one cell for each word and node of one lesson.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache

import numpy as np
from scipy import linalg, sparse

from arcspeak_server.learners.corpus.graphs.align.words import Worded
from arcspeak_server.learners.corpus.graphs.decisions.likeness import (
    Floats,
    Integers,
    incidence,
    numbered,
    spelling_likeness,
)
from arcspeak_server.learners.corpus.graphs.samples import CLAUSE, Node, subject_link
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

_AGREEMENT, _CHILD = "agreement", "child"
_STIFFNESS = {"concept": 3.0, "attribute": 0.3, "class": 1.0, "link": 0.3, "frame": 20.0, "in role": 20.0, _CHILD: 1.5}
"""How much evidence it takes for a kind of cause to change the number of words that a node is expected to have."""

_NEVER = 1e-9


class Statistics:
    def __init__(self, lessons: Sequence[Worded], classes: Sequence[frozenset[str]]) -> None:
        nodes = [node for lesson in lessons for node in lesson.sample.nodes]
        words, self._vocabulary = numbered(word.key for lesson in lessons for word in lesson.words)
        self._likeness = spelling_likeness(list(self._vocabulary))
        self.firsts: list[tuple[int, int]] = []
        """For each lesson, its first cell and its first node."""
        self._token, self._node = self._cells(lessons)
        self._word = words[self._token]
        self._allowed, self._can_head = self._limits(lessons)
        self._network = numbered(node.network for node in nodes)[0][self._node]
        self._senses = [
            numbered(node.concept for node in nodes)[0],
            numbered((node.concept, node.link) for node in nodes)[0],
            numbered((node.concept, node.link, node.attributes) for node in nodes)[0],
        ]
        self._find_causes(lessons, classes)
        self._higher = np.array([0.93 if it.children and it.network == CLAUSE else 1 for it in nodes])[self._node]
        strength, self.telling = self._associations(lessons)
        """`telling` is how surely the word implies the node's concept."""
        self.strengths = strength
        self.head = strength**3 / (np.bincount(self._node, strength**3)[self._node] + 1e-3)
        self.head /= np.maximum(1, np.bincount(self._token, self.head))[self._token]
        self.other = np.zeros(len(self.head))
        """With `head`: how far the word is thought to be the node's head, and another word of it."""
        self.silent = np.full(len(nodes), 0.1)
        self._blame: Floats = np.zeros(0)
        self._counted: Floats = np.zeros(0)

    def _cells(self, lessons: Sequence[Worded]) -> tuple[Integers, Integers]:
        tokens, nodes = [], []
        cell = token = node = 0
        for lesson in lessons:
            width, height = len(lesson.words), len(lesson.sample.nodes)
            self.firsts.append((cell, node))
            tokens.append(np.tile(np.arange(token, token + width), height))
            nodes.append(np.repeat(np.arange(node, node + height), width))
            cell, token, node = cell + width * height, token + width, node + height
        return np.concatenate(tokens), np.concatenate(nodes)

    def _limits(self, lessons: Sequence[Worded]) -> tuple[Floats, Floats]:
        """A value that is spelled out is its own node's, and a closing mark the whole sentence's. Neither is a head."""
        allowed, can_head = [], []
        for lesson in lessons:
            marks = [not any(map(str.isalnum, word.key)) for word in lesson.words]
            for node in lesson.sample.nodes:
                for at, (word, is_mark) in enumerate(zip(lesson.words, marks, strict=True)):
                    if word.copy:
                        allowed.append((word.copy.role, word.copy.value) in node.attributes)
                    else:
                        allowed.append(node.parent < 0 or not is_mark or at + 1 < len(marks))
                    can_head.append(0 if word.copy else 0.01 if is_mark else 1)
        return np.array(allowed) + _NEVER, np.array(can_head) + _NEVER

    def _find_causes(self, lessons: Sequence[Worded], classes: Sequence[frozenset[str]]) -> None:
        controller = subject_link(lesson.sample.nodes for lesson in lessons)
        kinds = cache(lambda concept: [number for number, members in enumerate(classes) if concept in members])
        listed = [
            _causes(it.sample.nodes, node, kinds(node.concept), controller)
            for it in lessons
            for node in it.sample.nodes
        ]
        counts = Counter(cause for causes in listed for cause in causes)
        least = 2 + (len(lessons) > 400)
        listed = [[it for it in causes if counts[it] >= least or it[0] == "concept"] for causes in listed]
        matrix, numbers = incidence(listed)
        self._chances = matrix.sum(0)
        giving = matrix[:, [cause[0] != _CHILD for cause in numbers]]
        kept = [cause for cause in numbers if cause[0] != _CHILD]
        self._cell, self._cause = (it.astype(np.int64) for it in giving[self._node].tocoo().coords)
        self._occasions = giving.sum(0)[self._cause] + 2
        self._agreeing = np.array([cause[0] == _AGREEMENT for cause in kept])[self._cause]
        pairs, self._pair = np.unique(self._cause * len(self._vocabulary) + self._word[self._cell], return_inverse=True)
        self._pairs = np.divmod(pairs, len(self._vocabulary))
        counting = sorted((it for it in numbers if it[0] != _AGREEMENT), key=lambda it: -counts[it])[
            : SETTINGS.most_causes
        ]
        self._design = design = matrix[:, [numbers[cause] for cause in counting]]
        self._inverse = linalg.inv((design.T @ design).toarray() + np.diag([_STIFFNESS[it[0]] for it in counting]))
        blocks = [design[start : start + 2000] for start in range(0, design.shape[0], 2000)]
        self._leverage = np.concatenate([block.multiply(block @ self._inverse).sum(1) for block in blocks])

    def _associations(self, lessons: Sequence[Worded]) -> tuple[Floats, Floats]:
        """By Dice's coefficient, for the piece of the word and the sense of the node that go together best."""
        pieces = {word: _pieces(word) for word in self._vocabulary}
        where: dict[Hashable, int] = defaultdict(int)
        for number, lesson in enumerate(lessons):
            things = {piece for word in lesson.words for piece in pieces[word.key]}
            for thing in things.union(*map(_senses, lesson.sample.nodes)):
                where[thing] |= 1 << number
        sets = {word: [(it, it.bit_count()) for it in {where[piece] for piece in own}] for word, own in pieces.items()}

        @cache
        def measure(word: str, sense: Hashable) -> tuple[float, float]:
            having = where[sense]
            size = having.bit_count()
            prior, best = size / (len(lessons) + 1), (0.0, 0.0)
            for lessons_with, count in sets[word]:
                both = (lessons_with & having).bit_count()
                telling = max(0.02, ((both + prior) / (count + 1) - prior) / (1 - prior))
                best = max(best, (telling * 2 * both / (count + size + 2), telling))
            return best

        cells = [
            (max(measure(word.key, sense)[0] for sense in senses), measure(word.key, senses[0])[1])
            for lesson in lessons
            for senses in map(_senses, lesson.sample.nodes)
            for word in lesson.words
        ]
        strength, telling = np.array(cells).T
        strength = strength * self._can_head + _NEVER
        best = np.zeros(len(self._senses[0]))
        np.maximum.at(best, self._node, strength)
        return strength, telling * (strength / best[self._node]) ** (4 * best[self._node])

    def share_out(self, agreement: bool) -> None:
        """Give the words that are not heads to nodes afresh, by their causes alone and wherever they stand."""
        self._counted = (agreement | ~self._agreeing).astype(float)
        self._blame = self._counted / np.bincount(self._cell, self._counted)[self._cell]
        free = (1.001 - np.bincount(self._token, self.head))[self._token]
        self.other = free * self._allowed / np.bincount(self._token, self._allowed)[self._token]
        for _ in range(12):
            rates = self._rates() * self._higher * self._loyalty() ** 0.25
            self.other = free * rates / np.bincount(self._token, rates)[self._token]

    def _rates(self) -> Floats:
        other = self.other[self._cell]
        counts = np.bincount(self._pair, other * self._blame)
        shape = len(self._chances), len(self._vocabulary)
        similar = sparse.csr_array((np.minimum(counts, 1), self._pairs), shape) @ self._likeness
        similar.sort_indices()
        prior = (0.05 * similar[self._pairs])[self._pair]
        for _ in range(2):
            mine = other * self._blame
            others = np.maximum(np.bincount(self._pair, mine)[self._pair] - mine, 0)
            rates = ((others + prior) / self._occasions + 1e-7) * self._counted
            total = np.bincount(self._cell, rates)
            self._blame = rates / total[self._cell]
        found: Floats = total * self._allowed
        return found

    def _loyalty(self) -> Floats:
        """A word prefers the network that has most of its other uses."""
        size = len(self._vocabulary)
        uses = np.bincount(self._network * size + self._word, self.other, 2 * size).reshape(-1, size)
        found: Floats = (uses[self._network, self._word] - self.other + 0.5) / (uses.max(0)[self._word] + 0.5)
        return found

    def _heads(self) -> tuple[Floats, Floats]:
        """For each cell, the chance of its word as the head; for each node, that of no head."""
        size, chance = len(self._vocabulary), np.zeros(0)
        silent: Floats = np.full(len(self.silent), 0.02)
        for senses in self._senses:
            sense, uses = senses[self._node], np.bincount(senses)
            pairs, pair = np.unique(sense * size + self._word, return_inverse=True)
            counts = np.bincount(pair, self.head)
            if not len(chance):  # a new form is likely to be spelled like a known one
                forms = sparse.csr_array((np.minimum(counts, 1), np.divmod(pairs, size)), (len(uses), size))
                similar = (forms @ self._likeness)[np.divmod(pairs, size)][pair]
                chance = 0.2 * similar / (forms.sum(1)[sense] + 1) + 0.05 / size
            chance = (np.maximum(counts[pair] - self.head, 0) + 3 * chance) / (uses[sense] + 2)
            silent = (np.maximum(np.bincount(senses, self.silent)[senses] - self.silent, 0) + 2 * silent) / (
                uses[senses] + 1
            )
        return chance * self.telling * self._can_head, silent

    def scores(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Logarithms: of each cell as a head and as another word, and of each node's having no head. Last comes each
        node's expected number of other words, by ridge regression."""
        (head, silent), other = self._heads(), self._rates() * self._loyalty() ** 2
        counts = np.bincount(self._node, self.other)
        fitted = self._design @ (self._inverse @ (self._design.T @ counts))
        expected = np.maximum((fitted - self._leverage * counts) / (1 - self._leverage), 0)
        return np.log(head), np.log(other), np.log(silent), expected

    def move_towards(self, head: Floats, other: Floats, silent: Floats, step: float) -> None:
        self.head += step * (head - self.head)
        self.other += step * (other - self.other)
        self.silent += step * (silent - self.silent)


def _pieces(word: str) -> set[Hashable]:
    """What might be its stem."""
    return {word, *(word[start:end] for start in range(3) for end in range(start + 3, min(len(word), 16) + 1))}


def _senses(node: Node) -> list[Hashable]:
    """What a head word may stand for: the concept or, as a pronoun does, the concept in one use."""
    concept = node.concept
    if node.children:
        return [(concept,)]
    return [(concept,), (concept, node.link), (concept, "", node.attributes), (concept, node.link, node.attributes)]


def _causes(nodes: Sequence[Node], node: Node, classes: list[int], controller: object) -> list[tuple[str, object]]:
    """What may make a node say a word. Children bear only on how many words, and agreement only on which."""
    own: list[tuple[str, object]] = [("concept", node.concept), *(("class", number) for number in classes)]
    own += [("attribute", attribute) for attribute in node.attributes]
    own += [("attribute", share) for share in node.shares]
    links = tuple(sorted(nodes[child].link for child in node.children))
    causes = [*own, ("link", (node.link, node.network)), ("frame", (node.network, node.attributes, links))]
    causes += [("in role", (node.link, cause)) for cause in own]
    for child in map(nodes.__getitem__, node.children):
        causes.append((_CHILD, child.link))
        if node.network == CLAUSE and not child.children:
            causes.append((_CHILD, (child.link, child.concept)))
        if node.network == CLAUSE and child.link == controller:
            person = None if child.children else child.concept, child.attributes
            causes += [(_AGREEMENT, (cause, it)) for cause in own for it in (person, child.concept, *child.attributes)]
    return list(dict.fromkeys(causes))
