"""Openings in a grammar with tests, whose arcs allow nearly anything.

The tokens are parsed from the top down, with a beam of stacks of open phrases, each of which must have some finish. To
find an ending, those are finished with phrases and words that are drawn at random, the likeliest first. The whole is
settled without testing the new words, and then they are inflected to suit it.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from math import inf, log
from random import Random
from typing import NamedTuple, TypeVar

from arcspeak_server.atn.compiled.choosers import Check, Chooser, Topic
from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.moves import Column
from arcspeak_server.atn.compiled.partials import OPEN
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.compiled.tables import Tables
from arcspeak_server.atn.complete.openings import Ending, Opening, samples_of
from arcspeak_server.atn.complete.phrasings import Beginning, Finish, cost_of_phrase, cost_of_word, finishes
from arcspeak_server.atn.doubts import Passed
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.generate.inflecting import Inflector
from arcspeak_server.atn.networks import Act, Kind, Word
from arcspeak_server.atn.open_values import read_value, value_ends
from arcspeak_server.atn.parse.drafts import Draft
from arcspeak_server.atn.parse.outlines import Filler, Outline
from arcspeak_server.atn.parse.settling import Settler, fixed
from arcspeak_server.atn.phrases import HEAD, TOP, word_registers

_BEAM, _WINDOW = 24, 14.0
"""Stacks kept after each token: so many, and none that costs so much more than the best."""

_ALIKE = 2
"""Of stacks whose two innermost phrases are the same, so many are offered."""

_TRIES, _DEEPEST = 24, 3
"""The endings drawn after a word, for an arc's best stack; and how deep phrases may go that have no word yet."""

_STRIKES = 3
"""A word is given up when the words so far have failed one test with each of so many endings."""

_NEXT_WORDS = 12
"""Where a word depends on a function word to come, as "d'" does on "un", so many of those are tried."""

_PUSH = 1.0
_NO_NAMES: frozenset[str] = frozenset()
_Option = TypeVar("_Option")
_Parts = tuple[tuple[Rule, Filler], ...]


class _Stack(NamedTuple):
    """The innermost open phrase. Its caller has taken the arc that calls it."""

    network: str
    begun: Beginning
    parts: _Parts
    caller: "_Stack | None"
    spent: float
    """On the phrases that are finished."""


