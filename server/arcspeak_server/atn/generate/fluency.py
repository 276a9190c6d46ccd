"""Revises the sentences of a command so that their words go together as they do in lessons.

Commands are taught in many wordings, too few of each for the networks to show which pieces agree. All their mixtures
say the same meaning, but "das" and "roten" should not meet. So each word of a sentence may give way to another that its
arc has for the same value, or to another form of itself. What the lessons still speak against after that is a doubt.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import nsmallest
from itertools import product
from math import log
from typing import NamedTuple

from arcspeak_server.atn.compiled.states import Rule, States
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.concord import (
    END,
    START,
    Run,
    Sequences,
    form_of,
    partners,
    run_with,
    stand_ins,
    unelided,
    views_of,
)
from arcspeak_server.atn.doubts import quoted
from arcspeak_server.atn.networks import Atn, OpenValue, Word
from arcspeak_server.atn.open_values import value_word
from arcspeak_server.atn.results import Doubt, Result
from arcspeak_server.atn.steps import Taken, placed
from arcspeak_server.atn.value_rules import NumberRule
from arcspeak_server.text import shared_start

_CHANGE, _GUESS = 0.6, 0.5
"""The cost of changing a word, and the further cost of a form that no lesson has."""
_NEW_KINDS, _NEW_WORDS, _MISSED, _CLASH = 2.5, 0.3, 1.5, 2.0
"""The costs of two neighbours whose kinds lessons never have so, or whose words; for the logarithm of how many such
were to be expected; and for the strength of a clash."""
_MANY_MISSED, _STRONG_CLASH = 6.0, 2.0
"""From these on, two words are doubted."""
_BELIEF = 0.97
"""What each unit of cost leaves of a sentence's confidence."""
_BEAM, _MOST_WORDS = 6, 12
_MARKS = re.compile(r"[^\w\s',-]")
"""Brackets, quotes and signs, which a word cannot lose or gain without regard to the rest of the sentence."""

_Pairs = tuple[tuple[str, str], ...]


class _Option(NamedTuple):
    rule: Rule
    word: Word
    keys: tuple[str, ...]
    cost: float


class _Draft(NamedTuple):
    cost: float
    chosen: tuple[_Option, ...]
    doubted: _Pairs


def revised(atn: Atn, results: Sequence[Result]) -> list[Result]:
    """The results must have their steps. Of those that take the same arcs, only the first is changed."""
    if not atn.neighbours:
        return list(results)
    reviser = _Reviser(atn)
    firsts = {tuple(step[:2] for step in it.steps if step.word): id(it) for it in reversed(results)}.values()
    found = [it for result in results for it in reviser.versions(result, may_change=id(result) in firsts)]
    return sorted(found, key=lambda it: (bool(it.doubts), -it.score))


def is_fluent(atn: Atn, result: Result) -> bool:
    """Whether the lessons have hardly anything against it."""
    best = revised(atn, [result])[0]
    return best.sentence == result.sentence and best.score > result.score - _CHANGE


