"""What the lessons of a command grammar show of which words go together. What they do not show is in doubt.

Two neighbours need a lesson with the like of them side by side. A head needs, for each of its ties, a lesson that has
the tie with the head itself, or with one of its kind and ending that the lessons do not tell from it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import combinations
from typing import NamedTuple

from arcspeak_server.atn.concord import END, NUMBER, START, Form, Part, Recent, Tie, form_of, ties_of, with_token
from arcspeak_server.text.tokens import is_word

_LIKE, _NEW_JOINT, _NEW_RUN, _DOUBTED = 0.3, 1.5, 0.3, 6.0
"""The costs of what lessons have only with like words, of a slot after one that it never follows, of three tokens that
they never have in a row, and of what they do not show at all."""
_SMALL = 3
"""The most letters of a marker."""
_CHANCE, _COMMON = 0.1, 0.25
"""A word's partner must be less likely than this to be in all its lessons, and be in less than this share of all."""
_MOST, _SEVERAL = 0.7, 3
"""A word that goes with this share of a kind's heads, and with so many, goes with all."""
_REMEMBERED = 4096
"""Answers of each kind that are kept, since the wordings of a meaning raise the same few questions many times."""
_SINGULAR = {"-1", "-one"}
_SEVERAL_OF = re.compile("-(…?[2-9]|…0|teen)")
"""Where no language is declared: the endings of the counts that only some languages tell apart."""

Doubted = tuple[tuple[str, str], ...]
"""Pairs of tokens."""
_Context = tuple[bool, tuple[str, ...]]
"""A tie without its head, and with its other tokens as they are seen."""
_Outlines = Sequence[Sequence[str]]
_Habits = dict[str, dict[tuple[str, ...], set[str]]]


class Weighed(NamedTuple):
    recent: Recent
    cost: float
    doubted: Doubted


