"""Tests of which values a node's attributes usually have, so that a reading is a well-formed meaning."""

from collections import Counter

from arcspeak_server.atn.choices import CONCEPT, Branch, Leaf, Option, Table, Test, Tree
from arcspeak_server.learners.corpus.graphs.choose.problems import Problem
from arcspeak_server.learners.corpus.graphs.decisions.grown import Grown
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import Knowledge
from arcspeak_server.learners.corpus.graphs.decisions.trees import committee
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS


def attribute_test(problem: Problem, knowledge: Knowledge) -> Test:
    found = committee(problem.cases, problem.outcomes, knowledge, 1, variety=SETTINGS.meaning_variety)
    values = sorted({"", *(outcome.form for outcome in problem.outcomes)})
    tables: list[Table] = []

    def written(grown: Grown) -> Tree:
        if grown.split:
            return Branch(knowledge.question(*grown.split[:2]), *map(written, grown.sides))
        counts, size = Counter(problem.outcomes[row].form for row in grown.rows.tolist()), len(grown.rows)
        concepts = set(problem.cases.rows(grown.rows).column(CONCEPT))
        uses = size / len(concepts)  # rare words may keep to a value by chance
        unusual = Option(round(max(SETTINGS.unusual_value, 1 / (1 + uses)), 2), round(min(1, 3 / (size + 2)), 4))
        tables.append({"": {it: Option(1.0, round(counts[it] / size, 4)) if counts[it] else unusual for it in values}})
        return Leaf(len(tables) - 1)

    tree = written(found.trees[0][1])
    return Test(((1.0, tree),), tuple(tables))
