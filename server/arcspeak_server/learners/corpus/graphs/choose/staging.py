"""Bracketed lessons as the phrases that the engine would build for them, so that tests learn from what they see."""

from collections.abc import Sequence
from typing import NamedTuple

from arcspeak_server.atn.phrases import IN_PLACE, UNSAID, Holder, Item, Phrase, holding, link_outer, word_registers
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed


class Staged(NamedTuple):
    phrase: Phrase
    lesson: int
    neighbours: dict[str, tuple[Holder | None, Holder | None]]
    """By slot, the words before and after its word."""


def staged(lessons: Sequence[Bracketed]) -> dict[str, list[Staged]]:
    """By network."""
    networks: dict[str, list[Staged]] = {}
    for number, lesson in enumerate(lessons):
        phrases = {phrase: Staged(phrase, number, {}) for phrase in staged_phrases(lesson)}
        words = next(iter(phrases)).words()
        around = [None, *(item.filler for _, item in words), None]
        for at, (phrase, item) in enumerate(words):
            phrases[phrase].neighbours[item.slot] = around[at], around[at + 2]
        for phrase, own in phrases.items():
            networks.setdefault(phrase.network, []).append(own)
    return dict(sorted(networks.items()))


def staged_phrases(lesson: Bracketed) -> list[Phrase]:
    """By node."""
    nodes = lesson.sample.nodes
    phrases = [Phrase(node.network, node.concept, number) for number, node in enumerate(nodes)]
    for node, phrase, placing in zip(nodes, phrases, lesson.placings, strict=True):
        phrase.registers.update({f":{role}": value for role, value in node.attributes})
        if node.parent >= 0:
            held = None if placing in (IN_PLACE, UNSAID) else holding(phrases[node.parent], node.link, placing)
            phrases[node.parent].adopt(node.link, phrase, held[0] if held else None)
        if placing:
            phrase.registers["placing"] = placing
        for link, route in node.shares:
            phrase.share(link, route)
    link_outer(phrases)
    for phrase, pieces in zip(phrases, lesson.phrases, strict=True):
        phrase.arrange(
            [
                Item(it.slot, phrases[it.node] if it.node >= 0 else Holder(word_registers(it.text, it.slot)))
                for it in pieces
            ]
        )
    return phrases
