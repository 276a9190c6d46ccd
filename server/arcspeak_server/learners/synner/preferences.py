"""The weights of words, which the thesis had no generator to need.

Synner's classes allow "le fille", "with her rock" and "angry big". So that such wordings come last, a word weighs more
before one that a lesson had after it. Nothing is forbidden that Synner allows.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from arcspeak_server.atn import Lookahead, Word
from arcspeak_server.learners.editing import log_share
from arcspeak_server.learners.synner.differences import Move
from arcspeak_server.learners.synner.networks import Grammar, Member, Token

UNFAMILIAR = -4.0
"""The weight of a word before one never seen after it. It must outweigh a difference in the words' own frequency."""


class Preferences:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.counts: Counter[tuple[str, Member]] = Counter()
        self.followers: defaultdict[Member, set[str]] = defaultdict(set)

    def count(self, moves: Sequence[Move], tokens: Sequence[Token]) -> None:
        """A word's followers are the next word and the later words of its phrase."""
        taken = [move for move in moves if move.terms]
        for move, token in zip(taken, tokens, strict=True):
            self.counts[move.arc.label if move.arc else "", token.member] += 1
            later = [it for it in taken[move.start + 1 :] if it.start == move.start + 1 or it.network is move.network]
            self.followers[token.member].update([it.terms[0].keys[0] for it in later] or [""])

    def classes(self) -> dict[str, tuple[Word, ...]]:
        rivalries = {
            frozenset(it.keys[0] for it in _rivals(members, member))
            for members in self.grammar.classes.values()
            for member in members
        }
        contested = [keys for keys in rivalries if len(keys) > 1]
        return {name: tuple(self._words(name, contested)) for name in self.grammar.classes}

    def _words(self, name: str, contested: list[frozenset[str]]) -> Iterator[Word]:
        members = self.grammar.classes[name]
        firsts = {member.keys[0] for member in members}
        repeats = any(firsts & self.followers[member] for member in members)
        for member, text in members.items():
            most = max(self.counts[name, rival] + 1 for rival in _rivals(members, member))
            word = Word(text, member.concept, weight=log_share(self.counts[name, member] + 1, most))
            followers = self.followers[member]
            decides = any(keys & followers and keys - followers for keys in contested)
            if followers and (decides or repeats or len(_rivals(members, member)) > 1):
                yield word._replace(lookaheads=_before(followers, contested))
                word = word._replace(weight=round(word.weight + UNFAMILIAR, 6))
            yield word


def _rivals(members: dict[Member, str], member: Member) -> list[Member]:
    return [other for other in members if other.concept == member.concept]


def _before(followers: set[str], contested: list[frozenset[str]]) -> tuple[Lookahead, ...]:
    """A lookahead tests only how a word begins, so "petite" has to be ruled out after "petit" is let in."""
    beginnings = tuple(followers - {""})
    longer = frozenset(key for keys in contested for key in keys - followers if key.startswith(beginnings))
    return (Lookahead(frozenset(followers), True), *([Lookahead(longer, False)] if longer else []))
