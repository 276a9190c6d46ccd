"""The learner's stages, in order, from a set of lessons to an ATN."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from arcspeak_server.atn.networks import Atn
from arcspeak_server.learners.corpus.anchoring import anchor, unworded
from arcspeak_server.learners.corpus.chunks import join_chunks
from arcspeak_server.learners.corpus.copies import find_copies
from arcspeak_server.learners.corpus.coverage import uncovered
from arcspeak_server.learners.corpus.examples import Example, prepare
from arcspeak_server.learners.corpus.groups import assign_groups, governing_roles
from arcspeak_server.learners.corpus.model import fit
from arcspeak_server.learners.corpus.noise import is_noisy, rein_in
from arcspeak_server.learners.corpus.oddities import badly_anchored, exceptions
from arcspeak_server.learners.corpus.vocabulary import distribute, only_part, split_vocabulary
from arcspeak_server.learners.corpus.widening import widen
from arcspeak_server.learners.corpus.writing import Writer
from arcspeak_server.learners.protocol import Lesson, Progress
from arcspeak_server.meaning import LIST, OBJECT
from arcspeak_server.text import Spelling, learn_spelling

MOST_NODES = 100
MOST_WORDS = 300
"""A larger lesson is learned by rote: aligning it would take long, and teach nothing that short ones do not."""


@contextmanager
def _without_collection() -> Iterator[None]:
    """Learning makes millions of objects that live to its end. Searching them for garbage would double its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_collection()
def induce(lessons: Sequence[Lesson], progress: Progress) -> Atn:
    spelling = learn_spelling(lesson.sentence for lesson in lessons)
    examples = prepare(lessons, spelling)
    usable = [it for it in examples if 0 < len(it.words) <= MOST_WORDS and len(it.meaning.concepts) <= MOST_NODES]
    governing = governing_roles([example for example in usable if only_part(example) is None])
    sentences, given = split_vocabulary(usable, governing)
    noisy = _align(sentences, governing, spelling, progress)
    odd = badly_anchored(sentences)
    model = fit([example for example in sentences if example not in odd], given, noisy, spelling, progress)
    if more := exceptions(model):
        odd |= more
        model = fit([example for example in sentences if example not in odd], given, noisy, spelling, progress)
    atn = Writer(model, distribute(given, model.wordings), spelling).write()
    return replace(atn, rote=uncovered(atn, examples, progress))


def _align(examples: Sequence[Example], governing: frozenset[str], spelling: Spelling, progress: Progress) -> bool:
    """Gives the examples their classes and anchors. Returns whether they are noisy."""
    assign_groups(examples, governing)
    skipped = unworded(examples, governing, frozenset([OBJECT, LIST]))
    copies = find_copies(examples, spelling, governing)
    copied = frozenset(part for found in copies for part in found)
    if join_chunks(examples, skipped | copied, copies):
        copies = find_copies(examples, spelling, governing)
    anchor(examples, copies, skipped, progress)
    widen(examples, frozenset(part.role for part in copied))
    if noisy := is_noisy(examples):
        rein_in(examples)
    return noisy
