"""Elision as one rewrite for all words: if "je" and "me" lose their last letter before some letters, so does "te".

Each word's test could learn that for itself, but only from lessons that have the word on both sides.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from arcspeak_server.atn.choices import Branch, Condition, Leaf, Option, Question, Register, Table, Test, Tree
from arcspeak_server.learners.corpus.graphs.choose.staging import Staged
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

_APOSTROPHES = ("'", "’")
_NEXT = Register(("next",), "start")


class Elision:
    def __init__(self, phrases: Iterable[Staged], vowels: frozenset[str]) -> None:
        starts = {
            (it.phrase.kin[f"#{slot}"].registers["text"], following.registers["start"])
            for it in phrases
            for slot, (_, following) in it.neighbours.items()
            if following
        }
        self._short = {text[:-1]: text for text, _ in sorted(starts) if text.endswith(_APOSTROPHES) and text[:-1]}
        letters = {letter for text, letter in starts if text[:-1] in self._short and text.endswith(_APOSTROPHES)}
        others = {letter for text, letter in starts if text[:-1] in self._short and not text.endswith(_APOSTROPHES)}
        self._letters = frozenset(letters)
        likely = sorted(vowels - others - letters) if len(letters & vowels) > 1 else []
        self._question = Question(_NEXT, self._letters, tuple((letter, SETTINGS.new_vowel) for letter in likely))
        self._whole = {text for text, letter in starts if letter in self._letters} - set(self._short.values())
        texts = {text for text, _ in starts} - set(self._short.values())
        self._eliding = Counter(_shape(it) for it in texts - self._whole if it[:-1] in self._short)
        self._keeping = Counter(map(_shape, self._whole))

    def rewritten(self, test: Test) -> Test:
        """Each leaf that has such a word now asks for the next letter."""
        if not self._short:
            return test
        tables = list(test.tables)
        forms = {(key, text) for table in tables for key, row in table.items() for text in row}

        def number(table: Table) -> int:
            tables.extend([table] * (table not in tables))
            return tables.index(table)

        def tree(part: Tree) -> Tree:
            if isinstance(part, Branch):
                return Branch(part.question, tree(part.yes), tree(part.no))
            table = test.tables[part.table]
            sides = [{key: self._row(key, row, forms, it) for key, row in table.items()} for it in (True, False)]
            if sides[0] == sides[1]:
                return part
            conditions = tuple(it for it in part.conditions if not self._is_about_it(it))
            return Branch(self._question, *(Leaf(number(side), conditions) for side in sides))

        trees = tuple((vote, tree(it)) for vote, it in test.trees)
        return replace(test, trees=trees, tables=tuple(tables))

    def _is_about_it(self, condition: Condition) -> bool:
        """Whether a condition asks only for what the rewrite has taken care of."""
        register, values, _ = condition.question
        return register == _NEXT and (condition.answer or not values.isdisjoint(self._letters))

    def _row(self, key: str, row: Mapping[str, Option], forms: set[tuple[str, str]], elides: bool) -> dict[str, Option]:
        found: dict[str, Option] = {}
        for text, option in row.items():
            for form, share in (self._elided(key, text, forms) if elides else self._restored(key, text, forms)).items():
                before = found.get(form, Option(0.0, 0.0))
                found[form] = Option(
                    round(min(1, before.belief + share * option.belief), 2), min(1, before.frequency + option.frequency)
                )
        return {form: option for form, option in found.items() if option.belief >= 1 - SETTINGS.known_elision + 0.01}

    def _elided(self, key: str, text: str, forms: set[tuple[str, str]]) -> dict[str, float]:
        if len(text) < 2 or text in self._whole or text.endswith(_APOSTROPHES):
            return {text: 1.0}
        short = self._short.get(text[:-1], text[:-1] + next(iter(self._short.values()))[-1])
        models = self._eliding[_shape(text)]
        chance = (
            SETTINGS.known_elision
            if (key, short) in forms
            else models / (models + self._keeping[_shape(text)] + 0.5) * (models > 1)
        )
        return {short: chance, text: 1 - chance} if chance else {text: 1.0}

    def _restored(self, key: str, text: str, forms: set[tuple[str, str]]) -> dict[str, float]:
        if not text.endswith(_APOSTROPHES):
            return {text: 1.0}
        wholes = sorted(it for own, it in forms if own == key and it[:-1] == text[:-1] and it != text)
        return dict.fromkeys(wholes, SETTINGS.known_elision / len(wholes)) if wholes else {text: 0.5}


def _shape(text: str) -> tuple[int, str]:
    return len(text), text[-1:]
