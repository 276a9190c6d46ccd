"""Guesses a form that no lesson has, as "work" is to "worked" as "jump" is to what.

A cell is the forms that lexemes have in one use. Every lexeme that is known in both a cell of the one wanted and the
cell to be filled votes for its own change of spelling. It counts for more if it ends alike, and if it has changed
alike elsewhere. Changes that cannot apply, as of "eat" to "ate", count against any guess.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.text import shared_start

Cell = Mapping[str, str]


class Change(NamedTuple):
    """What one spelling has around a stem, and what another has instead."""

    before: tuple[str, str]
    after: tuple[str, str]

    def of(self, word: str) -> str | None:
        prefix, suffix = self.before
        if word.startswith(prefix) and word.endswith(suffix) and len(word) > len(prefix) + len(suffix):
            return self.after[0] + word[len(prefix) : len(word) - len(suffix)] + self.after[1]
        return None


SAME = Change(("", ""), ("", ""))


@lru_cache(maxsize=1 << 16)
def change(one: str, other: str) -> Change | None:
    """None if they share too little."""
    if one == other:
        return SAME
    at, to, size = SequenceMatcher(None, one, other, autojunk=False).find_longest_match()
    if 2 * size < min(len(one), len(other)) + (at != to) or not size:
        return None
    return Change((one[:at], one[at + size :]), (other[:to], other[to + size :]))


@lru_cache(maxsize=1 << 16)
def _shared_end(one: str, other: str) -> int:
    return shared_start([one[:-5:-1], other[:-5:-1]])


@lru_cache(maxsize=1 << 16)
def _pairs_in(form: str) -> frozenset[tuple[str, str]]:
    """Of letters in a row, with a space for each end of the word."""
    return frozenset(pairwise(f" {form.lower()} "))


class Analogy:
    def __init__(self, cells: Sequence[Cell], weak: Sequence[Cell], endings: Mapping[tuple[str, str], str]) -> None:
        """`weak` cells, such as the names of concepts, count only where they are spelled like the others.

        `endings` go by lexeme and form.
        """
        self._cells = [*cells, *weak]
        self._firm = len(cells)
        self._homes: dict[str, list[int]] = defaultdict(list)
        for number, cell in enumerate(self._cells):
            for lexeme in cell:
                self._homes[lexeme].append(number)
        self._endings = endings
        self._pairs = {pair for cell in cells for form in cell.values() for pair in _pairs_in(form)}
        self._kinships: dict[tuple[str, str], int] = {}

    def guesses(self, cell: Cell, lexemes: Sequence[str]) -> dict[str, dict[str, float]]:
        """For each lexeme, its likely forms in the cell, with the chance of each."""
        models: dict[int, list[tuple[str, str, Change | None, bool]]] = {}
        found = {}
        for lexeme in lexemes:
            for number in self._homes[lexeme]:
                if number not in models:
                    models[number] = self._models(number, cell)
            found[lexeme] = self._guess(
                lexeme, cell, [(self._cells[it][lexeme], models[it]) for it in self._homes[lexeme]]
            )
        return found

    def _models(self, number: int, cell: Cell) -> list[tuple[str, str, Change | None, bool]]:
        """The lexemes in both cells, each with its old form, its change, and whether another has that change too."""
        source = self._cells[number]
        changes = [
            (lexeme, source[lexeme], change(source[lexeme], cell[lexeme])) for lexeme in cell if lexeme in source
        ]
        counts = Counter(it for _, _, it in changes)
        if number >= self._firm and 2 * sum(count for it, count in counts.items() if it and count > 1) <= len(changes):
            return []
        return [(*it, bool(it[2]) and counts[it[2]] > 1) for it in changes[:: 1 + len(changes) // SETTINGS.most_models]]

    def _guess(
        self, lexeme: str, cell: Cell, sources: list[tuple[str, list[tuple[str, str, Change | None, bool]]]]
    ) -> dict[str, float]:
        known = {self._cells[it][lexeme] for it in self._homes[lexeme] if it < self._firm}
        votes: dict[tuple[str, str | None], float] = {}
        for form, models in sources:
            for model, old, how, is_regular in models:
                guess = how and how.of(form)
                if not is_regular and guess not in known and how != SAME and sum(it[3] for it in models) > 3:
                    guess, weight = None, SETTINGS.exception  # "children" is no reason to say "carren"
                else:
                    weight = 1.0
                weight *= SETTINGS.alike ** (_shared_end(form, old) + self._kinship(lexeme, model))
                weight *= (
                    SETTINGS.alike
                    if guess in known and how != SAME
                    else SETTINGS.other_class
                    if is_regular and not guess
                    else 1
                )
                if guess and not self._pairs.issuperset(_pairs_in(guess) - _pairs_in(form)):
                    weight *= SETTINGS.new_pair
                if weight > votes.get((model, guess), 0):
                    votes[model, guess] = weight
        helpful = {model for model, guess in votes if guess}
        for model, form in self._ending_alike(lexeme, known, cell).items():
            if model not in helpful:
                votes[model, form] = SETTINGS.same_ending
                helpful.add(model)
        totals: dict[str | None, float] = defaultdict(float)
        for (model, guess), weight in votes.items():
            totals[guess] += weight if guess or model not in helpful else 0
        total = sum(totals.values()) + SETTINGS.no_model
        return {guess: weight / total for guess, weight in totals.items() if guess}

    def _ending_alike(self, lexeme: str, known: set[str], cell: Cell) -> dict[str, str]:
        """For lexemes of the cell, the known form that has their ending. A lexeme's only form is not taken as bare."""
        own = {self._endings.get((lexeme, form)): form for form in sorted(known)}
        endings = {
            model: self._endings.get((model, form)) for model, form in islice(cell.items(), SETTINGS.most_models)
        }
        return {model: own[it] for model, it in endings.items() if it in own and (it or (it == "" and len(known) > 1))}

    def _kinship(self, one: str, other: str) -> int:
        """How many more of their changes between cells are alike than unlike, within bounds."""
        if (one, other) not in self._kinships:
            cells = [self._cells[it] for it in self._homes[one] if it < self._firm and other in self._cells[it]]
            forms = list(dict.fromkeys((cell[one], cell[other]) for cell in cells))
            score = 0
            for (mine, theirs), (then, later) in zip(forms, forms[1:], strict=False):
                how = change(theirs, later)
                score += 1 if how and how.of(mine) == then else -1
            self._kinships[one, other] = max(-3, min(score, 2))
        return self._kinships[one, other]
