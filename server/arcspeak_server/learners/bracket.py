"""Anderson's BRACKET: the phrase structure of a sentence, found from its meaning.

The content words pick out the part of the scene that is spoken of, the prototype structure. By the graph deformation
condition, that graph can be bent into a tree over the words with no branches crossing. The tree is the bracketing.

Where a word could name either of two nodes there may be several trees. The most familiar one wins.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence, Set
from typing import NamedTuple

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning import Link, Meaning
from arcspeak_server.meaning.ham import SUBJECT, arguments

MAX_CONTENT_WORDS = 100
MAX_EFFORT = 300_000
"""Partial phrases tried for one sentence. Only a scene with many nodes of one concept needs more than hundreds."""

BEAM = 32
"""Ways kept of covering the same words. More are slower, and matter only among many nodes of one concept."""

UNFAMILIAR = 10
"""The cost of an order that no earlier lesson showed. It outweighs the two preferences, which cost 1 each: that the
subject comes before its predicate, and that a modifier with arguments comes after its noun."""


class Sense(NamedTuple):
    """What a content word means: a concept or, with a role, the literal of an attribute."""

    value: str
    role: str | None = None


class Term(NamedTuple):
    """A word, or several that are one unit."""

    text: str
    senses: tuple[Sense, ...] = ()
    """Those that it may have; in a phrase, the one that it has. A function word has none."""


class Phrase(NamedTuple):
    """One level of bracketing: all that is said of one node."""

    node: int
    link: Link | None
    """From the phrase around it."""
    is_noun_phrase: bool
    items: tuple["Term | Phrase", ...]


Order = tuple[str, Link, bool, bool]
"""A head word (or none), a link from it, whether that phrase comes first, and whether it is a single word."""


class Bracketing(NamedTuple):
    phrase: Phrase
    orders: frozenset[Order]
    """To be passed as familiar with later sentences."""
    left_out: tuple[str, ...]
    """What the scene holds beyond the prototype structure."""


def is_head(item: Term | Phrase) -> bool:
    return isinstance(item, Term) and bool(item.senses) and item.senses[0].role is None


def bracket(
    terms: Sequence[Term],
    scene: Meaning,
    nouns: Collection[str] = (),
    familiar: Set[Order] = frozenset(),
    *,
    guess_main: bool = False,
    check: Callable[[], None] = lambda: None,
) -> Bracketing:
    """The scene's top is the main proposition, unless no word names it or `guess_main` is set.

    With no `nouns`, a node that no edge leaves is taken for a thing.
    """
    scene = scene.canonical()
    search = _Search([term for term in terms if term.senses], scene, nouns, familiar, check)
    named = [node for node in range(len(scene.concepts)) if node in search.named]
    found = [tree for node in (named if guess_main or 0 not in named else [0]) for tree in search.whole(node)]
    if not found:
        raise InvalidInputError(
            "the sentence breaks the graph deformation condition: its meaning cannot be laid out as one tree over "
            "its content words without branches crossing"
        )
    propositions = arguments(scene)
    best = min(found, key=lambda tree: (tree.phrase.node not in propositions, _height(tree.phrase), tree.cost))
    orders = frozenset(order for phrase in _levels(best.phrase) for order in _orders(phrase))
    return Bracketing(_with_function_words(best.phrase, terms), orders, _left_out(scene, best))


class _Tree(NamedTuple):
    cost: int
    used: int
    """One bit for each node, and then each attribute, that has its word."""
    phrase: Phrase


class _Search:
    """A chart of the phrases that each node can head, from each content word on."""

    def __init__(
        self, words: list[Term], scene: Meaning, nouns: Collection[str], familiar: Set[Order], check: Callable[[], None]
    ) -> None:
        if len(words) > MAX_CONTENT_WORDS:
            raise LimitError("the number of content words in a sentence to be bracketed", MAX_CONTENT_WORDS)
        self.familiar, self.check = familiar, check
        self.effort = 0
        self.referents = _referents(words, scene)
        self.named = {node for referents in self.referents for node in referents if is_head(referents[node][0][1])}
        self.neighbours: dict[int, list[tuple[Link, int]]] = defaultdict(list)
        for source, role, target in scene.edges:
            if source in self.named and target in self.named:
                self.neighbours[source].append((Link(role), target))
                self.neighbours[target].append((Link(role, True), source))
        if nouns:
            self.things = {node for node in self.named if scene.concepts[node] in nouns}
        else:
            self.things = self.named - {source for source, _, _ in scene.edges}
        self.chart: dict[tuple[int, int, int], dict[int, list[_Tree]]] = {}

    def whole(self, node: int) -> list[_Tree]:
        return self._phrases(node, 0, 0).get(len(self.referents), [])

    def _phrases(self, node: int, above: int, start: int) -> dict[int, list[_Tree]]:
        """By where they end. `above` has a bit for each node that the phrase lies within."""
        key = (node, above, start)
        if key in self.chart:
            return self.chart[key]
        self.check()
        self.chart[key] = complete = {}
        partial: dict[int, list[_Tree]] = defaultdict(list)
        partial[start].append(_Tree(0, 0, Phrase(node, None, node in self.things, ())))
        last = len(self.referents)
        while partial and above.bit_count() < last:
            position = min(partial)
            trees = _best(partial.pop(position))
            headed = [
                tree._replace(cost=tree.cost + self._cost(tree.phrase)) for tree in trees if tree.used >> node & 1
            ]
            if headed:
                complete[position] = headed
            for end, cost, used, item in self._items(node, above, position) if position < last else ():
                self._spend(len(trees))
                for tree in trees:
                    if not tree.used & used:
                        phrase = tree.phrase._replace(items=(*tree.phrase.items, item))
                        partial[end].append(_Tree(tree.cost + cost, tree.used | used, phrase))
        return complete

    def _items(self, node: int, above: int, start: int) -> list[tuple[int, int, int, Term | Phrase]]:
        """What can come next in the node's phrase: its end, its cost, the bits that it uses, and itself."""
        items: list[tuple[int, int, int, Term | Phrase]] = [
            (start + 1, 0, 1 << bit, term) for bit, term in self.referents[start].get(node, ())
        ]
        above |= 1 << node
        self._spend(len(self.neighbours[node]))
        for link, other in self.neighbours[node]:
            if not above >> other & 1:
                for end, trees in self._phrases(other, above, start).items():
                    items += [(end, tree.cost, tree.used, tree.phrase._replace(link=link)) for tree in trees]
        return items

    def _cost(self, phrase: Phrase) -> int:
        cost = 0
        for order in _orders(phrase):
            word, link, first, single = order
            cost += UNFAMILIAR * (order not in self.familiar)
            if not word:
                cost += (first and not single) if phrase.is_noun_phrase else (link == Link(SUBJECT) and not first)
        return cost

    def _spend(self, effort: int) -> None:
        self.effort += effort
        if self.effort > MAX_EFFORT:
            raise LimitError("the effort of bracketing one sentence", MAX_EFFORT)