class Stacks:
    """The parses of the beginnings of one text."""

    def __init__(
        self, tables: Tables, text: str, keys: list[str], columns: list[Column], effort: Effort, least: float
    ) -> None:
        """`least` is the belief that a witness needs in each of its choices."""
        self._least = least
        self._tables, self._text, self._keys, self._columns, self._effort = tables, text, keys, columns, effort
        self._choosers = tables.choosers
        tops = [it for it in tables.states.start.rules if it.callee]
        self._stacks = [list[_Stack]() for _ in range(len(keys) + 1)]
        self._stacks[0] = [
            _Stack(it.arc.label, Beginning(it.callee, TOP, least), (), None, 0.0) for it in tops if it.callee
        ]
        others = [at for at, key in enumerate(keys) if columns[at] is not tables.columns.get(key)]
        self._own_tokens = min([*others, 0 if _copies_text(tables) else len(keys)])
        """How far the text has only the grammar's own words. Those stacks are kept for the next keystroke."""
        self._barren: set[Hashable] = set()
        self._ready: list[list[tuple[float, _Stack, Rule]]] = []

    def openings(self, position: int) -> Iterator[Opening]:
        """After so many tokens."""
        while len(self._ready) <= position:
            done = len(self._ready)
            if done <= self._own_tokens:
                key = "stacks", self._least, *self._keys[:done]
                self._ready.append(self._tables.store.by_key(key, self._closure, self._stacks[done]))
            else:
                self._ready.append(self._closure(self._stacks[done]))
            self._scan(done)
        best: dict[Hashable, list[tuple[float, _Stack, Rule]]] = {}
        for cost, stack, rule in sorted(self._ready[position], key=lambda it: it[0]):
            best.setdefault((rule, stack.begun, stack.caller and stack.caller.begun), []).append((cost, stack, rule))
        ranks: Counter[Rule] = Counter()
        for cost, stack, rule in (it for own in best.values() for it in own[:_ALIKE]):
            ranks[rule] += 1
            tries = _TRIES if ranks[rule] == 1 else _TRIES // 2
            yield Opening(
                rule,
                cost - log(1 + rule.arc.support),
                partial(cost_of_word, self._choosers[stack.network], stack.begun, rule),
                partial(self._endings, stack, rule, tries),
            )

    def _cost(self, stack: _Stack | None) -> float:
        cost = stack.spent if stack else 0.0
        while stack and cost < inf:
            own = finishes(self._choosers[stack.network], stack.begun, self._effort)
            cost, stack = cost + (min((it.cost for it in own), default=inf)), stack.caller
        return cost

    def _closure(self, stacks: list[_Stack]) -> list[tuple[float, _Stack, Rule]]:
        """The arcs for words that can be reached without a token."""
        ranked = sorted(((self._cost(it), it) for it in stacks), key=lambda it: it[0])[:_BEAM]
        most = ranked[0][0] + _WINDOW if ranked else 0.0
        agenda, ready = [(it, 0) for cost, it in ranked if cost < most], []
        for stack, depth in agenda:
            self._effort.spend(4 * len(stack.begun.state.rules))
            for rule in stack.begun.state.rules:
                if rule.kind is Kind.POP:
                    following = [] if depth > 0 else self._popped(stack, rule)
                    agenda += [(it, 0) for it in following if self._cost(it) < most]
                    continue
                if rule.act is Act.CONCEPT and stack.begun.concept:
                    continue
                if rule.kind is Kind.WORD:
                    ready.append(
                        (stack.spent + self._cost(stack.caller and stack.caller._replace(spent=0.0)), stack, rule)
                    )
                    following = [_after(stack, rule, it) for it in (rule.words.silent if rule.words else ())]
                elif rule.callee:
                    link = rule.arc.action.link if rule.act is Act.ATTACH else None
                    caller = stack._replace(begun=stack.begun.then(rule))
                    inner = _Stack(
                        rule.arc.label, Beginning(rule.callee, link, self._least), (), caller, stack.spent + _PUSH
                    )
                    following = [inner] * (depth < _DEEPEST)
                else:
                    following = [_after(stack, rule, None)]
                agenda += [(it, depth + bool(rule.callee)) for it in following if self._cost(it) < most]
        self._tables.store.size += len(agenda) + len(ready)
        return ready

    def _popped(self, stack: _Stack, pop: Rule) -> list[_Stack]:
        begun, caller = stack.begun, stack.caller
        if not (caller and begun.concept):
            return []
        cost = cost_of_phrase(self._choosers[stack.network], begun, (pop,), begun.concept)
        outline = _outline(stack.network, begun.concept, (*stack.parts, (pop, None)))
        if _unfilled(stack.parts)[0]:
            return []
        return [caller._replace(parts=(*caller.parts, (caller.begun.rules[-1], outline)), spent=stack.spent + cost)]

    def _scan(self, start: int) -> None:
        for _, stack, rule in self._ready[start] if start < len(self._keys) else ():
            for entry in self._entries(rule, start):
                self._stacks[start + entry.width].append(_after(stack, rule, entry))

    def _entries(self, rule: Rule, start: int) -> Iterator[Entry]:
        column, spelling = self._columns[start], self._tables.spelling
        if rule.words:
            for (bit, _), entry in zip(column.table.words, column.words, strict=True):
                if bit == rule.words.bit and self._keys[start : start + entry.width] == entry.keys:
                    yield entry
        elif value := rule.arc.open_value:
            tokens = spelling.tokens(self._text)[: len(self._keys)]
            yield from (entry for rules, entry in column.names if rule in rules)
            for end in value_ends(value, tokens, start):
                text = self._text[tokens[start].start : tokens[end - 1].end]
                if written := read_value(value, text, spelling):
                    yield Entry(Word(text, written), self._keys[start:end])

    def _endings(self, stack: _Stack, rule: Rule, tries: int, entry: Entry) -> Iterator[Ending]:
        """Where no ending suits one word, others of its kind get only the likeliest."""
        kind = (
            id(stack),
            rule,
            self._tables.store.by_key(
                (rule, entry.meaning, entry.text) if rule.words else rule, _kind, self._tables, rule, entry
            ),
        )
        is_barren = True
        for ending in self._drawn(_after(stack, rule, entry), 1 if kind in self._barren else tries):
            is_barren = False
            yield ending
        if is_barren and self._cost(_after(stack, rule, entry)) < inf:
            self._barren.add(kind)

    def _drawn(self, stack: _Stack, tries: int) -> Iterator[Ending]:
        """It gives up early if the words so far fail the same test with each of the first few."""
        drawer, tried = _Drawer(self._tables, self._effort), set[tuple[int | str, ...]]()
        faults: set[Hashable] | None = None
        for turn in range(tries if self._cost(stack) < inf else 0):
            outline = drawer.sentence(stack, turn)
            if outline is None or (drawn := tuple(drawer.drawn)) in tried:
                continue
            tried.add(drawn)
            self._effort.spend(10 * (1 + drawer.words))
            draft = _OpenDraft(outline, self._choosers, drawer.words)
            if not draft.is_whole:
                continue
            if draft.looks_ahead() and all(
                it.topic is Topic.WORD and not draft.is_past(it) for it in self._failed(draft)
            ):
                phrase, (slot, _) = draft.open_words[0]
                if slot != HEAD and (decider := self._choosers[phrase.network].words.get(slot)):
                    yield from self._by_next_word(outline, drawer.words, decider.values[:_NEXT_WORDS])
            if (ending := self._settled(draft)) is not None:
                faults = set()
                yield ending
            elif tries > _STRIKES and (faults is None or faults):
                own = self._faults(_OpenDraft(outline, self._choosers, drawer.words))
                faults = own if faults is None else faults & own
                if faults and len(tried) >= _STRIKES:
                    return

    def _failed(self, draft: "_OpenDraft") -> list[Check]:
        return [it for it in draft.checks() if _is_hopeless(it, self._least)]

    def _faults(self, draft: "_OpenDraft") -> set[Hashable]:
        """The tests that the words so far fail, each by itself or else together."""
        failed = [it for it in self._failed(draft) if draft.is_past(it)]
        if failed:
            return {(it.topic, it.slots, it.value, it.holders[0].registers["concept"]) for it in failed}
        checks = [it for it in draft.checks() if it.topic in (Topic.WORD, Topic.ATTRIBUTE) and draft.is_past(it)]
        ways = Settler(self._choosers, self._effort, False).pass_all(checks)
        return set() if ways and _is_likely(fixed(ways[0], checks), self._least) else {"agreement"}

    def _settled(self, draft: "_OpenDraft") -> Ending | None:
        """Its open words, in forms that suit the rest."""
        settler = Settler(self._choosers, self._effort, False)
        for way in settler.settle(draft)[:1]:
            if _is_likely(settler.judged(way.fix()).passed, self._least):
                inflector = Inflector(self._choosers, draft.open_words, self._tables.spelling, self._effort)
                for wording in inflector.wordings(1) if inflector.is_writable else []:
                    return tuple(filter(None, inflector.write(wording)))
        return None

    def _by_next_word(self, outline: Outline, words: int, texts: list[str]) -> Iterator[Ending]:
        """With each of some texts as the first open word, which is then tested like those before it."""
        for text in texts:
            draft = _OpenDraft(outline, self._choosers, words - 1)
            draft.words[-words].registers = word_registers(text, draft.words[-words].registers["slot"])
            if (ending := self._settled(draft)) is not None:
                yield (text, *ending) if text else ending


