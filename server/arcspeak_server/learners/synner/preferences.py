"""The weights of words, which the thesis had no generator to need.

Synner's classes allow "le fille", "with her rock" and "angry big". So that such wordings come last, a word weighs more
before one that a lesson had after it. Nothing is forbidden that Synner allows.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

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
        self.contests: defaultdict[str, set[frozenset[str]]] = defaultdict(set)
        """By key, each set of words that it is one of and that a class has for one concept."""

    def count(self, moves: Sequence[Move], tokens: Sequence[Token]) -> None:
        """A word's followers are the next word and the later words of its phrase."""
        taken = [move for move in moves if move.terms]
        for move, token in zip(taken, tokens, strict=True):
            self.counts[move.arc.label if move.arc else "", token.member] += 1
            later = [it for it in taken[move.start + 1 :] if it.start == move.start + 1 or it.network is move.network]
            self.followers[token.member].update([it.terms[0].keys[0] for it in later] or [""])

    def classes(self) -> dict[str, tuple[Word, ...]]:
        rivals = {name: _by_concept(members) for name, members in self.grammar.classes.items()}
        for group in (group for groups in rivals.values() for group in groups.values() if len(group) > 1):
            keys = frozenset(member.keys[0] for member in group)
            for key in keys:
                self.contests[key].add(keys)
        return {name: tuple(self._words(name, groups)) for name, groups in rivals.items()}

    def _words(self, name: str, rivals: dict[str, list[Member]]) -> Iterator[Word]:
        members = self.grammar.classes[name]
        firsts = {member.keys[0] for member in members}
        repeats = any(firsts & self.followers[member] for member in members)
        most = {concept: max(self.counts[name, it] + 1 for it in group) for concept, group in rivals.items()}
        for member, text in members.items():
            word = Word(text, member.concept, weight=log_share(self.counts[name, member] + 1, most[member.concept]))
            followers = self.followers[member]
            contests = {keys for key in followers for keys in self.contests.get(key, ()) if not keys <= followers}
            if followers and (contests or repeats or len(rivals[member.concept]) > 1):
                yield word._replace(lookaheads=_before(followers, contests))
                word = word._replace(weight=round(word.weight + UNFAMILIAR, 6))
            yield word


def _by_concept(members: Iterable[Member]) -> dict[str, list[Member]]:
    groups: dict[str, list[Member]] = {}
    for member in members:
        groups.setdefault(member.concept, []).append(member)
    return groups


def _before(followers: set[str], contests: set[frozenset[str]]) -> tuple[Lookahead, ...]:
    """A lookahead tests only how a word begins, so "petite" has to be ruled out after "petit" is let in."""
    beginnings = tuple(followers - {""})
    longer = frozenset(key for keys in contests for key in keys - followers if key.startswith(beginnings))
    return (Lookahead(frozenset(followers), True), *([Lookahead(longer, False)] if longer else []))