class Precedents:
    def __init__(self, written: _Outlines, confirmed: _Outlines, forms: Mapping[str, Form]) -> None:
        """Only the `written` lessons can show that a word needs another. A `confirmed` one may show otherwise."""
        outlines = [*written, *confirmed]
        self._forms = forms
        remembered = lru_cache(_REMEMBERED)
        self._form = remembered(partial(form_of, forms=forms))
        self._pair_cost, self._tie_cost = remembered(self._cost_of_pair), remembered(self._cost_of_tie)
        steps = Counter(it for keys in outlines for it in self._steps(keys))
        self.pairs = {(recent.run[-1], key) for recent, key in steps}
        """The tokens that lessons have side by side."""
        self._partners = self._find_partners(written)
        for word, partner in [it for keys in confirmed for it in self.unpaired(keys)]:
            self._partners[word] = [it for it in self._partners[word] if it != partner]
        self._tells_counts_apart = self._has_several_plurals(steps)
        self._units = self._find_units(steps)
        self._sequels = self._find_sequels(Counter(it for keys in written for it in self._steps(keys)))
        self._seen = {it for recent, key in steps for it in self._sights(recent.before, recent.run[-1], key)}
        self._closings = {it[-2] for it in self._seen if it[-1] == END}
        self._openings = {it[1:] for it in self._seen if it[0] in self._closings}
        """The tokens, and the pairs of them, that come where a sentence could have ended."""
        self._heads: dict[_Context, set[str]] = defaultdict(set)
        self._company: _Habits = defaultdict(lambda: defaultdict(set))
        """For each head in any of its forms: by a family and its own ending, the members that agree with it."""
        self._modifiers: _Habits = defaultdict(lambda: defaultdict(set))
        self._endings: _Habits = defaultdict(lambda: defaultdict(set))
        """Likewise, its endings after each run."""
        self._marks: dict[str, set[bool]] = defaultdict(set)
        """For each head, whether it comes after a marker, as "Monday" does and "today" does not."""
        for recent, key in steps:
            self._note(recent, key)
        either_way = Counter(self._form(it).kind for it, marks in self._marks.items() if len(marks) > 1)
        sizes = Counter(self._form(it).kind for it in self._marks)
        self._may_gain_marker = {kind for kind, count in either_way.items() if count > 1}
        self._may_lose_marker = {kind for kind in self._may_gain_marker if either_way[kind] > sizes[kind] / 2}
        """The kinds that have some heads both with and without one, and those that have most of them so."""
        self._kin: dict[str, set[str]] = defaultdict(set)
        for head in {it for heads in self._heads.values() for it in heads}:
            self._kin[self._form(head).kind].add(self._word(head))

    def weighed(self, recent: Recent, keys: Sequence[str]) -> Weighed:
        """What these tokens cost as the next of a sentence."""
        cost, doubted = 0.0, []
        for key in keys:
            own = [((recent.run[-1], key), self._pair_cost(recent.before, recent.run[-1], key))]
            for tie in ties_of(recent, key, self._forms):
                pair = (tie.head, key) if tie.follows else (tie.others[-1], key)
                own.append((pair, self._tie_cost(tie)))
            doubts = list(dict.fromkeys(pair for pair, it in own if it is None))
            cost += _DOUBTED * len(doubts) + sum(it or 0.0 for _, it in own)
            doubted += doubts
            recent = with_token(recent, key, self._forms)
        return Weighed(recent, cost, tuple(doubted))

    def unpaired(self, keys: Sequence[str]) -> Doubted:
        """The words that lack their partners."""
        present = set(map(self._as_partner, keys))
        return tuple((it, partner) for it in keys for partner in self._partners.get(it, ()) if partner not in present)

    def _as_partner(self, key: str) -> str:
        return self._form(key).kind or self._word(key)

    def _find_partners(self, outlines: _Outlines) -> dict[str, list[str]]:
        """For each plain word, what all its lessons have too, too often for chance, as "between" has "and"."""
        uses, shared = Counter[str](), dict[str, set[str]]()
        for keys in outlines:
            present = {self._as_partner(it) for it in keys if it.isalpha() or self._form(it).kind}
            uses.update(present)
            shared |= {
                it: shared.get(it, present) & present for it in keys if it.isalpha() and self._form(it) == Form()
            }
        shares = {it: count / len(outlines) for it, count in uses.items()}
        return {
            word: sorted(it for it in others if shares[it] ** (uses[word] - 1) < _CHANCE and shares[it] < _COMMON)
            for word, others in shared.items()
        }

    def _steps(self, keys: Sequence[str]) -> Iterator[tuple[Recent, str]]:
        recent = Recent()
        for key in (*keys, END):
            yield recent, key
            recent = with_token(recent, key, self._forms)

    def _word(self, key: str) -> str:
        return self._form(key).family or key

    def _note(self, recent: Recent, key: str) -> None:
        for tie in ties_of(recent, key, self._forms):
            self._heads[self._context(tie)].add(tie.head)
            if family := self._family(tie.others[-1]):
                *governor, member = map(self._as_tied, tie.others)
                habits = self._modifiers if self._form(tie.others[-1]).part is Part.MODIFIER else self._company
                habits[self._word(tie.head)][*governor, family, self._form(tie.head).ending].add(member)
        if self._form(key).part is Part.HEAD:
            self._marks[key].add(_is_marker(recent.run[-1]))
            counts = [self._category(it) for it in recent.run if self._form(it).is_count]
            run = [it for it in recent.run if self._form(it).part is not Part.MODIFIER]
            self._endings[self._word(key)][tuple(counts or map(self._as_tied, run))].add(self._form(key).ending)

    def _has_several_plurals(self, steps: Counter[tuple[Recent, str]]) -> bool:
        """Whether a word has two forms after counts above one, or so many forms that it may."""
        counted = {(form.ending, key) for it, key in steps if (form := self._form(it.run[-1])).is_count}
        singular = {key for ending, key in counted if ending == "-1"}
        plurals = {key for ending, key in counted if _SEVERAL_OF.fullmatch(ending)} - singular
        sizes = Counter(map(self._word, {key for _, key in steps if self._form(key).part is not Part.MODIFIER}))
        pairs = [it for it in combinations(sorted(plurals), 2) if self._word(it[0]) == self._word(it[1])]
        is_rich = any(sizes[self._word(it)] > _SEVERAL for it in plurals)
        return is_rich or any(not other.startswith(one) or sizes[self._word(one)] > 2 for one, other in pairs)

    def _find_units(self, steps: Counter[tuple[Recent, str]]) -> set[str]:
        """The plain words that mostly follow a count, or that follow no count but one."""
        balance, endings = Counter[str](), defaultdict[str, set[str]](set)
        for (recent, key), uses in steps.items():
            last = self._form(recent.run[-1])
            balance[key] += uses if last.is_count else -uses
            if last.is_count and key.isalpha() and not self._form(key).kind:
                endings[key].add(last.ending)
        return {key for key, found in endings.items() if balance[key] > 0 or found <= _SINGULAR}

    def _find_sequels(self, steps: Counter[tuple[Recent, str]]) -> dict[str, str]:
        """What must come next, for the words of a kind in which each keeps to one thing, as "less" does to "than"."""
        sequels: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for (recent, key), uses in steps.items():
            if (form := self._form(last := recent.run[-1])).part in (Part.HEAD, Part.MODIFIER):
                sequels[form.kind][last][self._as_partner(key)] += uses
        kept = (it for it in sequels.values() if all(len(own) == 1 for own in it.values()))
        shown = (it for it in kept if sum(own.total() - 1 for own in it.values()) >= _SEVERAL)
        return {word: sequel for it in shown for word, [sequel] in it.items() if sequel.isalpha()}

    def _category(self, key: str) -> str:
        ending = self._form(key).ending
        return NUMBER + ("-several" if not self._tells_counts_apart and _SEVERAL_OF.fullmatch(ending) else ending)

    def _as_neighbour(self, key: str, other: str = START) -> str:
        """A value is seen by its kind, and a count beside a mark also by its style."""
        form = self._form(key)
        if form.is_count and not other[0].isalnum() and other not in (START, END) and not self._form(other).kind:
            return f"{form.kind} in {'digits' if ':digits' in key else 'words'}"
        return form.kind + form.ending * (form.part is Part.MODIFIER) or key

    def _as_tied(self, key: str) -> str:
        form = self._form(key)
        if form.is_count:
            return key if form.part is Part.LEADER else self._category(key)
        return form.kind + form.ending * (form.part is Part.MODIFIER) or key

    def _sights(self, earlier: str, last: str, key: str) -> list[tuple[str, ...]]:
        """How the token is seen with the one before it, and with the two before it.

        A word for a number may be no numeral, as "half" is not, so it stands for itself before a plain word.
        """
        first, second = self._as_neighbour(last, key), self._as_neighbour(key, last)
        before, own = self._form(last), self._form(key)
        if before.part is Part.TRAILER:
            first = before.family
        elif before.is_count and last.isalpha() and key.isalpha() and not own.kind:
            first = last
        elif before.is_count and own.is_count:
            first, second = (it if it.isalpha() else self._form(it).kind for it in (last, key))
        elif before.is_count and key in self._units and not own.family:
            first = NUMBER + "-one" * (before.ending in _SINGULAR)
        elif before.is_count and (key in self._units or own.part is Part.MODIFIER):
            first = self._as_tied(last)
        elif before.part is own.part is Part.MODIFIER and before.ending == own.ending:
            first, second = before.kind, own.kind
        three = self._in_a_run(earlier or START, START), self._in_a_run(last, key), self._in_a_run(key, last)
        return [(first, second), three]

    def _in_a_run(self, key: str, other: str) -> str:
        """Agreement is left to the ties."""
        form = self._form(key)
        return (
            form.kind
            if form.part is Part.MODIFIER
            else self._as_neighbour(key, other)
            if form.kind
            else self._word(key)
        )

    def _cost_of_pair(self, earlier: str, last: str, key: str) -> float | None:
        """Lessons must have the token after the last two, unless a head or a modifier is one of the last two."""
        pair, three = self._sights(earlier, last, key)
        middle, own = self._form(last), self._form(key)
        is_dropped = not (_is_marker(last) or middle.is_count or middle.part is Part.MODIFIER)
        free = self._may_lose_marker if is_dropped else self._may_gain_marker
        if self._marks.get(key) == {not _is_marker(last)} and own.kind not in free:
            return None
        if last in self._sequels and self._sequels[last] != self._word(key) and (last, key) not in self.pairs:
            return None
        is_loose = middle.part in (Part.HEAD, Part.MODIFIER, Part.TRAILER) or (
            middle.kind and own.part in (Part.HEAD, Part.MODIFIER)
        )
        if pair in self._seen and (three in self._seen or (earlier, key) != (START, END)):
            if three in self._seen or is_loose:
                is_new = (last, key) not in self.pairs and last.isalpha() and key.isalpha()
                return _LIKE * is_new + _NEW_RUN * (three not in self._seen)
            if three[0] in self._closings and three[1:] in self._openings and key != END:
                return _NEW_RUN
        may_end = self._sights(earlier, last, END)[middle.part not in (Part.HEAD, Part.TRAILER)] in self._seen
        is_opening = (pair[1],) in self._openings and key not in self._units and own.part is not Part.MODIFIER
        return _NEW_JOINT if may_end and is_opening and key != END else None

    def _context(self, tie: Tie) -> _Context:
        return tie.follows, tuple(map(self._as_tied, tie.others))

    def _family(self, key: str) -> str:
        """Of a token that agrees with its head. All counts are one family."""
        form = self._form(key)
        if form.is_count or form.part is Part.MODIFIER:
            return NUMBER if form.is_count else form.kind
        return form.family if form.part in (Part.LEADER, Part.TRAILER) else ""

    def _cost_of_tie(self, tie: Tie) -> float | None:
        head, form, heads = tie.head, self._form(tie.head), self._heads.get(self._context(tie), set())
        others = [self._form(it) for it in tie.others]
        agrees = any(it.part not in (Part.PLAIN, Part.HEAD) for it in others)
        if head in heads:
            return 0.0
        if not (agrees or (form.ending and all(it.part is not Part.HEAD for it in others))):
            return 0.0
        models = [it for it in heads if self._form(it)[1:3] == form[1:3] and not self._are_told_apart(it, head)]
        if len(others) > 1:
            return _LIKE / 2 if models else None
        if not agrees:
            rivals = form.family and any(self._form(it).family == form.family for it in heads)
            is_shown = len(models) >= _SEVERAL or any(any(self._shared(self._endings, it, head)) for it in models)
            return _LIKE if is_shown and not rivals else None
        words = {self._word(it) for it in heads if self._form(it).kind == form.kind}
        is_general = len(words) >= max(_SEVERAL, _MOST * len(self._kin.get(form.kind, ())))
        return _LIKE if (is_general and models) or any(self._is_of_its_class(head, it) for it in models) else None

    def _shared(self, habits: _Habits, one: str, other: str) -> list[set[str]]:
        """For each place that both heads are seen in, what they have in common there."""
        mine, theirs = habits.get(self._word(one), {}), habits.get(self._word(other), {})
        return [mine[it] & theirs[it] for it in mine.keys() & theirs.keys()]

    def _shared_company(self, one: str, other: str) -> list[set[str]]:
        """Modifiers are weaker evidence, since they have several declensions."""
        return self._shared(self._company, one, other) or self._shared(self._modifiers, one, other)

    def _are_told_apart(self, one: str, other: str) -> bool:
        return not all(self._shared_company(one, other)) or not all(self._shared(self._endings, one, other))

    def _is_of_its_class(self, head: str, model: str) -> bool:
        """Whether some word agrees with both, and with no head that is told from the model, as "dem" does."""
        shared = [*self._shared(self._company, head, model), *self._shared(self._modifiers, head, model)]
        for member in set[str]().union(*shared):
            takers = [it for side in (False, True) for it in self._heads.get((side, (member,)), ())]
            if not member.startswith(NUMBER) and all(all(self._shared_company(it, model)) for it in takers):
                return True
        return False


def _is_marker(key: str) -> bool:
    return len(key) <= _SMALL and is_word(key)
