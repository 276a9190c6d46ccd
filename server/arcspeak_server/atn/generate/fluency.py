"""Revises the sentences of a command so that their words go together as they do in lessons.

Commands are taught in many wordings, too few of each for the networks to show which pieces agree. All their mixtures
say the same meaning, but "das" and "roten" should not meet. So each word of a sentence may give way to another that its
arc has for the same value, or to another form of itself. What has no precedent after that is a doubt.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import nsmallest
from itertools import groupby, product
from typing import NamedTuple

from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.concord import END, START, Part, Recent, form_of, stand_ins, unelided
from arcspeak_server.atn.doubts import quoted
from arcspeak_server.atn.generate.layout import laid_out, rules_of
from arcspeak_server.atn.generate.measures import Measures
from arcspeak_server.atn.generate.precedents import Doubted, Precedents
from arcspeak_server.atn.networks import Atn, OpenValue, Word
from arcspeak_server.atn.open_values import value_word
from arcspeak_server.atn.results import Doubt, Result, Step
from arcspeak_server.atn.value_rules import NumberRule
from arcspeak_server.text import Token, shared_start
from arcspeak_server.text.tokens import is_word

_CHANGE, _GUESS = 0.6, 0.5
"""The cost of changing a word, and the further cost of one that its value never has in lessons."""
_BELIEF = 0.97
"""What each unit of cost by `Precedents` leaves of a sentence's confidence."""
_LEAST_BELIEF, _USUAL_LENGTH = 0.9, 10
"""The confidence below which a sentence of up to so many tokens is doubted as a whole."""
_BEAM, _MOST_WORDS = 8, 12
_SMALL = 5
_MARKS = re.compile(r"[^\w\s',-]")
"""Brackets, quotes and signs, which a word cannot lose or gain without regard to the rest of the sentence."""


class _Option(NamedTuple):
    rule: Rule
    word: Word
    keys: tuple[str, ...]
    cost: float

    def in_place_of(self, step: Step) -> Step:
        return step._replace(network=self.rule.network, arc=self.rule.index, word=self.word)


class _Draft(NamedTuple):
    cost: float
    chosen: tuple[_Option, ...]
    doubted: Doubted


def precedents_of(atn: Atn) -> Precedents:
    return tables_of(atn).store.by_key(Precedents, Precedents, atn.outlines, atn.confirmed, atn.forms)


