"""Finds concepts that have two roles the other way round: "I like it" is "it pleases me" in French.

The networks then take such a concept with the two swapped. All that other verbs show of subjects, such as their place,
their case and the verb's agreement with them, holds for it too.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from arcspeak_server.atn.phrases import child_slot
from arcspeak_server.atn.turns import Turns, turned_role
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, phrases_of
from arcspeak_server.learners.corpus.graphs.samples import Sample
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.meaning import Link


def turns_in(lessons: Sequence[Bracketed]) -> Turns:
    orders: dict[tuple[str, str], dict[str, Counter[bool]]] = defaultdict(lambda: defaultdict(Counter))
    subjects: Counter[str] = Counter()
    for node, pieces in phrases_of(lessons):
        roles = [piece.slot[1:] for piece in pieces if piece.slot[:1] == ">"]
        subjects.update(roles if node.parent < 0 else ())
        for one, other in combinations(roles, 2):
            orders[min(one, other), max(one, other)][node.concept][one < other] += 1
    subject = max(sorted(subjects), key=subjects.__getitem__, default="")
    turns = {}
    for pair, by_concept in sorted(orders.items()):
        total = sum(by_concept.values(), Counter[bool]())
        for concept, own in (
            by_concept.items() if subject in pair and len(by_concept) > SETTINGS.unturned_concepts else ()
        ):
            order, count = own.most_common(1)[0]
            others = total - own
            if (
                count >= max(SETTINGS.turned_uses, SETTINGS.turned_share * own.total())
                and others[not order] >= SETTINGS.turned_share * others.total()
            ):
                turns[concept] = pair
    return dict(sorted(turns.items()))


def turned_sample(sample: Sample, turns: Turns) -> Sample:
    nodes = list(sample.nodes)
    for at, node in enumerate(nodes[1:], 1):
        source = node if node.link.inverse else nodes[node.parent]
        nodes[at] = node._replace(link=Link(turned_role(turns, source.concept, node.link.role), node.link.inverse))
    return replace(sample, nodes=tuple(nodes))


def with_turns(lessons: Sequence[Bracketed], turns: Turns) -> list[Bracketed]:
    """Leaves out a lesson in which such a concept shares a node, or one is held through it: their routes name roles."""
    found = []
    for lesson in lessons:
        sample = turned_sample(lesson.sample, turns)
        if sample.nodes == lesson.sample.nodes:
            found.append(lesson)
        elif not any(node.shares for node in sample.nodes) and not any(it.isdecimal() for it in lesson.placings):
            phrases = tuple(
                tuple(
                    it._replace(slot=child_slot(sample.nodes[it.node].link)) if it.slot[:1] == ">" else it for it in own
                )
                for own in lesson.phrases
            )
            found.append(Bracketed(sample, phrases, lesson.placings))
    return found
