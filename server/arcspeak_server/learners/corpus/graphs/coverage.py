"""Keeps the promises about lessons: each is understood, and its meaning is first said as it was taught."""

from collections import ChainMap, Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from arcspeak_server.atn import Result, speak, understand
from arcspeak_server.atn.networks import Atn, Pair, digest_of
from arcspeak_server.cores import divided, halves
from arcspeak_server.errors import LimitError
from arcspeak_server.learners.corpus.graphs.samples import Sample
from arcspeak_server.learners.corpus.graphs.selection import Selection
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.learners.protocol import Progress
from arcspeak_server.meaning import Meaning


class Coverage(NamedTuple):
    atn: Atn
    """With the lessons that it needs whole."""
    missed: list[Sample]
    """The sentences that the networks neither read nor say as taught."""
    is_by_rote: bool = False
    """Whether the networks were dropped. Those that misread most of their own lessons would answer others wrongly."""


def first_reading(atn: Atn, sentence: str) -> Result | None:
    try:
        return next(iter(understand(atn, sentence).results), None)
    except LimitError:
        return None


def first_sentence(atn: Atn, meaning: Meaning) -> str:
    try:
        return next((it.sentence for it in speak(atn, meaning).results), "")
    except LimitError:
        return ""


class _Checked(NamedTuple):
    is_read: bool
    is_said: bool


def covered(atn: Atn, selection: Selection, progress: Progress) -> Coverage:
    """A lesson that is not read first is kept by rote. Of one that is read but said otherwise, the sentence is kept."""
    atn = replace(atn, reads_back=len(selection.studied) < SETTINGS.few_lessons)
    checked, sentences = _checked(atn, selection, progress), set(selection.sentences)
    if checked is None:
        pairs = tuple(Pair(it.sentence, it.meaning) for it in selection.lessons)
        return Coverage(Atn(atn.start, {atn.start: ()}, {}, atn.spelling, rote=pairs), selection.sentences, True)
    rote, taught, missed = [], dict[str, str](), []
    for sample, (is_read, is_said) in zip(selection.lessons, checked, strict=True):
        if not is_read:
            rote.append(Pair(sample.sentence, sample.meaning))
            if not is_said and (len(sample.nodes) != 1 or sample in sentences):
                missed.append(sample)
        elif not is_said:
            taught.setdefault(digest_of(sample.meaning), sample.sentence)
    return Coverage(replace(atn, rote=tuple(rote), taught=dict(sorted(taught.items()))), missed)


def _checked(atn: Atn, selection: Selection, progress: Progress) -> list[_Checked] | None:
    """None if the networks miss most of the lessons that they were learned from."""
    lessons, studied, sentences = selection.lessons, set(selection.studied), set(selection.sentences)
    wordings: dict[Meaning, set[tuple[str, ...]]] = defaultdict(set)
    for sample in lessons:
        wordings[sample.meaning].add(tuple(atn.spelling.keys(sample.sentence)))

    def check(positions: range, progress: Progress) -> dict[int, _Checked]:
        found: dict[int, _Checked] = {}
        fit: Counter[bool] = Counter()
        for at in positions:
            progress("checking the lessons", at, len(lessons))
            sample = lessons[at]
            reading = first_reading(atn, sample.sentence) if sample in sentences else None
            is_read = reading is not None and reading.meaning == sample.meaning and not reading.doubts
            said = first_sentence(atn, sample.meaning) if sample in studied else ""
            found[at] = _Checked(is_read, tuple(atn.spelling.keys(said)) in wordings[sample.meaning])
            fit[any(found[at])] += sample in studied
            if fit[False] >= max(SETTINGS.hopeless, 2 * fit[True]):
                break
        return found

    found = ChainMap(*divided(check, halves(len(lessons)), len(lessons), progress))
    fit = Counter(any(it) for at, it in found.items() if lessons[at] in studied)
    return [found[at] for at in range(len(lessons))] if len(found) == len(lessons) and fit[True] >= fit[False] else None
