"""Carries a model over to a course with a few more lessons, to serve while that course's own is learned.

Its statistics stay as they are. It leaves the new lessons to the grammar, and takes in new `null` lessons and noes.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arcspeak_server.learners import Course
from arcspeak_server.lenient.model import Model
from arcspeak_server.lenient.objections import learn_objections
from arcspeak_server.lenient.sentences import Sentence


class Carried(NamedTuple):
    model: Model
    added: int
    """The lessons that its statistics lack."""
    new_words: frozenset[str]
    """Those of the new lessons that the statistics do not know."""

    def lacks_a_word_of(self, sentence: str) -> bool:
        """Whether the sentence has a word that only the new lessons have."""
        return not self.new_words.isdisjoint(Sentence(sentence, self.model.spelling).words)


def carried_over(model: Model, course: Course, added: Sequence[str]) -> Carried:
    """`added` are the sentences of the new lessons and yeses."""
    sentences = [Sentence(text, model.spelling) for text in added]
    known = model.statistics.familiarity.words if model.statistics else ()
    words = frozenset(word for it in sentences for word in it.words if word[0].isalpha() and word not in known)
    taught = model.taught | {it.checksum for it in sentences}
    return Carried(
        replace(model, objections=learn_objections(course, model.spelling), taught=taught), len(added), words
    )
