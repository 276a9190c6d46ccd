"""Learns all of a grammar's tests from bracketed lessons, and the habits of its concepts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arcspeak_server.atn.choices import Choices, Test
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.atn.drawing import decision_lines
from arcspeak_server.learners.corpus.graphs.bracket.bracketing import Brackets
from arcspeak_server.learners.corpus.graphs.bracket.turning import turned_sample
from arcspeak_server.learners.corpus.graphs.choose.attributes import attribute_test
from arcspeak_server.learners.corpus.graphs.choose.elision import Elision
from arcspeak_server.learners.corpus.graphs.choose.habits import habits_of, not_in_modifiers
from arcspeak_server.learners.corpus.graphs.choose.orders import implied_orders
from arcspeak_server.learners.corpus.graphs.choose.posing import Posed
from arcspeak_server.learners.corpus.graphs.choose.searching import Tests, searched
from arcspeak_server.learners.corpus.graphs.choose.staging import Staged
from arcspeak_server.learners.corpus.graphs.choose.valency import role_tests
from arcspeak_server.learners.corpus.graphs.samples import Sample
from arcspeak_server.learners.corpus.graphs.selection import Selection
from arcspeak_server.learners.protocol import Progress


class Chosen(NamedTuple):
    choices: Mapping[str, Choices]
    """By network."""
    features: Mapping[str, Test]

    def __str__(self) -> str:
        return "\n".join(decision_lines(self.choices, self.features))


def choose(brackets: Brackets, classes: Sequence[frozenset[str]], selection: Selection, progress: Progress) -> Chosen:
    posed = Posed(brackets, classes, selection.vocabulary)
    networks, (tests, features, knowledge) = posed.networks, searched(posed, selection.vocabulary, progress)
    vowels = next((it.inside for it in knowledge.divisions["start"]), frozenset[str]())
    elision = Elision((it for phrases in networks.values() for it in phrases), vowels)
    tests |= {name: elision.rewritten(test) for name, test in tests.items() if name[1] is Topic.WORD}
    tests |= {it[:3]: attribute_test(it, knowledge) for it in posed.attributes()}
    sentences = (
        [turned_sample(it, brackets.turns) for it in selection.sentences] if brackets.turns else selection.sentences
    )
    return Chosen({name: _choices(name, phrases, tests, sentences) for name, phrases in networks.items()}, features)


def _choices(network: str, own: Sequence[Staged], tests: Tests, sentences: Sequence[Sample]) -> Choices:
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
