"""One search for the tests of all wordings, in three passes; and several searches as one vote.

Each pass finds which registers matter and which sets of concepts, such as a gender. The next gets those cheaply, so
that what one word's agreement shows is used for the next word. The last may also ask about features, such as case.

The trees of one search thus build on the same findings, and are sure of the same mistakes. Those of separate searches
seldom are, so a choice is settled only if the searches agree.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from arcspeak_server.atn.choices import CONCEPT, Test
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.atn.compiled.deciders import UNSETTLED
from arcspeak_server.cores import divided
from arcspeak_server.learners.corpus.graphs.choose.agreement import features_of
from arcspeak_server.learners.corpus.graphs.choose.posing import Posed
from arcspeak_server.learners.corpus.graphs.choose.problems import Problem
from arcspeak_server.learners.corpus.graphs.choose.suspects import suspects_of
from arcspeak_server.learners.corpus.graphs.choose.views import FEATURE
from arcspeak_server.learners.corpus.graphs.decisions.analogy import Cell, change
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import Knowledge
from arcspeak_server.learners.corpus.graphs.decisions.novelty import questions_of
from arcspeak_server.learners.corpus.graphs.decisions.trees import Committee, committee
from arcspeak_server.learners.corpus.graphs.decisions.writing import Citations, Lexemes, Writer, pooled
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.learners.protocol import Progress

Tests = dict[tuple[str, Topic, tuple[str, ...]], Test]
"""By network, topic and slots."""


class Searched(NamedTuple):
    tests: Tests
    features: Mapping[str, Test]
    knowledge: Knowledge
    """As the last pass had it."""


def searched(posed: Posed, vocabulary: Cell, progress: Progress) -> Searched:
    """The tests and features of all the searches, and the knowledge of the first."""
    numbers = range(len(SETTINGS.varieties))
    searches = divided(partial(_search, posed, vocabulary), numbers, posed.size, progress)
    tests = {name: pooled([it.tests[name] for it in searches]) for name in searches[0].tests}
    return Searched(tests, {name: test for it in searches for name, test in it.features.items()}, searches[0].knowledge)


def _search(posed: Posed, vocabulary: Cell, number: int, progress: Progress) -> Searched:
    def committees(problems: Sequence[Problem], knowledge: Knowledge, size: int) -> list[Committee]:
        found: list[Committee] = []
        for it in problems:
            progress("learning choices", len(found), len(problems))
            found.append(committee(it.cases, it.outcomes, knowledge, size, it.key, SETTINGS.varieties[number], number))
        return found

    knowledge = posed.knowledge
    for size in SETTINGS.committees[:-1]:
        found = committees(posed.wordings, knowledge, size)
        findings = [finding for it in found for finding in it.findings()]
        knowledge = knowledge.with_findings(findings, {})
    first = number * SETTINGS.most_features + 1
    features = {f"{FEATURE}{at}": it for at, it in enumerate(features_of(posed.wordings, found, knowledge), first)}
    wordings = posed.wordings_with(features) if features else posed.wordings
    values = {
        name: frozenset([UNSETTLED, *(it for table in test.tables for it in table[""])])
        for name, test in features.items()
    }
    knowledge = knowledge.with_findings(findings, values)
    found = committees(wordings, knowledge, SETTINGS.committees[-1])
    return Searched(_tests(wordings, found, knowledge, vocabulary, progress), features, knowledge)


def _tests(
    problems: Sequence[Problem], found: Sequence[Committee], knowledge: Knowledge, vocabulary: Cell, progress: Progress
) -> Tests:
    uses = [(problem, questions_of(it, knowledge)) for problem, it in zip(problems, found, strict=True)]
    cells = {it.network: _cells(it, own) for it, own in zip(problems, found, strict=True) if it.key == CONCEPT}
    concepts = {concept for own in cells.values() for cell in own for concept in cell}
    tests = {}
    for number, (problem, own) in enumerate(zip(problems, found, strict=True)):
        progress("writing tests", number, len(problems))
        lexemes = problem.key and Lexemes(problem.key)
        if problem.key == CONCEPT:
            mine = {outcome.lexeme for outcome in problem.outcomes}
            others = [it for name in cells if name != problem.network for it in cells[name]]
            others = [{concept: it[concept] for concept in it if concept in mine} for it in others]
            words = {it: word for it, word in vocabulary.items() if it not in concepts}
            cited = sorted({it[:2] for it in problem.outcomes if it.lexeme in vocabulary})
            words |= {it: vocabulary[it] for it, form in cited if change(vocabulary[it], form)}  # and is no synonym
            names = {it.lexeme for it in set(problem.outcomes) if it.lexeme[:1] == it.form[:1]}
            names |= {it for it, word in words.items() if it not in mine and it[:2].lower() == word[:2].lower()}
            lexemes = Lexemes(CONCEPT, others, [{it: it for it in sorted(names)}], _citations(problem, words))
        suspects = suspects_of(problem, [it for it in uses if it[0].network == problem.network])
        tests[problem[:3]] = Writer(problem.cases, problem.outcomes, own, knowledge, suspects, lexemes).test()
    return tests


def _cells(problem: Problem, found: Committee) -> list[Cell]:
    return [dict(problem.outcomes[row][:2] for row in leaf.rows.tolist()) for leaf in found.best.leaves()]


def _citations(problem: Problem, vocabulary: Cell) -> list[Citations]:
    """Words taught alone, beside the others as they would be taught: in their shortest forms, or as their concepts."""
    forms = sorted(set(problem.outcomes), key=lambda it: (-len(it.form), it.form))
    shortest = {it.lexeme: it.form for it in forms}
    if len(taught := {it: word for it, word in vocabulary.items() if it in shortest}) > 5:
        return [Citations(vocabulary, taught)]
    spelt = {it: word for it, word in vocabulary.items() if it == word}
    named = {concept: concept for concept, form in shortest.items() if change(concept, form)}
    rest = {it: word for it, word in vocabulary.items() if it != word}
    return [Citations(spelt, shortest | named), Citations(rest, shortest)]
