"""The learner's stages, each a function of those before it. Every one gives a frozen value that can be printed."""

import json
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Any, TypeVar

from arcspeak_server.atn import Atn
from arcspeak_server.atn.caution import Caution
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.learners.corpus.records.align import Cuttings, aligned
from arcspeak_server.learners.corpus.records.anchors import Example, example_of
from arcspeak_server.learners.corpus.records.calibration import caution_for
from arcspeak_server.learners.corpus.records.choose import Choices, choices_in
from arcspeak_server.learners.corpus.records.emit import emitted
from arcspeak_server.learners.corpus.records.frames import Frames, frames_in
from arcspeak_server.learners.corpus.records.numerals import numerals_in
from arcspeak_server.learners.corpus.records.offsets import hiding_offsets
from arcspeak_server.learners.corpus.records.repairs import repaired
from arcspeak_server.learners.corpus.records.sentences import sentence_of, spelling_of
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import Shapes
from arcspeak_server.learners.corpus.records.stray_words import without_strays
from arcspeak_server.learners.corpus.records.terms import in_terms
from arcspeak_server.learners.corpus.records.trees import Catalogue
from arcspeak_server.learners.corpus.records.verification import is_read, verified
from arcspeak_server.learners.corpus.records.vocabulary import has_place, names_among
from arcspeak_server.learners.corpus.vocabulary import in_order
from arcspeak_server.learners.protocol import Course, Lesson, Progress
from arcspeak_server.meaning import is_json, to_json
from arcspeak_server.meaning.literals import shown
from arcspeak_server.meaning.schema import Record, Schema, induce_schema, read_schema
from arcspeak_server.text import Spelling
from arcspeak_server.text.language import language_of

_T = TypeVar("_T")


