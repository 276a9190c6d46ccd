"""Says a meaning that has names: with words of the lessons in their places, which are then swapped for them.

A name that is said to be like some word follows that one. Any other follows all the values of its key, and is unsure
where they differ: "in the attic" is as all rooms are said, but French has both "dans le salon" and "dans la cuisine".
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from arcspeak_server.atn.compiled.partials import ANYTHING
from arcspeak_server.atn.compiled.places import Model, Place, form_of, key_of
from arcspeak_server.atn.compiled.tables import Tables, tables_of
from arcspeak_server.atn.names import Name
from arcspeak_server.atn.networks import Act, Atn
from arcspeak_server.atn.open_values import write_value
from arcspeak_server.atn.phrases import Holder, word_registers
from arcspeak_server.atn.results import Answer, Doubt, Failure, Result, Step
from arcspeak_server.meaning import Meaning, literal
from arcspeak_server.meaning.literals import shown

_SPARE, _WINDOW = 3, 3.0
"""For each model: the sentences sought beyond those wanted, and how far one may score below the best to be its vote."""


class Named(NamedTuple):
    """A part of a meaning that only a name says."""

    node: int
    role: str
    """Empty for a concept."""
    name: Name
    models: list[Model]


def named_parts(tables: Tables, meaning: Meaning) -> list[Named]:
    """A call's names come before vocabulary, and the lessons' own words before both."""
    parts = [*meaning.attributes, *((node, "", literal(it)) for node, it in enumerate(meaning.concepts))]
    found = []
    for node, role, value in parts:
        for directory, name in [(own, it) for own in tables.directories for it in own.by_value.get(value, ())]:
            place = tables.places.of(name.key)
            if place is None or not (key_of(meaning, node, role) in place.keys if role else not place.keys):
                continue
            is_said = _is_said(place, value) if role else tables.places.of_concept(meaning.concepts[node])
            model = directory.model(name)
            if not is_said and (models := [model] if model else _models(tables, place, name)):
                found.append(Named(node, role, name, models))
                break
    return found


def _is_said(place: Place, value: str) -> bool:
    is_number = value[-1].isdecimal()
    return value in place.taught or any(
        is_number and it.arc.open_value.kind != "text" for it in place.copies if it.arc.open_value
    )


def _models(tables: Tables, place: Place, name: Name) -> list[Model]:
    """Where any text is said, the name's wording is its own model."""
    written = literal(name.text)
    copied = any(write_value(it.arc.open_value, written, tables.spelling) for it in place.copies if it.arc.open_value)
    if copied or (place.copies and not place.models):
        return [
            Model(it, name.text) for it in [written] * copied or map(literal, (name.text.lower(), name.text.title()))
        ]
    return place.models


def with_models(meaning: Meaning, parts: list[Named], turn: int) -> Meaning:
    """Each turn has the next of each name's models."""
    models = {it[:2]: it.models[turn % len(it.models)].meaning for it in parts}
    values = {(it.node, it.role, it.name.value) for it in parts}
    concepts = tuple(models.get((node, ""), it) for node, it in enumerate(meaning.concepts))
    attributes = tuple((*it[:2], models[it[:2]]) if it in values else it for it in meaning.attributes)
    return Meaning(concepts, meaning.edges, attributes)


