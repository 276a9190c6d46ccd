"""Turns a committee into a test: each leaf gets its table of outcomes, with guessed forms, and its conditions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from arcspeak_server.atn.choices import (
    CONCEPT,
    SURE,
    Branch,
    Leaf,
    Option,
    Question,
    Register,
    Test,
    Tree,
    parts_of,
    renumbered,
)
from arcspeak_server.atn.phrases import GAP_REGISTERS
from arcspeak_server.learners.corpus.graphs.decisions.analogy import Analogy, Cell
from arcspeak_server.learners.corpus.graphs.decisions.cases import Cases, Flags
from arcspeak_server.learners.corpus.graphs.decisions.grown import Grown
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import Knowledge
from arcspeak_server.learners.corpus.graphs.decisions.likeness import Integers
from arcspeak_server.learners.corpus.graphs.decisions.novelty import Novelty, Suspects
from arcspeak_server.learners.corpus.graphs.decisions.splits import Outcome
from arcspeak_server.learners.corpus.graphs.decisions.trees import Committee
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

_Table = dict[str, dict[str, Option]]


class Citations(NamedTuple):
    """Forms that were taught outside any sentence."""

    words: Cell
    models: Cell
    """Other lexemes, as they would be taught so. Only the guesses for `words` use them."""


class Lexemes(NamedTuple):
    """What a test with a key knows of its lexemes beyond its own cases."""

    key: Register
    other_cells: Sequence[Cell] = ()
    names: Sequence[Cell] = ()
    """Spellings that may be like the forms, such as the concepts' own."""
    citations: Sequence[Citations] = ()


class _Way(NamedTuple):
    """What is known of a subtree from above."""

    asked: frozenset[Question]
    reach: frozenset[str]
    """The lexemes that can come this way."""
    kindred: Flags
    """The cases that would come this way but for questions across which variety is borrowed."""
    siblings: tuple[Grown, ...] = ()


def pooled(tests: Sequence[Test]) -> Test:
    """One test with the trees of all these, which get equal shares of the vote. Like trees and tables become one."""
    tables = {repr(table): table for test in tests for table in test.tables}
    numbers = {key: number for number, key in enumerate(tables)}
    votes: dict[Tree, float] = defaultdict(float)
    for test in tests:
        places = [numbers[repr(table)] for table in test.tables]
        for vote, tree in test.trees:
            votes[renumbered(tree, places.__getitem__)] += vote / len(tests)
    return Test(tuple((round(vote, 4), tree) for tree, vote in votes.items()), tuple(tables.values()), tests[0].key)


