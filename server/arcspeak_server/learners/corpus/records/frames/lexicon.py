"""The phrases that are read as each value of a slot.

Beside those that lessons have for the slot, a value is known by its words under other keys, by its own name and
CLDR's, and by other forms of all these. No such guess ever takes a phrase that lessons use for something else.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from math import log
from typing import NamedTuple

from arcspeak_server.learners.corpus.records.anchors import PHRASE, names_of
from arcspeak_server.learners.corpus.records.frames.endings import Change, changes_among, other_forms
from arcspeak_server.learners.corpus.records.frames.usage import Phrase, SlotUse, Usage
from arcspeak_server.learners.corpus.records.likeness import alike
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import Shape, Slot, Sort
from arcspeak_server.meaning.schema import Choice
from arcspeak_server.text import Spelling

_Senses = dict[tuple[Phrase, str], float]
"""How often each phrase has each literal."""

_BORROWED = 1.5
"""The cost of a phrase that lessons have for the value, but not in this slot."""


class Sense(NamedTuple):
    phrase: Phrase
    code: str
    cost: float
    guessed: bool = False
    is_loose: bool = False
    """Whether it is read only with leeway."""


class Lexicon:
    def __init__(self, usage: Usage, rare: Sequence[Change], spelling: Spelling, settings: Settings) -> None:
        """`rare` are the changes of ending that are tried with leeway."""
        self._usage, self._spelling, self._settings = usage, spelling, settings
        self._taught: dict[tuple[str, Shape], _Senses] = defaultdict(lambda: defaultdict(float))
        self._having: dict[tuple[str, str], set[int]] = defaultdict(set)
        for label, uses in usage.slots.items():
            for use in uses:
                if use.way == PHRASE:
                    node = use.placed.value.node
                    self._taught[label, node.shape][use.phrase, node.code] += use.weight
                    for word in (*use.before, *use.phrase, *use.after):
                        self._having[word, node.code].add(id(use.sentence))
        self._strays = {(use.phrase, use.placed.value.node.code) for use in self._find_strays()}
        self._changes = changes_among(usage.spread, least=2)
        self._rare = rare
        self._senses: dict[tuple[str, Shape], tuple[Sense, ...]] = {}
        self._core = cache(self._find_core)

    def core(self, use: SlotUse) -> range:
        """The positions in a value's phrase that are left without the common words at its ends, such as an article.

        Of a phrase that one lesson has, it may also be a part that others have alone.
        """
        return self._core(use.slot.label, use.placed.value.node.shape, use.placed.value.node.code, use.phrase)

    def _find_core(self, label: str, shape: Shape, code: str, phrase: Phrase) -> range:
        senses = self._taught[label, shape]
        own = [p for p, word in enumerate(phrase) if 2 * len(self._having[word, code]) > self._usage.spread[word]]
        core = range(own[0], own[-1] + 1) if own and code[0] == '"' else range(len(phrase))
        inner = [range(*it) for it in combinations(range(len(phrase) + 1), 2) if (phrase[slice(*it)], code) in senses]
        if code[0] == '"' and senses[phrase, code] <= 1 and len(core) > len(shortest := min(inner, key=len)):
            core = shortest
        is_shared = any(other != code and set(it) & set(phrase[core.start : core.stop]) for it, other in senses)
        return range(len(phrase)) if is_shared else core

    def senses(self, slot: Slot, shape: Shape) -> tuple[Sense, ...]:
        if (slot.label, shape) not in self._senses:
            self._senses[slot.label, shape] = tuple(sorted(self._find(slot, shape)))
        return self._senses[slot.label, shape]

    def _find(self, slot: Slot, shape: Shape) -> list[Sense]:
        taught = {it: n for it, n in self._taught.get((slot.label, shape), {}).items() if it not in self._strays}
        totals: dict[Phrase, float] = defaultdict(float)
        for (phrase, _), count in taught.items():
            totals[phrase] += count
        found = [Sense(*it, 0.5 - log(count / totals[it[0]] * min(1.0, count))) for it, count in taught.items()]
        taken = set(totals)

        def offer(offers: list[tuple[Phrase, str]], cost: float, guessed: bool, is_loose: bool = False) -> None:
            """A phrase that two values lay claim to is given to both, and so is read as neither."""
            new = [it for it in dict.fromkeys(offers) if it[0] and it[0] not in taken]
            found.extend(Sense(*it, cost, guessed, is_loose) for it in new)
            taken.update(phrase for phrase, _ in new)

        offer(list(self._borrowed(slot, shape, taught)), _BORROWED, False)
        offer(list(self._named(shape, found)), _BORROWED, True)
        offer([(it, sense.code) for sense in found for it in _hyphenations(sense.phrase)], _BORROWED, True)
        if shape.sort == Sort.CHOICE:
            changes = dict.fromkeys([*changes_among(it for sense in found for it in sense.phrase), *self._changes])
            forms = [(it, sense.code) for sense in found for it in other_forms(sense.phrase, changes)]
            offer([it for it in forms if not self._is_known(it[0])], self._settings.new_form, True)
        rare = [
            (it, sense.code) for sense in found if not sense.guessed for it in other_forms(sense.phrase, self._rare)
        ]
        offer([it for it in rare if not self._is_known(it[0])], self._settings.new_form, True, is_loose=True)
        return found

    def _find_strays(self) -> Iterator[SlotUse]:
        """Phrases that a few ways of cutting took for a value, though its usual word stands elsewhere in the lesson."""
        for use in (it for uses in self._usage.slots.values() for it in uses if it.way == PHRASE):
            node = use.placed.value.node
            senses, others = self._taught[use.slot.label, node.shape], set(use.sentence.words) - set(use.phrase)
            if senses[use.phrase, node.code] < 1 and any(
                senses[(it,), node.code] >= 1 for it in others if ((it,), node.code) in senses
            ):
                yield use

    def _borrowed(
        self, slot: Slot, shape: Shape, taught: Mapping[tuple[Phrase, str], float]
    ) -> Iterator[tuple[Phrase, str]]:
        """Strings share their words by value. Numbers do if the two slots have some word in common."""
        allowed = set(shape.type.literals) if isinstance(shape.type, Choice) else set()
        for (label, other), senses in sorted(self._taught.items(), key=repr):
            counts_alike = other.sort == shape.sort == Sort.NUMBER and not senses.keys().isdisjoint(taught)
            for use in self._usage.slots[label]:
                node = use.placed.value.node
                if use.way == PHRASE and node.shape is other and (use.phrase, node.code) not in self._strays:
                    is_own = label == slot.label and (other is shape or node.code in allowed)
                    if (
                        is_own
                        or counts_alike
                        or (node.code in allowed and node.code[0] == '"' and not use.slot.key.mark)
                    ):
                        core = self.core(use)
                        yield from ((it, node.code) for it in (use.phrase, use.phrase[core.start : core.stop]))

    def _named(self, shape: Shape, found: Sequence[Sense]) -> Iterator[tuple[Phrase, str]]:
        """A value that has words is not known by its own name too, unless others of its list are."""
        codes = [it for it in shape.type.literals if it[0] == '"'] if isinstance(shape.type, Choice) else []
        names = {
            code: [tuple(self._spelling.word_keys(it)) for it in names_of(json.loads(code), self._spelling)]
            for code in codes
        }
        said = {sense.code for sense in found}
        by_name = any(_same(sense.phrase, names[sense.code][-1]) for sense in found if sense.code in names)
        for code, own in names.items():
            for name in own if by_name or code not in said else own[:-1]:
                if not (len(name) == 1 and self._is_known(name)):
                    yield name, code

    def _is_known(self, phrase: Phrase) -> bool:
        return all(word in self._usage.spread for word in phrase)


def tied_phrases(usage: Usage) -> dict[tuple[str, Phrase], set[Shape]]:
    """The phrases for a value that also say its object, by their slot's label, with the objects that may have them.

    If "make it brighter" increases the brightness and "make it darker" decreases it, "make" tells nothing, and "darker"
    cannot serve the other intent. Phrases are tied so where two intents have one carrier, and no phrase for the value
    in common.
    """
    found: dict[tuple[Phrase, str, str], dict[Phrase, set[Shape]]] = defaultdict(lambda: defaultdict(set))
    for shape, use in ((shape, it) for shape, uses in usage.objects.items() if shape.fixed for it in uses):
        for key, _, _, value in (it for it in use.said.slots if it.value.mode == PHRASE and use.carrier):
            phrase = use.cut.example.sentence.words[value.start : value.end]
            found[use.carrier, usage.shapes.slots[shape][key].label, value.node.code][phrase].add(shape)
    return {
        (label, phrase): shapes
        for (_, label, _), phrases in found.items()
        if len(set[Shape]().union(*phrases.values())) > 1 and all(len(it) == 1 for it in phrases.values())
        for phrase, shapes in phrases.items()
    }


def _same(one: Phrase, other: Phrase) -> bool:
    return len(one) == len(other) and all(map(alike, one, other))


def _hyphenations(phrase: Phrase) -> list[Phrase]:
    """A hyphen or a space inside a name makes no difference."""
    if "-" in phrase[1:-1]:
        return [tuple(word for word in phrase if word != "-")]
    return [(phrase[0], "-", phrase[1])] if len(phrase) == 2 and all(len(it) > 1 for it in phrase) else []
