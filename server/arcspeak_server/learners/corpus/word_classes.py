"""Reads word classes off the trees: each form, with the register values and next words that lead to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from math import log
from typing import NamedTuple, cast

from arcspeak_server.atn.networks import Lookahead, Word
from arcspeak_server.learners.corpus import analogy
from arcspeak_server.learners.corpus.evidence import RULE
from arcspeak_server.learners.corpus.examples import Words
from arcspeak_server.learners.corpus.features import CONCEPT, NEXT, SLOT, TAIL, About, Feature, tail_traits
from arcspeak_server.learners.corpus.registers import Narrowing, RegisterPlan, frozen, narrowed
from arcspeak_server.learners.corpus.slots import TOP_SLOTS
from arcspeak_server.learners.corpus.surfaces import Surfaces
from arcspeak_server.learners.corpus.trees import Choice, Leaf, Split, leaves
from arcspeak_server.learners.corpus.wording import Junction, Wording, Wordings, outcomes_by_key
from arcspeak_server.learners.editing import Names
from arcspeak_server.text.tokens import TERMINALS

GUESSED = log(0.5)
UNSAID = log(0.01)
"""The weights of a form guessed by analogy, and of a doubtful one that is only understood."""

SURE_GUESS = 0.85
"""With less of the evidence than this for the best guess, the runners-up are understood too."""

_GIVEN, _NAME = "given", "name"
"""Two more cells of a paradigm: a form taught as vocabulary, and the concept's own spelling."""


class _Form(NamedTuple):
    text: str
    weight: float = 0.0
    guessed: bool = False
    spoken: bool = True
    tails: frozenset[str] | None = None
    final: bool = False


def tied_tails(leaf: Leaf) -> dict[Hashable, frozenset[str]]:
    """Where strings vary freely, each may be what carries the wordless part of the meaning: it keeps to its own."""
    tails: dict[Hashable, set[str]] = defaultdict(set)
    for outcome, tail in {(case.outcome, case.phrase.tail) for case in leaf.cases}:
        tails[outcome].add(tail_traits(tail)[TAIL])
    if len(tails) < 2 or len(set().union(*tails.values())) < 2:
        return {}
    return {outcome: frozenset(found) for outcome, found in tails.items()}


def endings(leaf: Leaf) -> set[Hashable]:
    """The strings that end a sentence, as a question mark does, and have ended no phrase inside one."""
    cases = [case for case in leaf.cases if TERMINALS.intersection(cast(Words, case.outcome)[-1:])]
    return {case.outcome for case in cases} - {case.outcome for case in cases if case.phrase.slot not in TOP_SLOTS}