class Writer:
    def __init__(
        self,
        cases: Cases,
        outcomes: Sequence[Outcome],
        found: Committee,
        knowledge: Knowledge,
        suspects: Suspects,
        lexemes: Lexemes | None,
    ) -> None:
        self._cases, self._outcomes, self._found, self._knowledge, self._lexemes = (
            cases,
            outcomes,
            found,
            knowledge,
            lexemes,
        )
        self._novelty = Novelty(cases, outcomes, found, knowledge, suspects, lexemes and lexemes.key)
        self._leaves: dict[object, tuple[int, list[tuple[Question, int]]]] = {}
        leaves = [] if lexemes else [it.rows for it in found.best.leaves()]
        self._varying = [rows for rows in leaves if len({outcomes[row] for row in rows.tolist()}) > 1]
        self._tables: list[_Table] = []
        self._reach: list[set[str]] = []
        self._forms: dict[str, set[str]] = defaultdict(set)
        for lexeme, form, *_ in outcomes:
            self._forms[lexeme].add(form)
        for cell in (*lexemes.other_cells, *(it.words for it in lexemes.citations)) if lexemes else ():
            for lexeme, form in cell.items():
                self._forms[lexeme].add(form)

    def test(self) -> Test:
        trees = [
            (vote, self._tree(tree, _Way(frozenset(), frozenset(self._forms), np.ones(len(self._cases), bool))))
            for vote, tree in self._found.trees
        ]
        tables = self._tables
        if self._lexemes:
            best = max(trees, key=lambda it: it[0])[1]
            own = {part.table for part in parts_of(best) if isinstance(part, Leaf)}
            self._fill(tables, sorted(own), self._lexemes)
        key = self._lexemes.key if self._lexemes else None
        return pooled([Test(tuple(trees), tuple(tables), key)])

    def _tree(self, grown: Grown, way: _Way) -> Tree:
        if grown.split:
            question, sides = self._knowledge.question(*grown.split[:2]), grown.sides
        elif self._lexemes and (untried := self._novelty.untried(grown.rows)):
            question, yes = untried, self._cases.answers(untried)[grown.rows]
            sides = Grown(grown.rows[yes], 0), Grown(grown.rows[~yes], 0)
        else:
            return self._leaf(grown.rows, way)
        reaches = [way.reach, way.reach]
        if self._lexemes and question.register == self._lexemes.key:
            reaches = [way.reach & (question.values | dict(question.perhaps).keys()), way.reach - question.values]
        if grown.split and grown.split.parts_words:
            strangers = [{self._outcomes[row].lexeme for row in it.rows.tolist()} for it in sides[::-1]]
            reaches = [reach - others for reach, others in zip(reaches, strangers, strict=True)]
        kindred = [way.kindred, way.kindred]
        for side, answer in enumerate((True, False)) if not self._lexemes else ():
            if not _borrows_variety(question, answer):
                kindred[side] = way.kindred & (self._cases.answers(question) == answer)
        asked = way.asked | {question._replace(perhaps=())}
        return Branch(
            question,
            *(
                self._tree(sides[at], _Way(asked, reaches[at], kindred[at], (*way.siblings, sides[1 - at])))
                for at in (0, 1)
            ),
        )

    def _free(self, way: _Way) -> frozenset[str]:
        """The outcomes that vary freely among a leaf's kindred cases.

        That the lessons' subjects are short does not forbid a long one, so in this leaf they are understood too.
        """
        free: set[str] = set()
        for leaf in self._varying:
            counts = Counter(self._outcomes[row].form for row in leaf[way.kindred[leaf]].tolist())
            often = [form for form, count in counts.items() if count >= max(3, SETTINGS.rare * counts.total())]
            free.update(often if len(often) > 1 else ())
        return frozenset(free)

    def _leaf(self, rows: Integers, way: _Way) -> Tree:
        conditions = self._novelty.conditions(rows, way.asked, way.siblings)
        free = self._free(way)
        key = rows.tobytes(), free
        if key not in self._leaves:
            table = self._table(rows)
            if free & table.get("", {}).keys():
                table[""] = (
                    dict.fromkeys(sorted(free), Option(SETTINGS.unsuited, SETTINGS.unsuited_frequency)) | table[""]
                )
            self._leaves[key] = (
                self._table_number(table),
                [(it, self._table_number(own)) for it, own in self._restricted(rows)],
            )
        number, restricted = self._leaves[key]
        self._reach[number] |= way.reach
        tree: Tree = Leaf(number, conditions)
        for question, number in restricted:
            tree = Branch(question, Leaf(number, conditions), tree)
        return tree

    def _table_number(self, table: _Table) -> int:
        self._tables.append(table)
        self._reach.append(set())
        return len(self._tables) - 1

    def _restricted(self, rows: Integers) -> list[tuple[Question, _Table]]:
        """Where outcomes vary freely, the concepts that have kept to one so long that the others may not suit them.

        "The cake froze" and "The cake was frozen" do not make "The cake ate" right. It is understood, but not said.
        """
        if self._lexemes or len({self._outcomes[row].form for row in rows.tolist()}) == 1:
            return []
        options = self._table(rows)[""]
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for concept, row in zip(self._cases.rows(rows).column(CONCEPT), rows.tolist(), strict=True):
            counts[concept][self._outcomes[row].form] += 1
        keepers: dict[str, set[str]] = defaultdict(set)
        for concept, own in counts.items() if len(counts) > 1 else ():
            if len(own) == 1 and options[form := next(iter(own))].frequency ** own.total() < SETTINGS.keeps_by_chance:
                keepers[form].add(concept)
        found = []
        for form, concepts in sorted(keepers.items()):
            row = {other: Option(min(it.belief, SETTINGS.unsuited), it.frequency) for other, it in options.items()}
            found.append(
                (Question(CONCEPT, frozenset(concepts)), {"": row | {form: Option(1.0, options[form].frequency)}})
            )
        return found

    def _table(self, rows: Integers) -> _Table:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for row in rows.tolist():
            counts[self._outcomes[row].lexeme][self._outcomes[row].form] += 1
        both = self._alternatives(rows) if any(len(own) > 1 for own in counts.values()) else set()
        return {
            lexeme: _options(counts[lexeme], {it for own, it in both if own == lexeme}) for lexeme in sorted(counts)
        }

    def _alternatives(self, rows: Integers) -> set[tuple[str, str]]:
        """The outcomes that a case has which is just like a case with another: nothing could decide between them."""
        alike: dict[bytes, set[tuple[str, str]]] = defaultdict(set)
        for row in rows.tolist():
            alike[self._cases.numbers[row].tobytes()].add(self._outcomes[row][:2])
        return {outcome for own in alike.values() if len(own) > 1 for outcome in own}

    def _fill(self, tables: list[_Table], sources: Sequence[int], lexemes: Lexemes) -> None:
        cells = [
            {lexeme: max(row, key=lambda it: row[it].frequency) for lexeme, row in table.items()} for table in tables
        ]
        firm = [*(cells[it] for it in sources), *lexemes.other_cells]
        endings = {it[:2]: it.endings[-1] for it in set(self._outcomes)}
        analogies = [
            (own.keys(), Analogy([*firm, {**models, **own}], lexemes.names, endings))
            for own, models in lexemes.citations
        ]
        uncited = self._forms.keys() - {it for own in lexemes.citations for it in own.words}
        groups = [(uncited, Analogy(firm, lexemes.names, endings)), *analogies]
        for (table, cell, reach), (own, analogy) in product(zip(tables, cells, self._reach, strict=True), groups):
            for lexeme, guesses in analogy.guesses(cell, sorted((reach & own) - cell.keys())).items():
                row = {form: round(chance, 2) for form, chance in guesses.items() if chance >= SETTINGS.least_guess}
                if max(row.values(), default=0) < SURE:
                    row = dict.fromkeys(sorted(self._forms[lexeme]), SETTINGS.known_form) | row
                table[lexeme] = {form: Option(chance) for form, chance in sorted(row.items())}


def _borrows_variety(question: Question, answer: bool) -> bool:
    """Whether what varies with the other answer may vary with this one.

    It may if the question is about other concepts. What varies in a whole clause may also vary beside a gap, but a
    modifier that can do without "is" does not make "The square red" a sentence.
    """
    (route, name), values = question.register, question.values
    if not route and (name in GAP_REGISTERS or (name == "link" and all(it.endswith("-of") for it in values))):
        return ("" in values) != answer
    return name != "link" and (bool(route) or name == "concept")


def _options(counts: Counter[str], alternatives: set[str]) -> dict[str, Option]:
    """Of several outcomes in one leaf, each is the likelier to be a wording of its own the more often it is met."""
    total, options = counts.total(), {}
    for form, count in sorted(counts.items()):
        others = total - count
        if not others or others < SETTINGS.rare * total:
            belief = 1.0
        elif count < SETTINGS.rare * total:
            belief = 0.3
        else:
            belief = (
                1.0 if form in alternatives and (count > 1 or others < 6) else min(1.0, count / (count + 0.5) + 0.02)
            )
        options[form] = Option(round(belief, 2), round(count / total, 3) or 0.001)
    return options
