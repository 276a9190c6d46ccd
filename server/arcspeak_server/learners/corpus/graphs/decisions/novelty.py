"""Finds what a leaf's lessons cannot speak for: the questions that may matter, and that they all answer alike.

If "did" was met only with "he", nothing shows that "they" would not need another word, as it does beside "does". The
leaf then gets a condition, and a phrase that breaks it is unsure. A question may matter because a neighbouring subtree
would ask it of the same cases, because it is used elsewhere, or because the leaf's outcome is never met with its other
answer, though chance would have brought them together.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from arcspeak_server.atn.choices import SURE, Condition, Question, Register
from arcspeak_server.atn.phrases import HEAD
from arcspeak_server.learners.corpus.graphs.decisions.cases import Cases, Flags
from arcspeak_server.learners.corpus.graphs.decisions.grown import Grown, Split
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import Knowledge
from arcspeak_server.learners.corpus.graphs.decisions.likeness import Floats, Integers, numbered, run_openers
from arcspeak_server.learners.corpus.graphs.decisions.splits import Outcome
from arcspeak_server.learners.corpus.graphs.decisions.trees import Committee
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

_MANY_VALUED = ("concept", "start", "end", "ending", "text", "link")

Suspects = Mapping[Question, float]
"""Questions that may matter, each with the chance that it does before a test's own cases are seen."""


def questions_of(found: Committee, knowledge: Knowledge) -> dict[Question, float]:
    """With how much each is used. A question about one concept that saves little is an exception, and no rule."""
    uses: dict[Question, float] = defaultdict(float)
    for vote, (register, division, *_, saving) in found.splits():
        if saving > (6 if register.name == "concept" and len(division.inside) == 1 else 0):
            uses[knowledge.question(register, division)._replace(perhaps=())] += vote * min(1, saving / 3)
    return dict(uses)


def _cheap_questions(cases: Cases, knowledge: Knowledge) -> Iterator[tuple[Question, float]]:
    """With their prices."""
    for column, (register, values) in enumerate(zip(cases.registers, cases.values, strict=True)):
        price, counts = knowledge.price(register), np.bincount(cases.numbers[:, column])
        met = [values[number] for number in np.flatnonzero(counts).tolist()]
        if len(met) > 1 and price < SETTINGS.dearest_suspect:
            if len(met) < SETTINGS.few_values or not register.route or register.route[0] == "next":
                often = [values[number] for number in np.flatnonzero(counts > 1).tolist()][len(met) == 2 :]
                yield from ((Question(register, frozenset([it])), price + float(np.log(len(met) - 1))) for it in often)
            for division in knowledge.divisions.get(register.name, ()) if len(met) > 2 else ():
                yield Question(register, division.inside), price + knowledge.price_of_division(division)


