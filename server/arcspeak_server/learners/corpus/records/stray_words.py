"""Learns from a sentence that must be refused which word free text must not take in.

Nothing in the lessons tells "pay rent except on Friday" from "buy cat food on Friday". If the first is taught with a
`null` meaning, its new word before the next slot is what went wrong, and no text may end with that word any more.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from arcspeak_server.atn import Arc, Atn
from arcspeak_server.atn.value_rules import TextRule
from arcspeak_server.learners.corpus.records.verification import attempted_reading
from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.text.tokens import is_word


def without_strays(atn: Atn, lessons: Sequence[Lesson], meaningless: Sequence[str]) -> Atn:
    """A word that a lesson has is never blamed."""
    strays = {it for sentence in meaningless for it in _last_words(atn, sentence)}
    if not (strays := strays and strays.difference(*(atn.spelling.keys(it.sentence) for it in lessons))):
        return atn

    def narrowed(arc: Arc) -> Arc:
        if not (arc.open_value and (rule := _plain_text(arc))):
            return arc
        return replace(arc, open_value=arc.open_value._replace(rule=rule._replace(not_last=rule.not_last | strays)))

    return replace(atn, networks={name: tuple(map(narrowed, arcs)) for name, arcs in atn.networks.items()})


def _last_words(atn: Atn, sentence: str) -> Iterator[str]:
    """Of the texts of several words that come before another value, in its best reading."""
    answer = attempted_reading(atn, sentence)
    for result in (answer.results or (answer.failure.unsure if answer.failure else ()))[:1]:
        values = [(atn.networks[it.network][it.arc], it.word) for it in result.steps if it.word and it.word.meaning]
        for arc, word in values[:-1]:
            keys = atn.spelling.word_keys(word.text)
            if _plain_text(arc) and keys[1:] and is_word(keys[-1]):
                yield keys[-1]


def _plain_text(arc: Arc) -> TextRule | None:
    """Its rule, if it takes text that is neither quoted nor a name."""
    rule = arc.open_value.rule if arc.open_value else None
    return rule if isinstance(rule, TextRule) and rule.marks is not None and not rule.name else None
