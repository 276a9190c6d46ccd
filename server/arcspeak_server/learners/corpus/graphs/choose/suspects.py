"""Which questions each test should be wary of: the phrase's own attributes, and what like tests found to matter."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from arcspeak_server.atn.choices import Question, Register
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.learners.corpus.graphs.bracket.pieces import is_mark
from arcspeak_server.learners.corpus.graphs.choose.problems import Problem
from arcspeak_server.learners.corpus.graphs.decisions.novelty import Suspects
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

OWN_ATTRIBUTE = {Topic.WORD: 0.3, Topic.PRESENCE: 0.2, Topic.ORDER: 0.08, Topic.PLACING: 0.1}
OWN_ROLE = {Topic.WORD: 0.05, Topic.PRESENCE: 0.1, Topic.ORDER: 0.0, Topic.PLACING: 0.1}
"""The least suspicion, by what the test decides."""


def suspects_of(problem: Problem, others: Sequence[tuple[Problem, Mapping[Question, float]]]) -> Suspects:
    """`others` are the network's tests, each with the questions that it uses."""
    if problem.topic is not Topic.PRESENCE and any(map(is_mark, problem.slots)):
        return {}
    found: dict[Question, float] = defaultdict(float)
    total = 1.0
    for other, uses in others:
        if other is not problem:
            weight = _kinship(problem, other) * (1 if uses else 0.3)
            total += weight
            for question, count in uses.items():
                found[question] += weight * min(count, 1)
    columns = problem.cases.columns
    suspects = {
        it: weight / total for it, weight in found.items() if it.register in columns and not _is_of_a_word(it.register)
    }
    for register, values in zip(problem.cases.registers, problem.cases.values, strict=True):
        if not register.route and (register.name[0] == ":" or register.name.startswith(("has ", "shares ", "inverse"))):
            least = (OWN_ATTRIBUTE if register.name[0] == ":" else OWN_ROLE)[problem.topic]
            for value in values[1:] if len(values) < 12 else values[:1]:
                question = Question(register, frozenset([value]))
                suspects[question] = max(least, suspects.get(question, 0))
    return {question: chance for question, chance in suspects.items() if chance >= SETTINGS.least_suspicion}


def _is_of_a_word(register: Register) -> bool:
    return register.name in ("text", "start", "end", "ending")


def _kinship(one: Problem, other: Problem) -> float:
    if one.topic is not other.topic:
        return SETTINGS.other_topic
    return 1.0 if one.topic is not Topic.ORDER or set(one.slots) & set(other.slots) else SETTINGS.other_topic
