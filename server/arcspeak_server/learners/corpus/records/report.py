"""Learn's short report: what was kept by rote, which lessons conflict, which slots take any text, and what to teach."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, islice

from arcspeak_server.learners.corpus.records.shapes import ITEM, Key, Shape
from arcspeak_server.learners.corpus.records.stages import Stages
from arcspeak_server.learners.protocol import Change, Lesson
from arcspeak_server.meaning import write_json
from arcspeak_server.meaning.schema import Choice
from arcspeak_server.text import first_few

_NAMED, _LONGEST = 3, 60
"""The things of one kind that are named, and the characters of each."""


def report_of(stages: Stages) -> tuple[Change, ...]:
    advice = [*islice(_wordless(stages), _NAMED), *_number_words(stages), *islice(_doubts(stages), _NAMED)]
    return (*_rote(stages), *_cautious(stages), *_opened(stages), *(Change("teach next", it) for it in advice))


def _rote(stages: Stages) -> Iterator[Change]:
    by_keys = defaultdict(list)
    for pair in stages.grammar.rote:
        by_keys[tuple(stages.spelling.keys(pair.sentence))].append(Lesson(*pair))
    for first, second, *_ in islice((it for it in by_keys.values() if it[1:]), _NAMED):
        meanings = " and ".join(_short(write_json(it.meaning)) for it in (first, second))
        yield Change("conflict", f"{_quoted(first.sentence)} is taught as both {meanings}", stages.positions[second])
    if not stages.caution.limit and (alone := [it[0].sentence for it in by_keys.values() if not it[1:]]):
        many = "1 lesson is" if len(alone) == 1 else f"{len(alone)} lessons are"
        yield Change(
            "rote", f"{many} known only by rote, and will not generalize: {first_few(map(_quoted, alone), _NAMED)}"
        )


def _cautious(stages: Stages) -> Iterator[Change]:
    if stages.caution.limit:
        cause = "lessons that were held out were often misread"
        yield Change("cautious", f"{cause}, so only sentences much like a lesson are sure; `lenient` reads the others")


def _opened(stages: Stages) -> Iterator[Change]:
    """A schema that was given has said so itself."""
    names = sorted({_name(*place) for place, slot in stages.frames.slots.items() if slot.texts})
    if names and not stages.has_schema:
        yield Change("slot opened", f"any text is now read as {first_few(map(_quoted, names), len(names))}")


def _wordless(stages: Stages) -> Iterator[str]:
    """Values of the schema's lists that no lesson has words for."""
    missing: dict[str, set[str]] = defaultdict(set)
    taught = {sense.code for slot in stages.frames.slots.values() for sense in slot.senses if not sense.guessed}
    taught |= {name.value for name in stages.grammar.vocabulary}
    for (shape, key), _ in stages.frames.slots.items():
        for option in stages.shapes.slots[shape][key].options:
            listed = option.type.literals if isinstance(option.type, Choice) else ()
            missing[_name(shape, key)] |= {json.loads(it) for it in listed if it[0] == '"' and it not in taught}
    for name, values in sorted(missing.items()):
        if values:
            yield f"no lesson has {_quoted(name)} as {first_few(map(_quoted, sorted(values)), _NAMED)}"


def _number_words(stages: Stages) -> Iterator[str]:
    """With no language, the first small number that lessons pass over, where they have words for several."""
    senses = (it for slot in stages.frames.slots.values() for it in slot.senses)
    worded = {int(it.code) for it in senses if it.code.isdecimal()}
    lacking = next(it for it in count(1) if it not in worded)
    if lacking > _NAMED and not stages.spelling.language:
        yield f"no lesson has a word for {lacking}; with a language declared, all numbers are known in words"


def _doubts(stages: Stages) -> Iterator[str]:
    """The choices that Speak would be unsure of. Those that lessons cannot settle for want of a value are left out."""
    options = (it for found in stages.choices.options.values() for it in found)
    counts = Counter(it.doubt for it in options if it.doubt and len(it.conditions) > 1 and " or " in it.doubt)
    counts.update(it.doubt for found in stages.choices.ranges.values() for it in found if it.is_likely_doubt)
    return (f"the lessons do not show {doubt}" for doubt in sorted(counts, key=lambda it: (-counts[it], it)))


def _name(shape: Shape, key: Key) -> str:
    return shape.name.partition(" list")[0] if key == ITEM else key.name


def _short(text: str) -> str:
    return text[:_LONGEST] + "…" * (len(text) > _LONGEST)


def _quoted(text: str) -> str:
    return f"“{_short(text)}”"