def _referents(words: list[Term], scene: Meaning) -> list[dict[int, list[tuple[int, Term]]]]:
    """For each word, by node: the bit of each part of that node that the word may name, and the word in that sense."""
    parts: dict[Sense, list[tuple[int, int]]] = defaultdict(list)
    for node, concept in enumerate(scene.concepts):
        parts[Sense(concept)].append((node, node))
    for bit, (node, role, value) in enumerate(scene.attributes, len(scene.concepts)):
        parts[Sense(value, role)].append((node, bit))
    if not words:
        raise InvalidInputError("the sentence has no word with a known meaning")
    referents = []
    for word in words:
        by_node = defaultdict(list)
        for sense in sorted(word.senses, key=lambda sense: sense.role is not None):
            for node, bit in parts[sense]:
                by_node[node].append((bit, Term(word.text, (sense,))))
        if not by_node:
            raise InvalidInputError(f"the word {word.text!r} names nothing in the meaning")
        referents.append(dict(by_node))
    return referents


def _best(trees: list[_Tree]) -> list[_Tree]:
    """The cheapest few, with one for all those that use the same parts and have their links in the same order."""
    distinct: dict[tuple[object, ...], _Tree] = {}
    for tree in sorted(trees, key=lambda tree: tree.cost):
        outline = [item.link if isinstance(item, Phrase) else is_head(item) for item in tree.phrase.items]
        distinct.setdefault((tree.used, *outline), tree)
    return list(distinct.values())[:BEAM]


