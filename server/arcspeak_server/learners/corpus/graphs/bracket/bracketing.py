"""From aligned lessons to phrases in which every word has a slot."""

from collections.abc import Sequence
from typing import NamedTuple

from arcspeak_server.atn.turns import Turns
from arcspeak_server.learners.corpus.graphs.align.alignment import Aligned
from arcspeak_server.learners.corpus.graphs.bracket.commas import with_commas
from arcspeak_server.learners.corpus.graphs.bracket.displacement import with_displacements, without_stray_holds
from arcspeak_server.learners.corpus.graphs.bracket.expressions import with_expressions
from arcspeak_server.learners.corpus.graphs.bracket.junctions import with_steady_junctions
from arcspeak_server.learners.corpus.graphs.bracket.modifiers import with_whole_modifiers
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, pieces_of, without_first_capitals
from arcspeak_server.learners.corpus.graphs.bracket.pronouns import with_unsaid_pronouns_heard
from arcspeak_server.learners.corpus.graphs.bracket.slips import with_steady_heads, without_oddities, without_slips
from arcspeak_server.learners.corpus.graphs.bracket.slots import with_slots
from arcspeak_server.learners.corpus.graphs.bracket.turning import turns_in, with_turns
from arcspeak_server.learners.corpus.graphs.bracket.values import OpenValues, with_open_values
from arcspeak_server.text import Spelling


class Brackets(NamedTuple):
    lessons: tuple[Bracketed, ...]
    open_values: OpenValues
    spelling: Spelling
    turns: Turns

    def __str__(self) -> str:
        return "\n".join(map(str, self.lessons))


def bracket(aligned: Sequence[Aligned], spelling: Spelling) -> Brackets:
    lessons = without_first_capitals([pieces_of(lesson) for lesson in aligned], spelling)
    lessons = with_steady_junctions(with_whole_modifiers(with_steady_heads(with_unsaid_pronouns_heard(lessons))))
    lessons = with_commas(lessons, [lesson.lesson.commas for lesson in aligned])
    lessons, open_values = with_open_values(lessons, spelling)
    lessons = with_displacements(without_slips(lessons))
    lessons = without_stray_holds(with_expressions(lessons, spelling))
    turns = turns_in(lessons)
    return Brackets(tuple(without_oddities(with_slots(with_turns(lessons, turns)))), open_values, spelling, turns)
