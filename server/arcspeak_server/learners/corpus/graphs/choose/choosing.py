"""Learns all of a grammar's tests from bracketed lessons, in three passes.

Each finds which registers matter and which sets of concepts, such as a gender. The next gets those cheaply, so that
what one word's agreement shows is used for the next word. The last may also ask about features, such as case.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arcspeak_server.atn.choices import Choices, Test
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.atn.compiled.deciders import UNSETTLED
from arcspeak_server.atn.drawing import decision_lines
from arcspeak_server.learners.corpus.graphs.bracket.bracketing import Brackets
from arcspeak_server.learners.corpus.graphs.bracket.turning import turned_sample
from arcspeak_server.learners.corpus.graphs.choose.agreement import features_of, set_features
from arcspeak_server.learners.corpus.graphs.choose.attributes import attribute_test
from arcspeak_server.learners.corpus.graphs.choose.elision import Elision
from arcspeak_server.learners.corpus.graphs.choose.habits import habits_of, not_in_modifiers
from arcspeak_server.learners.corpus.graphs.choose.orders import implied_orders
from arcspeak_server.learners.corpus.graphs.choose.posing import Posed
from arcspeak_server.learners.corpus.graphs.choose.problems import Problem
from arcspeak_server.learners.corpus.graphs.choose.staging import Staged
from arcspeak_server.learners.corpus.graphs.choose.suspects import suspects_of
from arcspeak_server.learners.corpus.graphs.choose.valency import role_tests
from arcspeak_server.learners.corpus.graphs.decisions.analogy import Cell, change
from arcspeak_server.learners.corpus.graphs.decisions.cases import CONCEPT
from arcspeak_server.learners.corpus.graphs.decisions.knowledge import Knowledge
from arcspeak_server.learners.corpus.graphs.decisions.novelty import questions_of
from arcspeak_server.learners.corpus.graphs.decisions.trees import Committee, committee
from arcspeak_server.learners.corpus.graphs.decisions.writing import Citations, Lexemes, Writer
from arcspeak_server.learners.corpus.graphs.samples import Sample
from arcspeak_server.learners.corpus.graphs.selection import Selection
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.learners.protocol import Progress


class Chosen(NamedTuple):
    choices: Mapping[str, Choices]
    """By network."""
    features: Mapping[str, Test]

    def __str__(self) -> str:
        return "\n".join(decision_lines(self.choices, self.features))


def choose(brackets: Brackets, classes: Sequence[frozenset[str]], selection: Selection, progress: Progress) -> Chosen:
    vocabulary = selection.vocabulary
    posed = Posed(brackets, classes, vocabulary)
    networks, wordings, knowledge = posed.networks, posed.wordings, posed.knowledge
    for size in SETTINGS.committees[:-1]:
        found = _committees(wordings, knowledge, size, progress)
        findings = [finding for it in found for finding in it.findings()]
        knowledge = knowledge.with_findings(findings, {})
    features = features_of(wordings, found, knowledge)
    if features:
        set_features(posed.phrases, features)
        posed.pose()
        wordings = posed.wordings
    knowledge = knowledge.with_findings(
        findings,
        {
            name: frozenset([UNSETTLED, *(it for table in test.tables for it in table[""])])
            for name, test in features.items()
        },
    )
    found = _committees(wordings, knowledge, SETTINGS.committees[-1], progress)
    tests = _tests(wordings, found, knowledge, vocabulary, progress)
    vowels = next((it.inside for it in knowledge.divisions["start"]), frozenset[str]())
    elision = Elision((it for phrases in networks.values() for it in phrases), vowels)
    tests |= {name: elision.rewritten(test) for name, test in tests.items() if name[1] is Topic.WORD}
    tests |= {it[:3]: attribute_test(it, knowledge) for it in posed.attributes()}
    sentences = (
        [turned_sample(it, brackets.turns) for it in selection.sentences] if brackets.turns else selection.sentences
    )
    return Chosen({name: _choices(name, phrases, tests, sentences) for name, phrases in networks.items()}, features)


def _committees(problems: Sequence[Problem], knowledge: Knowledge, size: int, progress: Progress) -> list[Committee]:
    found: list[Committee] = []
    for problem in problems:
        progress("learning choices", len(found), len(problems))
        found.append(committee(problem.cases, problem.outcomes, knowledge, size, problem.key))
    return found


_Tests = dict[tuple[str, Topic, tuple[str, ...]], Test]


def _tests(
    problems: Sequence[Problem], found: Sequence[Committee], knowledge: Knowledge, vocabulary: Cell, progress: Progress
) -> _Tests:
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


def _choices(network: str, own: Sequence[Staged], tests: _Tests, sentences: Sequence[Sample]) -> Choices:
    def of(topic: Topic) -> dict[str, Test]:
        return {slots[0]: test for (name, kind, slots), test in tests.items() if (name, kind) == (network, topic)}

    phrases = [it.phrase for it in own]
    order = {
        (slots[0], slots[1]): it for (name, kind, slots), it in tests.items() if (name, kind) == (network, Topic.ORDER)
    }
    return Choices(
        of(Topic.ATTRIBUTE),
        tests.get((network, Topic.PLACING, ())),
        of(Topic.PRESENCE),
        order | implied_orders(phrases, order),
        of(Topic.WORD),
        *habits_of(network, sentences),
        not_in_modifiers(phrases),
        role_tests(network, sentences),
    )