class _OpenDraft(Draft):
    """One whose last so many words are not tested."""

    def __init__(self, outline: Outline, choosers: dict[str, Chooser], words: int) -> None:
        super().__init__(outline, choosers)
        said = self.phrases[0].words() if self.is_whole else []
        self.open_words = said[len(said) - words :]
        self._last_tested = said[-words - 1] if 0 < words < len(said) else None
        self.untested = {item.filler for _, item in self.open_words}

    def looks_ahead(self) -> bool:
        """Whether the test of the last word that is tested asks about the next."""
        if self._last_tested is None:
            return False
        phrase, (slot, _) = self._last_tested
        decider = self._choosers[phrase.network].words.get(slot)
        return decider is not None and any(register.route[:1] == ("next",) for register in decider.branches_on)

    def is_past(self, check: Check) -> bool:
        """Whether it is about words that are typed, and asks nothing of the next word or of a head to come."""
        if check.topic is Topic.WORD and check.holders[2] in self.untested and self.looks_ahead():
            return False
        return all(it is None or it.kin.get(f"#{HEAD}") not in self.untested for it in check.holders)


def _is_hopeless(check: Check, least: float) -> bool:
    """Whether it fails with any values of the open attributes."""
    if check.value is OPEN:
        return False
    outcome = check.outcome(check.decider.hope(check.holders))
    return not outcome or (outcome.belief < least and check.topic is not Topic.WORD)