def _orders(phrase: Phrase) -> list[Order]:
    place, head = next((at, item) for at, item in enumerate(phrase.items) if isinstance(item, Term) and is_head(item))
    orders: list[Order] = []
    for position, item in enumerate(phrase.items):
        if isinstance(item, Phrase) and item.link:
            orders.append(("", item.link, position < place, phrase.is_noun_phrase and len(item.items) == 1))
            if not phrase.is_noun_phrase:
                orders.append((head.text, item.link, position < place, False))
    return orders


def _levels(top: Phrase) -> list[Phrase]:
    phrases = [top]
    for phrase in phrases:
        phrases += [item for item in phrase.items if isinstance(item, Phrase)]
    return phrases


def _height(phrase: Phrase) -> int:
    """The most central proposition is the one under which the tree is lowest."""
    return 1 + max((_height(item) for item in phrase.items if isinstance(item, Phrase)), default=0)


def _left_out(scene: Meaning, tree: _Tree) -> tuple[str, ...]:
    edges = {
        (item.node, item.link.role, phrase.node) if item.link.inverse else (phrase.node, item.link.role, item.node)
        for phrase in _levels(tree.phrase)
        for item in phrase.items
        if isinstance(item, Phrase) and item.link
    }
    parts = [*scene.concepts, *[f":{role} {value}" for _, role, value in scene.attributes]]
    return tuple(
        [part for bit, part in enumerate(parts) if not tree.used >> bit & 1]
        + [
            f"the {role} of {scene.concepts[source]}"
            for source, role, target in scene.edges
            if tree.used >> source & tree.used >> target & 1 and (source, role, target) not in edges
        ]
    )


def _with_function_words(top: Phrase, terms: Sequence[Term]) -> Phrase:
    """Function words join the level of the next content word, or the noun phrase that its modifier opens."""
    runs: list[list[Term]] = [[]]
    for term in terms:
        if term.senses:
            runs.append([])
        else:
            runs[-1].append(term)
    runs.reverse()

    def filled(phrase: Phrase) -> Phrase:
        items: list[Term | Phrase] = []
        for item in phrase.items:
            if isinstance(item, Term):
                items += [*runs.pop(), item]
                continue
            if phrase.is_noun_phrase and not items and not _opens_with_noun_phrase(item):
                items += runs[-1]
                runs[-1] = []
            items.append(filled(item))
        return phrase._replace(items=tuple(items))

    top = filled(top)
    return top._replace(items=(*top.items, *runs.pop()))


def _opens_with_noun_phrase(item: Term | Phrase) -> bool:
    return isinstance(item, Phrase) and (item.is_noun_phrase or _opens_with_noun_phrase(item.items[0]))


class Modifiers(NamedTuple):
    """MOD in the paper's rule: a list of propositions about a noun, which may be empty."""

    before_noun: bool
    phrases: list[Phrase]


def noun_phrase_parts(phrase: Phrase) -> list[Term | Modifiers]:
    """NP -> morphemes (MOD) noun morphemes (MOD). Both lists of modifiers are there even when they are empty."""
    parts: list[Term | Modifiers] = []
    before_noun, has_list = True, False
    for item in phrase.items:
        if isinstance(item, Phrase):
            if parts and isinstance(parts[-1], Modifiers):
                parts[-1].phrases.append(item)
            else:
                parts.append(Modifiers(before_noun, [item]))
            has_list = True
        elif is_head(item):
            parts += [item] if has_list else [Modifiers(True, []), item]
            before_noun, has_list = False, False
        else:
            parts.append(item)
    return parts if has_list else [*parts, Modifiers(False, [])]


def write_brackets(phrase: Phrase) -> str:
    """As the paper prints it: `((The () man (who robbed (the () bank ()))) had (a (bloody) nose ()))`."""
    return f"({_inside(phrase)})"


def _inside(phrase: Phrase) -> str:
    pieces = []
    for part in noun_phrase_parts(phrase) if phrase.is_noun_phrase else phrase.items:
        if isinstance(part, Modifiers):
            insides = [write_brackets(one) if one.is_noun_phrase else _inside(one) for one in part.phrases]
            pieces.append("(" + " (".join(insides) + ")" * max(1, len(insides)))
        else:
            pieces.append(part.text if isinstance(part, Term) else write_brackets(part))
    return " ".join(pieces)