class _Reviser:
    def __init__(self, atn: Atn) -> None:
        self._atn, self._spelling, tables = atn, atn.spelling, tables_of(atn)
        self._sequences = tables.store.by_key(Sequences, Sequences, atn.neighbours, atn.forms)
        self._rules = tables.store.remembered(_rules_by_place, tables.states)
        self._step, self._options = cache(self._weigh), cache(self._find_options)

    def versions(self, result: Result, may_change: bool) -> list[Result]:
        """It as it would be better and as it is, each with its score lowered by what its pairs cost."""
        options = [self._options(self._rules[it[:2]], it.word) for it in result.steps if it.word]
        if not options:
            return [result]
        [own] = self._drafts([it[:1] for it in options])
        drafts = self._drafts(options)[:2] if may_change and own.cost > _CHANGE else []
        return [self._written(result, it) for it in (*(it for it in drafts if it.cost < own.cost), own)]

    def _drafts(self, options: Sequence[Sequence[_Option]]) -> list[_Draft]:
        """The best ways to take one option of each list, by a beam search."""
        beam: dict[Run, _Draft] = {(START,): _Draft(0.0, (), ())}
        for choices in options:
            onward: dict[Run, _Draft] = {}
            for (run, draft), option in product(nsmallest(_BEAM, beam.items(), key=lambda it: it[1].cost), choices):
                after, cost, doubted = self._step(run, option.keys)
                cost += draft.cost + option.cost
                if after not in onward or cost < onward[after].cost:
                    onward[after] = _Draft(cost, (*draft.chosen, option), draft.doubted + doubted)
            beam = onward
        ends = ((draft, *self._step(run, (END,))[1:]) for run, draft in beam.items())
        whole = [_Draft(it.cost + cost, it.chosen, it.doubted + doubted) for it, cost, doubted in ends]
        return sorted(whole, key=lambda it: it.cost)

    def _weigh(self, run: Run, keys: Sequence[str]) -> tuple[Run, float, _Pairs]:
        atn, cost, doubted = self._atn, 0.0, []
        for key in keys:
            if (missed := self._sequences.missed(run[-1], key, by_kind=True)) is not None:
                cost += _NEW_KINDS / (1 + bool(form_of(key, atn.forms).kind)) + _MISSED * log(1 + missed)
                doubted += [(run[-1], key)] * (missed >= _MANY_MISSED and not _MARKS.fullmatch(run[-1].strip(START)))
            elif (missed := self._sequences.missed(run[-1], key, by_kind=False)) is not None:
                cost += _NEW_WORDS + _MISSED * log(max(missed, 1))
            for other in (it for it in partners(run, key, atn.forms) if f"{it} {key}" not in atn.neighbours):
                cells = product(views_of(other, atn.forms), views_of(key, atn.forms))
                clash = max(atn.clashes.get(" ".join(it), 0.0) for it in cells)
                cost += _CLASH * clash
                doubted += [(other, key)] * (clash >= _STRONG_CLASH)
            run = run_with(run, key, atn.forms)
        return run, cost, tuple(doubted)

    def _find_options(self, rule: Rule, word: Word) -> list[_Option]:
        """The word itself comes first."""
        others = self._formats(rule, word) if rule.arc.open_value else self._fellows(rule, word)
        options = []
        for arc, it, cost in [(rule, word, -_CHANGE), *(() if word.doubt or rule.arc.doubt else others)]:
            is_copied = rule.arc.open_value
            keys = stand_ins(it.text, it.meaning, self._spelling) if is_copied else self._spelling.word_keys(it.text)
            options.append(_Option(arc, it, tuple(unelided(keys)), _CHANGE + cost))
        return options

    def _formats(self, rule: Rule, word: Word) -> Iterator[tuple[Rule, Word, float]]:
        """Other forms of a number's word, such as an ordinal has."""
        for other in rule.source.rules if word.text[0].isalpha() else ():
            value = other.arc.open_value
            if value and not other.arc.doubt and _differ_in_format(rule.arc.open_value, value):
                written = value_word(value, word.meaning, self._spelling)
                if written and len(word.text) < 2 * shared_start([written.text, word.text]):
                    yield other, written, 0.0

    def _fellows(self, rule: Rule, word: Word) -> Iterator[tuple[Rule, Word, float]]:
        tokens = [(it, form_of(it.key, self._atn.forms)) for it in self._spelling.word_tokens(word.text)]
        kept = {token.key for token, form in tokens if form.is_settled}
        best: dict[str, Word] = {word.text: word}
        for it in sorted(self._atn.classes[rule.arc.label], key=lambda it: -it.weight):
            is_alike = it.meaning == word.meaning and _MARKS.findall(it.text) == _MARKS.findall(word.text)
            if is_alike and not it.doubt and kept <= {*self._spelling.word_keys(it.text)}:
                best.setdefault(it.text, it._replace(registers=(), guessed=True))
        yield from ((rule, it, min(-it.weight, _GUESS)) for it in list(best.values())[1:_MOST_WORDS])
        for token, form in tokens:
            for text in (*form.others, *form.guesses):
                changed = word._replace(text=word.text[: token.start] + text + word.text[token.end :], guessed=True)
                yield rule, changed, _GUESS * (text not in form.others)

    def _written(self, result: Result, draft: _Draft) -> Result:
        options, taken = iter(draft.chosen), []
        for step in result.steps:
            rule, word = next(options)[:2] if step.word else (self._rules[step[:2]], None)
            taken.append(Taken(rule, step.node, word, bool(word and word.text)))
        if any(it.word != step.word for it, step in zip(taken, result.steps, strict=True)):
            sentence, spans = self._spelling.layout([it.word.text for it in taken if it.word and it.word.text])
            result = result._replace(sentence=sentence, steps=placed(taken, spans))
        texts = {it.key: it.text for it in self._spelling.tokens(result.sentence)} if draft.doubted else {}
        texts |= {it.keys[0]: it.word.text for it in draft.chosen if it.rule.arc.open_value}
        doubts = dict.fromkeys(_doubt(texts.get(one, one), texts.get(other, other)) for one, other in draft.doubted)
        return result._replace(
            score=result.score - draft.cost,
            confidence=round(result.confidence * _BELIEF**draft.cost * 0.5 ** len(doubts), 6),
            doubts=(*result.doubts, *doubts),
        )


def _rules_by_place(states: States) -> dict[tuple[str, int], Rule]:
    return {(it.network, it.index): it for it in states.rules}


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
