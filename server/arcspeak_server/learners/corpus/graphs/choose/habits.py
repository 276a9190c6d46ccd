"""Each concept's own frames and places: the sets of roles that it takes, and the links that it hangs by.

They rank readings. A concept's counts are smoothed towards those of its whole network.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log

from arcspeak_server.atn.choices import OTHERWISE, Habits
from arcspeak_server.atn.compiled.choosers import weight_of
from arcspeak_server.atn.phrases import HEAD, Phrase, child_slot, filler_of, frame_of
from arcspeak_server.learners.corpus.graphs.bracket.pieces import is_mark
from arcspeak_server.learners.corpus.graphs.samples import Sample
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.meaning import Link


def habits_of(network: str, samples: Sequence[Sample]) -> tuple[Habits, Habits, Habits]:
    """Frames, places and fillers."""
    nodes = [
        (node, [it.nodes[child] for child in node.children])
        for it in samples
        for node in it.nodes
        if node.network == network
    ]
    frames = []
    for node, children in nodes:
        links = [
            *(child.link for child in children),
            *(link for link, _ in node.shares),
            *[Link(node.link.role)] * node.link.inverse,
        ]
        frames.append((node.concept, frame_of(map(child_slot, links))))
    places = [(node.concept, node.link.label) for node, _ in nodes]
    fillers = [(node.concept, child.link, child.network) for node, children in nodes for child in children]
    return _smoothed(frames, 1.0), _smoothed(places, SETTINGS.place_weight), _fillers(fillers)


def _fillers(uses: Sequence[tuple[str, Link, str]]) -> Habits:
    """Only for the links that lead to several networks."""
    rows: dict[str, dict[str, float]] = defaultdict(dict)
    for link in sorted({link for _, link, _ in uses}):
        own = [(concept, filler_of(link, network)) for concept, other, network in uses if other == link]
        if len(fillers := sorted({filler for _, filler in own})) > 1:
            habits = _smoothed(own, 1.0)
            for concept in habits:
                rows[concept] |= {filler: round(weight_of(habits, concept, filler), 2) for filler in fillers}
    return dict(sorted(rows.items()))


def not_in_modifiers(phrases: Sequence[Phrase]) -> frozenset[str]:
    """Where many modifiers are met and none has a child, they are adjectives, and have only the slots met in them.

    No modifier has a mark that only other phrases have, such as that of a question.
    """
    slots: dict[bool, set[str]] = {False: set(), True: set()}
    for phrase in phrases:
        own = {slot for slot, _ in phrase.items}
        slots[phrase.link.inverse] |= own if HEAD in own else {*own, ""}
    modifiers = [phrase for phrase in phrases if phrase.link.inverse]
    are_adjectives = len(modifiers) >= SETTINGS.many_modifiers and not any(it.children for it in modifiers)
    return frozenset(it for it in slots[False] - slots[True] if are_adjectives or (it and is_mark(it) and modifiers))


def _smoothed(uses: Iterable[tuple[str, str]], weight: float) -> Habits:
    """By Witten and Bell's method: a concept is the likelier to take a new habit, the more habits it has."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for concept, habit in uses:
        counts[concept][habit] += 1
    common = Counter(habit for own in counts.values() for habit in own)
    shares = {habit: count / common.total() for habit, count in common.items()}
    rows = {"": shares | {OTHERWISE: SETTINGS.unseen_habit / common.total()}}
    for concept, own in counts.items():
        total = own.total() + len(own)
        rows[concept] = {habit: (count + len(own) * shares[habit]) / total for habit, count in own.items()}
        rows[concept][OTHERWISE] = len(own) / total
    return {
        concept: {habit: round(weight * log(it), 2) for habit, it in sorted(row.items())}
        for concept, row in sorted(rows.items())
    }