class Reviser:
    """Serves one call of Speak, and remembers what it has worked out for it."""

    def __init__(self, atn: Atn) -> None:
        self._atn, self._spelling = atn, atn.spelling
        self._rules = rules_of(atn)
        self._precedents = precedents_of(atn)
        self._measures = tables_of(atn).store.by_key(Measures, Measures, atn.outlines, atn.confirmed, atn.forms)
        self._step, self._options = cache(self._precedents.weighed), cache(self._find_options)
        self._versions, self._parted = cache(self._find_versions), cache(self._parts_of)

    def revised(self, results: Sequence[Result]) -> list[Result]:
        """The results must have their steps. Of those that take the same arcs, only the first is changed."""
        if not self._atn.outlines:
            return list(results)
        firsts = {tuple(step[:2] for step in it.steps if step.word): id(it) for it in reversed(results)}.values()
        found = [it for result in results for it in self._versions(result, id(result) in firsts)]
        return sorted(found, key=lambda it: (bool(it.doubts), -it.score))

    def is_fluent(self, result: Result) -> bool:
        """Whether the lessons have hardly anything against it."""
        best = self.revised([result])[0]
        return best.sentence == result.sentence and best.score > result.score - _CHANGE

    def _find_versions(self, result: Result, may_change: bool) -> list[Result]:
        """It as it would be better and as it is, each with its score lowered by what its pairs cost."""
        options = [self._options(self._rules[it[:2]], it.word) for it in result.steps if it.word]
        if not options:
            return [result]
        [own] = self._drafts([it[:1] for it in options])
        drafts = self._drafts(options)[:2] if may_change and own.cost > _CHANGE else []
        return [self._written(result, it) for it in (*(it for it in drafts if it.cost < own.cost), own)]

    def _drafts(self, options: Sequence[Sequence[_Option]]) -> list[_Draft]:
        """The best ways to take one option of each list, by a beam search."""
        beam: dict[Recent, _Draft] = {Recent(): _Draft(0.0, (), ())}
        for choices in options:
            onward: dict[Recent, _Draft] = {}
            for (run, draft), option in product(nsmallest(_BEAM, beam.items(), key=lambda it: it[1].cost), choices):
                after, cost, doubted = self._step(run, option.keys)
                cost += draft.cost + option.cost
                if after not in onward or cost < onward[after].cost:
                    onward[after] = _Draft(cost, (*draft.chosen, option), draft.doubted + doubted)
            beam = onward
        ends = ((draft, *self._step(run, (END,))[1:]) for run, draft in beam.items())
        whole = [_Draft(it.cost + cost, it.chosen, it.doubted + doubted) for it, cost, doubted in ends]
        return sorted(whole, key=lambda it: it.cost)

    def _find_options(self, rule: Rule, word: Word) -> list[_Option]:
        """The word itself comes first."""
        others = self._formats(rule, word) if rule.arc.open_value else self._fellows(rule, word)
        options = []
        for arc, it, cost in [(rule, word, -_CHANGE), *(() if word.doubt or rule.arc.doubt else others)]:
            keys = (
                stand_ins(it.text, it.meaning, arc.arc.action.link.role, self._spelling)
                if rule.arc.open_value
                else self._keys(rule, it)
            )
            options.append(_Option(arc, it, tuple(unelided(keys)), _CHANGE + cost))
        return options

    def _keys(self, rule: Rule, word: Word) -> list[str]:
        """The words of a name stand for any value of its kind. Its agreement has been seen to already."""
        keys, forms, words = self._spelling.word_keys(word.text), self._atn.forms, self._atn.classes[rule.arc.label]
        if not word.meaning or any(it.meaning == word.meaning for it in words):
            return keys
        taught = [key for it in words for key in self._spelling.word_keys(it.text)]
        kind = next(filter(None, (form_of(it, forms).kind for it in taught)), "")
        markers = {it for it in taught if not form_of(it, forms).kind}
        return [key for key, _ in groupby(it if it in markers else f"{kind}::" for it in keys)]

    def _formats(self, rule: Rule, word: Word) -> Iterator[tuple[Rule, Word, float]]:
        """Other forms of a number's word, such as an ordinal has."""
        for other in rule.source.rules if word.text[0].isalpha() else ():
            value = other.arc.open_value
            if value and not other.arc.doubt and _differ_in_format(rule.arc.open_value, value):
                written = value_word(value, word.meaning, self._spelling)
                if written and len(word.text) < 2 * shared_start([written.text, word.text]):
                    yield other, written, 0.0

    def _fellows(self, rule: Rule, word: Word) -> Iterator[tuple[Rule, Word, float]]:
        """The arc's other words for the value, also with the markers of other values, and with one form changed."""
        words = [it for it in self._atn.classes[rule.arc.label] if not it.doubt]
        words = [it for it in words if _MARKS.findall(it.text) == _MARKS.findall(word.text)]
        own = [it for it in sorted(words, key=lambda it: -it.weight) if it.meaning == word.meaning]
        settled = self._settled(word.text)
        costs = {it.text: min(-it.weight, _GUESS) for it in own[::-1] if settled <= self._settled(it.text)}
        costs = dict(nsmallest(_MOST_WORDS, costs.items(), key=lambda it: it[1])) | {word.text: -_CHANGE}
        markers = self._markers(words)
        cores = {parts[1]: None for it in costs if (parts := self._parted(it))[1] and parts[::2] in markers}
        for (before, after), core in product(markers[:_MOST_WORDS] if own else (), cores):
            costs.setdefault(before + core + after, _GUESS)
        for text, cost in list(costs.items()):
            for token in self._spelling.word_tokens(text):
                for other in form_of(token.key, self._atn.forms).others:
                    costs.setdefault(self._with(text, token, other), cost + _CHANGE)
        changed = word._replace(registers=(), guessed=True)
        return ((rule, changed._replace(text=text), cost) for text, cost in costs.items() if text != word.text)

    def _markers(self, words: Sequence[Word]) -> list[tuple[str, str]]:
        """What stands before and after values, and is no part of their names: small words, or those that two share."""
        pairs = [(parts[::2], it.meaning) for it in words if (parts := self._parted(it.text))[1]]
        keys = {pair: self._spelling.word_keys(" ".join(pair)) for pair, _ in pairs}
        values = Counter(key for key, _ in {(key, meaning) for pair, meaning in pairs for key in keys[pair]})

        def is_marker(key: str) -> bool:
            if not key[0].isalpha():
                return key != "-"
            return is_word(key) and (len(key) <= _SMALL or values[key] > 1)

        return [pair for pair, own in keys.items() if all(map(is_marker, own))]

    def _with(self, text: str, token: Token, other: str) -> str:
        """A leader's apostrophe comes and goes with it."""
        rest = text[token.end :]
        if form_of(token.key, self._atn.forms).part is Part.LEADER:
            rest = self._spelling.spaced([other, rest.lstrip("'’ ")])[len(other) :]
        return text[: token.start] + other + rest

    def _settled(self, text: str) -> set[str]:
        """The tokens whose forms the meaning decides."""
        forms = ((it, form_of(it, self._atn.forms)) for it in self._spelling.word_keys(text))
        return {key for key, form in forms if form.kind and form.family and not form.others}

    def _parts_of(self, text: str) -> tuple[str, str, str]:
        """What comes before the tokens that say a value, those tokens, and what comes after."""
        tokens = self._spelling.word_tokens(text)
        own = [it for it in tokens if (form := form_of(it.key, self._atn.forms)).kind and not form.is_count]
        start, end = (own[0].start, own[-1].end) if own else (0, 0)
        return text[:start], text[start:end], text[end:]

    def _written(self, result: Result, draft: _Draft) -> Result:
        if [it.word for it in draft.chosen] != [it.word for it in result.steps if it.word]:
            options = iter(draft.chosen)
            steps = tuple(next(options).in_place_of(it) if it.word else it for it in result.steps)
            result = laid_out(self._atn, result._replace(steps=steps))
        keys = [key for it in draft.chosen for key in it.keys]
        doubted = (*draft.doubted, *self._measures.mismatched(keys))
        texts = {it.key: it.text for it in self._spelling.tokens(result.sentence)} if doubted else {}
        texts |= {it.keys[0]: it.word.text for it in draft.chosen if it.rule.arc.open_value}
        doubts = dict.fromkeys(_doubt(texts.get(one, one), texts.get(other, other)) for one, other in doubted)
        doubts |= dict.fromkeys(_doubt_without(*it) for it in self._precedents.unpaired(keys))
        confidence = result.confidence * _BELIEF ** (draft.cost - sum(it.cost for it in draft.chosen))
        if not doubts and not result.doubts and confidence < _LEAST_BELIEF ** max(len(keys) / _USUAL_LENGTH, 1):
            doubts[Doubt("whether so many pieces of different lessons go together", 0.5, result.sentence)] = None
        return result._replace(
            score=result.score - draft.cost,
            confidence=round(confidence * 0.5 ** len(doubts), 6),
            doubts=(*result.doubts, *doubts),
        )


def _differ_in_format(one: OpenValue | None, other: OpenValue) -> bool:
    mine, theirs = one and one.rule, other.rule
    if not isinstance(mine, NumberRule) or not isinstance(theirs, NumberRule):
        return False
    return mine != theirs == mine._replace(format=theirs.format)


def _doubt(first: str, second: str) -> Doubt:
    if first == START:
        text = f"whether a sentence may begin with {quoted(second)}"
    elif second == END:
        text = f"whether a sentence may end with {quoted(first)}"
    else:
        text = f"whether {quoted(first)} goes with {quoted(second)}"
    return Doubt(text, 0.5, text)


def _doubt_without(word: str, partner: str) -> Doubt:
    lacking = quoted(partner) if partner.isalpha() else "its " + partner.removesuffix(">").split(">")[-1].lstrip("<")
    text = f"whether {quoted(word)} may be said without {lacking}"
    return Doubt(text, 0.5, text)