class _Drawer:
    """Finishes a stack's phrases. The first turn takes the best of each choice, and later ones stray ever further."""

    def __init__(self, tables: Tables, effort: Effort) -> None:
        self._effort = effort
        self._tables, self._random, self._straying = tables, Random(0), 0.0
        self.drawn: list[int | str] = []
        self.words = self._turn = 0

    def sentence(self, innermost: _Stack, turn: int) -> Outline | None:
        self.drawn, self.words, self._straying = [], 0, min(0.7, 0.15 * turn**0.5)
        self._turn, stacks = turn, [innermost]
        while stacks[-1].caller:
            stacks.append(stacks[-1].caller)
        outline = None
        has_holds = any(rule.act is Act.HOLD for stack in stacks for rule in stack.begun.rules)
        for at, stack in enumerate(stacks):
            parts = (*stack.parts, (stack.begun.rules[-1], outline)) if outline else stack.parts
            own, gaps = _unfilled(parts) if has_holds else (_NO_NAMES, _NO_NAMES)
            outer = _NO_NAMES.union(*[_holds(it) for it in stacks[at + 1 :]]) - gaps if has_holds else _NO_NAMES
            if not (outline := self._phrase(stack.network, stack.begun, parts, own, outer, 0)):
                return None
        return outline

    def _phrase(
        self, network: str, begun: Beginning, parts: _Parts, needed: frozenset[str], allowed: frozenset[str], depth: int
    ) -> Outline | None:
        """The rest of it must have the gaps that are `needed`, and may have those that are `allowed`."""
        options = [
            it
            for it in finishes(self._tables.choosers[network], begun, self._effort)
            if _can_fill(it, needed, allowed) and (depth < _DEEPEST or not any(rule.callee for rule in it.rules))
        ]
        if not options:
            return None
        finish = self._one_of(options, 1 + depth if depth or self._turn % 3 < 2 else 0)
        if self.words or len(finish.concepts) == 1:
            concept = self._one_of(finish.concepts, 0)
        else:  # the typed words depend most on the nearest, so each has its turn
            self.drawn.append(concept := finish.concepts[self._turn % len(finish.concepts)])
        needed |= finish.holds
        needed -= finish.gaps
        last_child = next((it for it in reversed(finish.rules) if it.act is Act.ATTACH), None)
        for rule in finish.rules:
            filler: Filler = None
            if rule.callee:
                inner = Beginning(rule.callee, rule.arc.action.link if rule.act is Act.ATTACH else None, begun.least)
                gaps = needed if rule is last_child else frozenset()
                filler = self._phrase(rule.arc.label, inner, (), gaps, frozenset(), depth + 1)
            elif rule.kind is Kind.WORD:
                filler = self._word(rule, concept)
                self.words += 1
            if filler is None and rule.kind in (Kind.PUSH, Kind.WORD):
                return None
            parts += ((rule, filler),)
        return _outline(network, concept, parts)

    def _word(self, rule: Rule, concept: str) -> Entry | None:
        if rule.arc.open_value:
            entries = samples_of(rule.arc.open_value, self._tables.spelling)
        else:
            entries = rule.words.spoken.get(concept if rule.act is Act.CONCEPT else "", []) if rule.words else []
        return self._one_of(entries, 0) if entries else None

    def _one_of(self, options: Sequence[_Option], caution: int) -> _Option:
        """The more caution, the nearer it keeps to the first. With none, any may come."""
        index = int(len(options) * self._random.random() ** 2) if not caution and self._straying else 0
        while caution and index + 1 < len(options) and self._random.random() < self._straying / caution:
            index += 1
        self.drawn.append(index)
        return options[index]