class Stages:
    """Works out each stage when it is first asked for."""

    def __init__(self, course: Course, settings: Settings, progress: Progress) -> None:
        self._course, self._settings, self._progress = course, settings, progress
        self.has_schema = bool(course.schema)
        if course.language:
            language_of(course.language)
        self._given = read_schema(course.schema) if course.schema else None
        pairs = [(it.sentence.strip(), _json_of(it, position)) for position, it in enumerate(course.lessons)]
        words = names_among(pairs, self._given)
        self._vocabulary = in_order(words.values())
        for position, name in words.items():
            if self._given and not has_place(name, self._given):
                sentence, where = shown(name.text), f"/{name.key}: {name.value[:40]} is not one of its values"
                raise InvalidInputError(f"lesson {position + 1}, {sentence}, breaks the schema at {where}")
        self.positions: dict[Lesson, int] = {}
        """The lessons that teach sentences, in an order of the learner's own, each with its place in the course."""
        for position in sorted(range(len(pairs)), key=lambda it: (pairs[it][0], course.lessons[it].meaning.key)):
            sentence, meaning = pairs[position]
            if position not in words:
                self.positions.setdefault(Lesson(sentence, course.lessons[position].meaning), position)
                if fault := self._given and self._given.fault(meaning):
                    raise InvalidInputError(f"lesson {position + 1}, {shown(sentence)}, breaks the schema {fault}")
        self._lessons: Sequence[tuple[str, Any]] = [pairs[position] for position in self.positions.values()]
        corrected, taught = {it.meaning for it in course.refused}, len(pairs) - course.confirmed
        late = [position >= taught or it.meaning in corrected for it, position in self.positions.items()]
        self._is_late = [it and not all(late) for it in late]
        """For each lesson, whether it came of a verdict. Such a one must not unsettle what the others have shown."""
        self._confirmed = {it.sentence for it, position in self.positions.items() if position >= taught}
        self._late = {it.sentence for it in self.positions} - {it.sentence for it in self._early(self.positions)}

    @cached_property
    def schema(self) -> Schema:
        """The one that is enforced."""
        return self._given or self._induced

    @cached_property
    def _induced(self) -> Schema:
        language = self._course.language
        for lessons in self._early(self._lessons), self._lessons:
            source = induce_schema(lessons, language_of(language).series if language else (), self._late).source
            schema = read_schema(json.dumps(source, ensure_ascii=False), checked=True)
            if lessons == self._lessons or all(schema.accepts(meaning) for _, meaning in self._lessons):
                break
        return schema

    def _early(self, items: Iterable[_T]) -> list[_T]:
        return [it for it, is_late in zip(items, self._is_late, strict=True) if not is_late]

    @cached_property
    def spelling(self) -> Spelling:
        return spelling_of(self._lessons, self._course.language)

    @cached_property
    def _shaped(self) -> tuple[Shapes, list[Example]]:
        """A schema that names no key cannot guide learning, though it is still enforced."""
        guides = any(isinstance(it, Record) and it.fields for it in self.schema.options(self.schema.root))
        catalogue = Catalogue(self.schema if guides else self._induced, [meaning for _, meaning in self._lessons])
        sentences = [sentence_of(text, self.spelling) for text, _ in self._lessons]
        trees = in_terms(catalogue, sentences)
        numerals = {} if self._course.language else numerals_in(self._early(trees), self._early(sentences))
        examples = [example_of(*it, self.spelling, numerals) for it in zip(sentences, trees, strict=True)]
        return catalogue.shapes(trees), examples

    @property
    def shapes(self) -> Shapes:
        return self._shaped[0]

    @property
    def anchors(self) -> list[Example]:
        return self._shaped[1]

    @cached_property
    def cuts(self) -> Cuttings:
        early = self._early(self.anchors)
        late = [it for it, is_late in zip(self.anchors, self._is_late, strict=True) if is_late]
        cuts = aligned(early, late, self.shapes, self._settings, self._progress)
        return cuts.without(hiding_offsets(cuts.ways[0]))

    @cached_property
    def frames(self) -> Frames:
        """A verdict on a sentence that is already read as it should be changes only what is said.

        None changes the leeway, which rests on how often words come, and so on lessons that are a fair sample.
        """
        self._progress("finding frames", 0, 1)
        if not self._late:
            return self._early_frames
        reader = self._emitted(self._early_frames, None)
        misread = {it.sentence for it in self.positions if it.sentence in self._late and not is_read(reader, it)}
        frames, early = self._frames_without(self._late - misread), self._early_frames.objects
        objects = {shape: it._replace(leeway=early.get(shape, it).leeway) for shape, it in frames.objects.items()}
        return frames._replace(objects=objects, cuts=self._frames_without(set()).cuts)

    @cached_property
    def _early_frames(self) -> Frames:
        return self._frames_without(self._late)

    def _frames_without(self, sentences: Container[str]) -> Frames:
        settings = replace(self._settings, varied=inf) if self.caution.limit else self._settings  # no use for leeway
        return self._frames_in(self.cuts.without(sentences), settings)

    def _frames_in(self, cuts: Cuttings, settings: Settings) -> Frames:
        return frames_in(cuts, self.shapes, self.spelling, settings)

    @cached_property
    def choices(self) -> Choices:
        settled = choices_in(self._early_frames, self.spelling, self._settings, self._progress) if self._late else None
        return choices_in(self.frames, self.spelling, self._settings, self._progress, settled, self._confirmed)

    @cached_property
    def grammar(self) -> Atn:
        lessons, course = list(self.positions), self._course
        atn = replace(self.networks, vocabulary=self._vocabulary, induced=not self.has_schema)
        values = {code for it in self._early(lessons) for _, _, code in it.meaning.attributes}
        atn = without_strays(atn, lessons, course.meaningless)
        atn = repaired(atn, lessons, values, course.refused, course.meaningless, self._progress)
        return verified(atn, lessons, self._progress)

    @cached_property
    def caution(self) -> Caution:
        def reader_of(cuts: Cuttings) -> Atn:
            return self._emitted(self._frames_in(cuts, self._settings), None)

        return caution_for(self.cuts, self._early(self.positions), reader_of, self._settings, self._progress)

    @cached_property
    def networks(self) -> Atn:
        return replace(self._emitted(self.frames, self.choices), caution=self.caution)

    def _emitted(self, frames: Frames, choices: Choices | None) -> Atn:
        schema = json.dumps(self.schema.source, ensure_ascii=False, separators=(",", ":"))
        return emitted(frames, choices, schema, self.spelling, self._settings)


def _json_of(lesson: Lesson, position: int) -> dict[str, Any]:
    if not is_json(lesson.meaning):
        raise InvalidInputError(f"lesson {position + 1}, {shown(lesson.sentence)}, needs a JSON object as its meaning")
    return to_json(lesson.meaning)