class Novelty:
    def __init__(
        self,
        cases: Cases,
        outcomes: Sequence[Outcome],
        found: Committee,
        knowledge: Knowledge,
        suspects: Suspects,
        key: Register | None,
    ) -> None:
        uses = questions_of(found, knowledge)
        suspects = {it: SETTINGS.own_suspicion for it, count in uses.items() if count > 0.2} | dict(suspects)
        self._kinds, self._lexemes = numbered(outcomes)[0], numbered(it.lexeme for it in outcomes)[0]
        self._endings = numbered(it.form[-2:] for it in outcomes)[0]
        used = {it.register for _, it in found.splits()}
        used |= {Register(it.route, "concept") for it in used if it.route}
        self._used = sorted(used.intersection(cases.registers) - {key})
        varies = self._kinds.max() > self._lexemes.max()
        prices = dict(_cheap_questions(cases, knowledge)) if varies else {}
        self.questions = [it for it in dict.fromkeys([*suspects, *prices]) if it.register != key]
        self.answers: Flags = np.array([cases.answers(it) for it in self.questions], bool).reshape(-1, len(cases)).T
        self._knowledge = knowledge
        self._cases, self._suspected = cases, sum(it.register != key for it in suspects)
        self._places = {question: at for at, question in enumerate(self.questions)}
        self._prices = np.array([prices.get(it, SETTINGS.dearest_suspect) for it in self.questions])
        by_kind = np.zeros((self._kinds.max() + 1, len(cases)), np.float32)
        by_kind[self._kinds, np.arange(len(cases))] = 1
        self._yeses, self._sizes = by_kind @ self.answers.astype(np.float32), by_kind.sum(1)
        is_heard = np.array([it.register.route[:1] in (("next",), ("previous",)) for it in self.questions], bool)
        self._unanimous = np.zeros(self.answers.shape, bool)
        """For each case and question, whether its whole leaf answers alike, so that the question could explain it."""
        self._company = np.zeros((len(cases), len(by_kind) if key is None else 0), bool)
        """For each case, the outcomes that its leaf has."""
        for leaf in found.best.leaves():
            own = self.answers[leaf.rows]
            self._unanimous[leaf.rows] = own.all(0) | ~own.any(0) | is_heard
            if key is None:
                self._company[leaf.rows] = by_kind[:, leaf.rows].any(1)
        self._explained = [by_kind @ (self._unanimous & it).astype(np.float32) for it in (self.answers, ~self.answers)]
        """By kind of outcome and question, the yeses and the noes of such cases."""
        self._lacking: dict[int, tuple[Integers, int]] = {}
        """By kind of outcome, the yeses of the cases whose leaf lacks it, and the number of those cases."""
        self._known_contrasts: dict[bytes, Floats] = {}
        self._lexeme_of = np.zeros(len(by_kind), np.int64)
        self._lexeme_of[self._kinds] = self._lexemes
        self._heedless = self._heedless_lexemes(found) if key else np.zeros((1, self._suspected), bool)
        self._risks = np.zeros(len(self.questions))
        self._risks[: self._suspected] = self._suspicions(found, uses, suspects)

    def _heedless_lexemes(self, found: Committee) -> Flags:
        """By lexeme and suspect, whether it keeps its forms wherever the question is asked.

        "I" and "my" are the same for both sexes, where "he" and "his" are not. So "me" says nothing of "him".
        """
        same, other = np.zeros((2, self._lexemes.max() + 1, self._suspected), bool)
        for part in (part for _, tree in found.trees for part in tree.parts()):
            if part.split and (at := self._places.get(self._question(part.split), self._suspected)) < self._suspected:
                yes, no = (self._kinds[it.rows] for it in part.sides)
                same[self._lexeme_of[np.intersect1d(yes, no)], at] = True
                on_both_sides = np.intersect1d(self._lexeme_of[yes], self._lexeme_of[no])
                other[np.intersect1d(on_both_sides, self._lexeme_of[np.setxor1d(yes, no)]), at] = True
        heedless: Flags = same & ~other
        return heedless

    def _suspicions(self, found: Committee, uses: Mapping[Question, float], suspects: Suspects) -> Floats:
        """The share of the chances to matter that each suspect has taken."""
        questions = self.questions[: self._suspected]
        harmless = np.zeros(len(questions))
        for vote, tree in found.trees:
            for leaf in tree.leaves():
                harmless += vote * np.minimum(self._contrasts(leaf.rows), 8) ** 0.5
        by_register: dict[Register, float] = defaultdict(float)
        for question, count in zip(questions, harmless.tolist(), strict=True):
            by_register[question.register] = max(by_register[question.register], count)
        for at, (register, _, _) in enumerate(questions):
            harmless[at] = max(harmless[at], 0.3 * by_register[register])
            if register.name == "concept":
                values = max(len(self._cases.values_in(register, it.rows)) for it in found.trees[0][1].leaves())
                harmless[at] += SETTINGS.other_concepts * min(values - 1, 8) ** 0.5
        used = np.array([uses.get(it, 0) for it in questions])
        risks: Floats = (used + [suspects[it] for it in questions]) / (used + SETTINGS.harmless * harmless + 1)
        return risks

    def _contrasts(self, rows: Integers) -> Floats:
        """For each suspect, how many of these cases have their lexeme's rarer answer, if that lexeme may heed it."""
        if (key := rows.tobytes()) in self._known_contrasts:
            return self._known_contrasts[key]
        order = rows[np.argsort(self._lexemes[rows], kind="stable")]
        starts = run_openers(self._lexemes[order]).nonzero()[0]
        yeses = np.add.reduceat(self.answers[order, : self._suspected].astype(np.int64), starts, 0)
        rarer = np.minimum(yeses, np.diff(starts, append=len(order))[:, None] - yeses)
        self._known_contrasts[key] = (rarer * ~self._heedless[self._lexemes[order[starts]]]).sum(0)
        return self._known_contrasts[key]

    def _avoidances(self, rows: Integers, answers: Flags) -> Floats:
        """For each question, the chance that these cases' outcomes cannot go with its other answer."""
        kinds = np.unique(self._kinds[rows])
        rivals = np.isin(self._lexeme_of, self._lexeme_of[kinds])
        yeses = self._yeses[kinds].sum(0)
        avoids = np.where(answers, yeses == self._sizes[kinds].sum(), yeses == 0)
        others = np.where(answers, self._explained[1][rivals].sum(0), self._explained[0][rivals].sum(0))
        share = float(self._sizes[kinds].sum() / (self._sizes[rivals].sum() + 0.5))
        evidence = np.minimum(-others.astype(float) * np.log(1 - share) - self._prices - SETTINGS.coincidence, 20)
        found: Floats = np.where(avoids, 1 / (1 + np.exp(-evidence)), 0)
        return found

    def _dangers(self, rows: Integers, answers: Flags) -> Floats:
        """For each question, how often its other answer goes with leaves that lack these cases' chief outcome."""
        if not self._company.size:
            return np.ones(len(answers))
        kind = int(np.bincount(self._kinds[rows]).argmax())
        if kind not in self._lacking:
            own = self.answers[~self._company[:, kind]]
            self._lacking[kind] = own.sum(0), len(own)
        (yeses, count), all_yeses = self._lacking[kind], self._yeses.sum(0)
        lacking = np.where(answers, count - yeses, yeses)
        others = np.where(answers, len(self.answers) - all_yeses, all_yeses)
        found: Floats = np.minimum(1, SETTINGS.danger * (lacking + 1) / (others + 2))
        return found

    def _question(self, split: Split) -> Question:
        return self._knowledge.question(*split[:2])._replace(perhaps=())

    def _parallels(self, rows: Integers, siblings: Sequence[Grown]) -> Floats:
        """For each question, the risk that it matters here as it would if the cases had gone another way."""
        asked, harmless = np.zeros((2, len(self.questions)))
        for sibling in siblings:
            for part, _ in sibling.reached_by(rows, lambda split: self._cases.answers(self._question(split))):
                if not part.split:
                    harmless[: self._suspected] += np.minimum(self._contrasts(part.rows), 8) ** 0.5
                elif (at := self._places.get(self._question(part.split))) is not None:
                    asked[at] += min(1, max(part.split.saving, 0) / 3)
        found: Floats = asked / (asked + SETTINGS.parallel + harmless)
        return found

    def conditions(
        self, rows: Integers, asked: frozenset[Question], siblings: Sequence[Grown]
    ) -> tuple[Condition, ...]:
        """`asked` are the questions on the way to the leaf, and `siblings` the subtrees of their other answers."""
        answers = self.answers[rows]
        suspicions = np.maximum(
            SETTINGS.far * self._risks * self._dangers(rows, answers[0]), self._parallels(rows, siblings)
        )
        avoidances = self._avoidances(rows, answers[0])
        risks = np.round(np.minimum(np.maximum(suspicions, avoidances), SETTINGS.most_risk), 2)
        alike = np.flatnonzero((answers.all(0) | ~answers.any(0)) & (risks >= SETTINGS.least_risk))
        distinct: dict[Question, Condition] = {}
        for at in self._unimplied(rows[0], alike[np.lexsort((self._prices[alike], -risks[alike]))], asked):
            question, answer = self.questions[at], bool(answers[0, at])
            if question not in asked:
                question, answer = self._restated(rows, at, answer, suspicions[at] < SETTINGS.least_risk)
                if question not in asked:
                    distinct.setdefault(question, Condition(question, answer, float(risks[at])))
            if len(distinct) == SETTINGS.most_conditions:
                break
        return tuple((distinct | self._controllers(rows, asked)).values())

    def _controllers(self, rows: Integers, asked: frozenset[Question]) -> dict[Question, Condition]:
        """A form that follows the ending of "dem" and "der" is not thereby known to be right after "einer"."""
        routes = sorted(
            {route for (route, _), *_ in asked if route and route[-1][0] == "#" and route[-1] != f"#{HEAD}"}
        )
        texts = [it for route in routes if (it := Register(route, "text")) in self._cases.columns]
        questions = [Question(it, self._cases.values_in(it, rows)) for it in texts]
        return {it: Condition(it, True, SETTINGS.new_controller) for it in questions}

    def _unimplied(self, row: int, questions: Integers, asked: frozenset[Question]) -> Iterator[int]:
        """Those whose answer in this case follows neither from one that was asked, nor from an earlier one."""
        answers = np.column_stack([self.answers[:, questions], *map(self._cases.answers, asked)])
        alike = (answers == answers[row]).astype(np.float32)
        unlike = 1 - alike[:, : len(questions)]
        expected = np.outer(unlike.sum(0), alike.sum(0)) / len(alike)
        implied = (unlike.T @ alike == 0) & (expected >= SETTINGS.implied_answer)
        known = np.arange(answers.shape[1]) >= len(questions)
        for place, at in enumerate(questions.tolist()):
            if not (implied[place] & known).any():
                known[place] = True
                yield at

    def _restated(self, rows: Integers, at: int, answer: bool, only_avoided: bool) -> tuple[Question, bool]:
        """In the form that is broken by just the values that there is reason to doubt."""
        question, register = self.questions[at], self.questions[at].register
        if register.name == "concept" and only_avoided:
            rivals = (
                np.isin(self._lexemes, self._lexemes[rows]) & self._unanimous[:, at] & (self.answers[:, at] != answer)
            )
            return Question(register, self._cases.values_in(register, np.flatnonzero(rivals))), False
        if register.name == "concept" and answer:  # a word that no sentence has breaks no condition
            return Question(register, self._knowledge.others(question.values)), False
        values = self._cases.values_in(register, rows)
        if len(values) == 1 and register.name not in _MANY_VALUED:  # one condition says all that several would
            return Question(register, values), True
        return question, answer

    def untried(self, rows: Integers) -> Question | None:
        """A risky question that these cases answer both ways, though no one lexeme's do: it may be why forms differ."""
        answers = self.answers[rows, : self._suspected]
        risks = np.where(
            answers.any(0) & ~answers.all(0) & (self._contrasts(rows) == 0), self._risks[: self._suspected], 0
        )
        return self.questions[risks.argmax()] if len(risks) and risks.max() > 1 - SURE else self._parting_endings(rows)

    def _parting_endings(self, rows: Integers) -> Question | None:
        """A value whose cases alone have some ending, as "we" has "corremos".

        It is of a register that the test uses, or the concept of a phrase that it asks about.
        """
        endings, lexemes = self._endings[rows], self._lexemes[rows]
        for register in self._used if endings.min() < endings.max() else ():
            column = self._cases.columns[register]
            numbers = self._cases.numbers[rows, column]
            counts = np.bincount(numbers)
            for number in np.flatnonzero((counts > 1) & (counts < len(rows))).tolist():
                sides = numbers == number, numbers != number
                is_cell = len(set(lexemes[sides[0]].tolist())) > 1 == len(set(endings[sides[0]].tolist()))
                if is_cell and endings[sides[0]][0] not in endings[sides[1]]:
                    return Question(register, frozenset([self._cases.values[column][number]]))
        return None
