"""Tests of which values a node's attributes usually have, so that a reading is a well-formed meaning."""

from collections import Counter

from arcspeak_server.atn.choices import Branch, Leaf, Option, Table, Test, Tree
from arcspeak_server.learners.corpus.decisions.grown import Grown
from arcspeak_server.learners.corpus.decisions.knowledge import Knowledge
from arcspeak_server.learners.corpus.decisions.trees import committee
from arcspeak_server.learners.corpus.graphs.choose.problems import Problem

VARIETY = 0.5
"""Meanings vary freely, where wordings seldom do."""

UNUSUAL = 0.1
"""The belief in a value that no like node has."""


def attribute_test(problem: Problem, knowledge: Knowledge) -> Test:
    found = committee(problem.cases, problem.outcomes, knowledge, 1, variety=VARIETY)
    values = sorted({"", *(outcome.form for outcome in problem.outcomes)})
    tables: list[Table] = []

    def written(grown: Grown) -> Tree:
        if grown.split:
            return Branch(knowledge.question(*grown.split[:2]), *map(written, grown.sides))
        counts, size = Counter(problem.outcomes[row].form for row in grown.rows.tolist()), len(grown.rows)
        unusual = Option(UNUSUAL, round(min(1, 3 / (size + 2)), 4))
        tables.append({"": {it: Option(1.0, round(counts[it] / size, 4)) if counts[it] else unusual for it in values}})
        return Leaf(len(tables) - 1)

    tree = written(found.trees[0][1])
    return Test(((1.0, tree),), tuple(tables))