class WordClasses:
    def __init__(
        self, wordings: Wordings, surfaces: Surfaces, plan: RegisterPlan, given: dict[str, dict[str, list[str]]]
    ) -> None:
        self._wordings, self._surfaces, self._plan, self._given = wordings, surfaces, plan, given
        self._names: dict[tuple[Word, ...], str] = {}
        self._fresh = Names().fresh
        self._strings: dict[Leaf, dict[Hashable, _Form]] = {}
        self._forms: dict[str, dict[str, dict[Leaf, tuple[_Form, ...]]]] = {}
        self._content: dict[Hashable, str] = {}

    @property
    def classes(self) -> dict[str, tuple[Word, ...]]:
        return {name: words for words, name in self._names.items()}

    def function_words(self, place: Junction, wording: Wording, near: dict[Feature, str]) -> list[Word]:
        free = self._wordings.free[place]

        def forms(leaf: Leaf) -> tuple[_Form, ...]:
            if leaf not in self._strings:
                tails, counts = tied_tails(leaf), Counter(case.outcome for case in leaf.cases)
                final = endings(leaf)
                # A wording met once beside a rule may be a quirk: it is understood, and said once it is met again.
                ruled = len(counts) <= 3 and max(counts.values(), default=0) >= RULE
                self._strings[leaf] = {
                    string: _Form(
                        self._surfaces.text("", cast(Words, string)),
                        spoken=count > 1 or not ruled,
                        tails=tails.get(string),
                        final=string in final,
                    )
                    for string, count in counts.items()
                }
            found = self._strings[leaf].items()
            return tuple(form for it, form in found if (it not in free if wording is None else it == wording))

        choice = self._wordings.strings[place]
        return list(self._words(choice, lambda split: near[split.feature] in split.listed, forms, "", {}))

    def content_words(self, group: str, answers: frozenset[Split], unsaid: frozenset[str]) -> str:
        """The name of the class."""
        if (group, answers, unsaid) not in self._content:
            words = [
                word._replace(spoken=False) if meaning in unsaid else word
                for meaning, cells in self._paradigms(group).items()
                for word in self._words(
                    self._wordings.forms[group],
                    answers.__contains__,
                    cells.__getitem__,
                    meaning,
                    self._plan.setting(group, Feature((), CONCEPT), meaning),
                )
            ]
            self._content[group, answers, unsaid] = self.named(words, group.lstrip(":"))
        return self._content[group, answers, unsaid]

    def named(self, words: list[Word], name: str = "") -> str:
        members = tuple(words)
        if members not in self._names:
            texts = list(dict.fromkeys(word.text for word in words if word.text))
            shown = texts[: 3 if len("".join(texts[:3])) <= 16 else 1]
            base = re.sub(r"\s+", "-", name or "/".join(shown) + "…" * (len(texts) > len(shown)) or "nothing").upper()[
                :40
            ]
            self._names[members] = self._fresh(base)
        return self._names[members]

    def _words(
        self,
        choice: Choice,
        answer: Callable[[Split], bool],
        forms: Callable[[Leaf], tuple[_Form, ...]],
        meaning: str,
        settings: Narrowing,
    ) -> Iterator[Word]:
        for form, questions in _conditions(choice, answer, forms):
            registers: Narrowing | None = settings
            tests = [(split.feature, split.listed, wanted) for split, wanted in questions if split.feature != NEXT]
            tests += [(Feature((), TAIL), form.tails, True)] if form.tails else []
            tests += [(Feature((), SLOT), TOP_SLOTS, True)] if form.final else []
            for test in tests:
                registers = None if registers is None else narrowed(registers, self._plan.test(*test))
            if registers is not None:
                lookaheads = tuple(Lookahead(it.listed, wanted) for it, wanted in questions if it.feature == NEXT)
                yield Word(form.text, meaning, frozen(registers), lookaheads, round(form.weight, 3), *form[2:4])

    def _paradigms(self, name: str) -> dict[str, dict[Leaf, tuple[_Form, ...]]]:
        """Every member's forms in every leaf of the class's tree, commonest member first."""
        if name in self._forms:
            return self._forms[name]
        given = self._given.get(name, {})
        seen: dict[str, dict[Hashable, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        cells = list(leaves(self._wordings.forms[name]))
        for leaf in cells:
            for meaning, counts in outcomes_by_key(leaf.cases).items():
                for words, count in counts.items():
                    seen[meaning][leaf][self._surfaces.text(meaning, cast(Words, words))] += count
        totals = {meaning: sum(map(Counter.total, found.values())) for meaning, found in seen.items()}
        for meaning, texts in given.items():
            seen[meaning][_GIVEN].update(texts)
        models = {
            meaning: {_NAME: meaning.strip('"'), **{cell: max(it, key=it.__getitem__) for cell, it in found.items()}}
            for meaning, found in seen.items()
        }
        for meaning in given.keys() - totals.keys() if given.keys().isdisjoint(totals) else ():
            if (text := given[meaning][0]) != models[meaning][_NAME]:
                models[meaning][analogy.likeliest_cell(text, cells, seen)] = text
        size = sum(totals.values()) + len(seen) / 2
        self._forms[name] = {}
        for meaning in sorted(seen, key=lambda meaning: (-totals.get(meaning, 0), meaning)):
            weight = log((totals.get(meaning, 0) + 0.5) / size)
            self._forms[name][meaning] = {
                leaf: tuple(
                    form._replace(weight=form.weight + weight)
                    for form in _cell(meaning, leaf, seen[meaning], models, len(cells) == 1)
                )
                for leaf in cells
            }
        return self._forms[name]


def _cell(
    meaning: str, leaf: Leaf, seen: dict[Hashable, Counter[str]], models: analogy.Paradigms, invariable: bool
) -> list[_Form]:
    known = sum(seen.values(), Counter[str]())
    if leaf in seen or invariable:
        counts = known if invariable else seen[leaf]
        forms = [_Form(text, log(count / counts.total())) for text, count in counts.most_common()]
        synonyms = [text for text in seen.get(_GIVEN, ()) if not invariable and known[text] == seen[_GIVEN][text]]
        return forms + [_Form(text, UNSAID, True, False) for text in synonyms if not _is_inflection(text, known)]
    guesses = analogy.guess(meaning, leaf, models) or {known.most_common(1)[0][0]: 0.0}
    best, *others = sorted(guesses, key=lambda text: (-round(guesses[text], 9), text))
    doubtful = dict.fromkeys([*others[:2], *known]) if guesses[best] < SURE_GUESS else {}
    return [_Form(best, GUESSED, True), *(_Form(text, UNSAID, True, False) for text in doubtful if text != best)]


def _is_inflection(text: str, known: Counter[str]) -> bool:
    return any(other != text and other[:1] == text[:1] for other in known)


def _conditions(
    choice: Choice, answer: Callable[[Split], bool], forms: Callable[[Leaf], tuple[_Form, ...]]
) -> list[tuple[_Form, tuple[tuple[Split, bool], ...]]]:
    """Each form with the answers that lead to it, leaving out the questions that make no difference to it."""
    if isinstance(choice, Leaf):
        return [(form, ()) for form in forms(choice)]
    if choice.feature.trait.about is About.LOCAL:
        return _conditions(choice.branches[answer(choice)], answer, forms)
    yes, no = (_conditions(choice.branches[side], answer, forms) for side in (True, False))
    either = [entry for entry in yes if entry in no]
    return either + [
        (form, ((choice, side), *questions))
        for side, entries in ((False, no), (True, yes))
        for form, questions in entries
        if (form, questions) not in either
    ]