def named_sentences(
    atn: Atn, meaning: Meaning, parts: list[Named], search: Callable[[Meaning, int], Answer], limit: int
) -> Answer:
    """`search` gives sentences with their steps. So does this: the sure ones first, and then those with doubts."""
    votes: list[dict[str, Result]] = []
    guesses: dict[str, Result] = {}
    failure = None
    for turn in range(max(len(it.models) for it in parts)):
        answer = search(with_models(meaning, parts, turn), limit + _SPARE)
        failure = failure or answer.failure
        said = answer.results or (answer.failure.unsure if answer.failure else ())
        swapped = [it for result in said if (it := _swapped(atn, result, meaning, parts, turn))]
        sure = [it for it in swapped if not _is_doubted(atn, it)]
        if sure:
            votes.append({it.sentence: it for it in sure[::-1] if it.score > sure[0].score - _WINDOW or limit > 1})
        guesses = {it.sentence: it for it in sure or swapped} | guesses
    shared = [sentence for sentence in (votes[0] if votes else ()) if all(sentence in it for it in votes)]
    agreed = [max((it[sentence] for it in votes), key=lambda it: it.confidence) for sentence in shared[::-1]]
    if agreed:
        return Answer(tuple(sorted(agreed, key=lambda it: -sum(own[it.sentence].score for own in votes))[:limit]))
    if guesses:
        ranked = sorted(guesses.values(), key=lambda it: (_is_doubted(atn, it), -it.score))[:limit]
        return Answer(tuple(it if _is_doubted(atn, it) else _doubted(it, parts) for it in ranked))
    unlike = Failure(f"the lessons' words do not show how to say {shown(parts[0].name.text)} here")
    return Answer((), failure=failure if failure and not failure.unsure else unlike)


def _is_doubted(atn: Atn, result: Result) -> bool:
    arcs = (atn.networks[it.network][it.arc] for it in result.steps)
    return bool(result.doubts) or any(it.doubt for it in arcs) or any(it.word and it.word.doubt for it in result.steps)


def _doubted(result: Result, parts: list[Named]) -> Result:
    name = max(parts, key=lambda it: len(it.models)).name
    doubt = f"which of the words for {shown(name.key)} the name {shown(name.text)} behaves like"
    steps = [it._replace(word=it.word._replace(doubt=doubt)) if it.word else it for it in result.steps]
    return result._replace(steps=tuple(steps), confidence=0.5, doubts=(Doubt(doubt, 0.5, doubt),))


def _may_follow(atn: Atn, steps: list[Step], text: str) -> bool:
    """In a grammar with tests, the word before was chosen for the model's sound, as "l'" is for "étoile"."""
    last = next((it for it in reversed(steps) if it.word and it.word.text), None)
    if not (last and last.word and last.network in atn.choices):
        return True
    decider = tables_of(atn).choosers[last.network].words.get(atn.networks[last.network][last.arc].slot)
    decision = decider.hope((ANYTHING, ANYTHING, Holder(word_registers(text)))) if decider else None
    return decision is None or last.word.text in decision.settled


def _swapped(atn: Atn, result: Result, meaning: Meaning, parts: list[Named], turn: int) -> Result | None:
    """None unless each model has a word in the sentence, and its name has that form too."""
    left, steps = {it[:2]: it for it in parts}, list[Step]()
    for step in result.steps:
        action = atn.networks[step.network][step.arc].action
        role = {Act.CONCEPT: "", Act.ATTRIBUTE: action.link.role}.get(action.act)
        if step.word and role is not None and (part := left.pop((step.node, role), None)):
            form = form_of(step.word.text, part.models[turn % len(part.models)].text)
            if not (text := form and form.of(part.name.text)):
                return None
            if not _may_follow(atn, steps, text):
                return None
            said = part.name.value if role else meaning.concepts[step.node]
            step = step._replace(word=step.word._replace(text=text, meaning=said))
        steps.append(step)
    if left:
        return None
    spelling, words = atn.spelling, [it for it in steps if it.word and it.word.text]
    if not result.sentence.endswith(spelling.full_stop):
        spelling = replace(spelling, full_stop="")
    sentence, spans = spelling.layout([it.word.text for it in words if it.word])
    starts = {it.start: start for it, (start, _) in zip(words, spans, strict=True)}
    ends = {it.end: end for it, (_, end) in zip(words, spans, strict=True)}
    moved = [
        it._replace(
            start=starts.get(it.start, 0) if it.start < it.end else ends.get(it.end, 0), end=ends.get(it.end, 0)
        )
        for it in steps
    ]
    return result._replace(sentence=sentence, meaning=meaning, steps=tuple(moved))