def _is_likely(passed: Sequence[Passed], least: float) -> bool:
    """A word may be in a form that is only a guess, if it is the best one."""
    guessed = (it for it in passed if it.belief < least)
    return all(it.belief and it.check.topic is Topic.WORD and it.check.value in it.decision.best for it in guessed)


def _kind(tables: Tables, rule: Rule, entry: Entry) -> Hashable:
    """Equal for words that have the same uses, and stand in the same cells of their paradigms."""
    if rule.words is None:
        return None
    test = tables.choosers[rule.network].words[rule.slot].test
    rows = [table.values() if rule.act is not Act.CONCEPT else [table.get(entry.meaning, {})] for table in test.tables]
    return tables.sieve(True, True)[0].uses(rule.words.bit, entry), *[
        any(entry.text in it for it in own) for own in rows
    ]


def _copies_text(tables: Tables) -> bool:
    return any(how.kind == "text" for chooser in tables.choosers.values() for _, how in chooser.copies.values())


def _outline(network: str, concept: str, parts: _Parts) -> Outline:
    return Outline(0.0, network, concept, tuple([rule for rule, _ in parts]), tuple([it for _, it in parts]))


def _after(stack: _Stack, rule: Rule, entry: Entry | None) -> _Stack:
    return stack._replace(begun=stack.begun.then(rule, entry), parts=(*stack.parts, (rule, entry)))


def _can_fill(finish: Finish, needed: frozenset[str], allowed: frozenset[str]) -> bool:
    if not (needed or finish.holds or finish.gaps):
        return True
    needed |= finish.holds
    return finish.gaps <= needed | allowed and (
        needed <= finish.gaps or any(it.act is Act.ATTACH for it in finish.rules)
    )


def _holds(stack: _Stack) -> frozenset[str]:
    return _unfilled(stack.parts)[0]


def _unfilled(parts: _Parts) -> tuple[frozenset[str], frozenset[str]]:
    """The holds of a phrase that have no gap, and the gaps in it that have no hold."""
    holds = frozenset(rule.arc.action.value for rule, _ in parts if rule.act is Act.HOLD)
    gaps = frozenset(rule.arc.action.value for rule, _ in parts if rule.act is Act.GAP)
    gaps = gaps.union(
        *(_unfilled(tuple(zip(it.rules, it.fillers, strict=True)))[1] for _, it in parts if isinstance(it, Outline))
    )
    return holds - gaps, gaps - holds
