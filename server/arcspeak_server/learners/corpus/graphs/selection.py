"""Sorts a course into the sentences that are studied, the words that are taught alone, and the rest.

Of a large course only a part is studied: an even sample, and every lesson that has a word or a frame which that lacks.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from arcspeak_server.errors import LimitError
from arcspeak_server.learners.corpus.graphs.samples import CLAUSE, Sample, samples_of
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.text import Spelling, learn_spelling, tidy


class Selection(NamedTuple):
    lessons: list[Sample]
    """All of them."""
    sentences: list[Sample]
    studied: list[Sample]
    """Those of the sentences that the networks are learned from."""
    vocabulary: dict[str, str]
    """The word of each concept that is taught alone."""
    spelling: Spelling


def selected(lessons: Sequence[Lesson]) -> Selection:
    samples = samples_of(lessons)
    alone = [it for it in samples if len(it.meaning.concepts) == 1 and not (it.meaning.attributes or it.meaning.edges)]
    others = set(samples) - set(alone)
    tidied = {it.sentence for it in others or alone}
    spelling = learn_spelling(sorted({" ".join(it.sentence.split()) for it in lessons if tidy(it.sentence) in tidied}))
    sizes = {it: len(spelling.keys(it.sentence)) for it in samples}
    sentences = [
        it
        for it in samples
        if it in others and 0 < len(it.nodes) <= SETTINGS.most_nodes and 0 < sizes[it] <= SETTINGS.most_tokens
    ]
    studied = list(_studied(sentences, spelling))
    if sum(sizes[it] * len(it.nodes) for it in studied) > SETTINGS.most_cells:
        raise LimitError(
            "the number of pairs of a word and a node in the lessons that each teach something new", SETTINGS.most_cells
        )
    words = sorted((it for it in alone if sizes[it]), key=lambda it: (-len(it.sentence), it.sentence))
    return Selection(
        samples, sentences, studied, {it.meaning.concepts[0]: _as_word(it, spelling) for it in words}, spelling
    )


def _as_word(sample: Sample, spelling: Spelling) -> str:
    """Less the full stop and the capital that it has as a sentence."""
    word = sample.sentence[: spelling.tokens(sample.sentence)[-1].end]
    is_sentence = word != sample.sentence and spelling.capital and not sample.meaning.concepts[0][0].isupper()
    return word[0].lower() + word[1:] if is_sentence else word


def _studied(sentences: Sequence[Sample], spelling: Spelling) -> Iterator[Sample]:
    met: Counter[Hashable] = Counter()
    for number, sample in enumerate(sentences):
        things: set[Hashable] = {key for key in spelling.keys(sample.sentence) if not key.isdecimal()}
        for node in sample.nodes:
            links = tuple(sample.nodes[child].link for child in node.children)
            things |= {(node.concept, links if node.network == CLAUSE else ()), (node.link, links, node.shares)}
        if number < SETTINGS.even_sample or any(met[thing] < SETTINGS.enough_uses for thing in things):
            met.update(things)
            yield sample
