"""How many nats it takes to describe a phrase's words, given its node and all the other phrases.

A phrase is told from left to right: whether a function word comes next, which one, and otherwise which of the head and
the children. Each step is predicted in several contexts, such as the node's attributes or the word before.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from arcspeak_server.learners.corpus.graphs.align.evidence import Evidence, Step, Steps
from arcspeak_server.learners.corpus.graphs.samples import CLAUSE, Node
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.meaning import Link


class Head(NamedTuple):
    key: str


Items = tuple[str | Head | Link, ...]
"""Function words, a head and the links of children, in order."""


class Setting(NamedTuple):
    """What is known of a phrase before its words."""

    network: str
    concept: str
    link: Link
    attributes: tuple[Hashable, ...]
    controller: Hashable
    """What its words may agree with."""
    governor: str


def setting_of(nodes: Sequence[Node], node: Node, subject: Link | None) -> Setting:
    above = nodes[node.parent] if node.parent >= 0 else None
    own = next((nodes[it] for it in node.children if nodes[it].link == subject and node.network == CLAUSE), None)
    other = above if node.link.inverse else own
    controller = other and (other.concept, other.attributes)
    return Setting(
        node.network,
        node.concept,
        node.link,
        (*node.attributes, *node.shares),
        controller,
        above.concept if above else "",
    )


class Description(Evidence):
    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        self._new_word = 1 / (vocabulary + 1)
        self._steps: dict[tuple[Setting, Items], Steps] = {}

    def steps(self, setting: Setting, items: Items) -> Steps:
        found = self._steps.get((setting, items))
        if found is None:
            found = self._steps[setting, items] = self.numbered(self._told(setting, items))
        return found

    def _told(self, setting: Setting, items: Items) -> list[Step]:
        network, concept, link, attributes, controller, governor = setting
        head = next((it.key for it in items if isinstance(it, Head)), "")
        senses = [
            concept,
            (concept, link),
            (concept, link, attributes),
            (concept, link, governor),
            (concept, attributes, controller),
        ]
        steps = [Step(1, 0.9 if head else 0.1, bool(head), "headed", [*senses, (network, link)])]
        if head:
            steps += [Step(0.5, self._new_word, head[:size], size, senses) for size in (3, 99)]
        kinds = [it if isinstance(it, Link) else "*" if isinstance(it, Head) else "" for it in items]
        last: Hashable = None
        anchor: Hashable = None
        said: tuple[str, ...] = ()
        run = 0
        for at in range(len(items) + 1) if items else ():
            rest = frozenset(kinds[at:]) - {""}
            place = anchor, run, "*" in rest
            contexts = [
                (1, last, rest),
                (2, last, link, place[2]),
                (3, said, link, rest),
                (4, place, link, attributes, rest),
                (5, place, link, concept),
                (6, place, link, governor),
                *((7, place, it) for it in attributes),
            ]
            item = items[at] if at < len(items) else None
            steps.append(Step(1, 0.3 if isinstance(item, str) else 0.7, isinstance(item, str), network, contexts))
            if isinstance(item, str):
                contexts = [*contexts, (8, place, controller), (9, place, concept, attributes), (10,)]
                steps.append(Step(SETTINGS.first_letter, 0.05, item[0], (network, "letter"), contexts))
                steps.append(
                    Step(
                        SETTINGS.which_word,
                        min(0.3, 20 * self._new_word),
                        item,
                        (network, item[0]),
                        [contexts[0], contexts[1], *contexts[-3:]],
                    )
                )
                last, said, run = item, (*said, item), run + 1
            elif item:
                if len(rest) > 1:
                    orders = [
                        (1, last, rest),
                        (2, anchor, rest),
                        (3, said, rest),
                        (4, link, attributes, rest),
                        (5, head, anchor, rest),
                    ]
                    steps.append(Step(1, 1 / len(rest), kinds[at], (network, "order"), orders))
                last = anchor = kinds[at]
                run = 0
        return steps
