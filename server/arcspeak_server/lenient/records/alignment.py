"""Finds where each lesson says each of its values.

A value is first looked for by its spelling, as a number, or in the vocabulary. Those left over are given the phrases
that keep them company across the lessons, as "pie" does `"pizza"` (competitive linking: Melamed, 2000). Links do not
overlap, and the items of a list are said in order.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import log

from arcspeak_server.learners.protocol import Progress
from arcspeak_server.lenient.copying import scaled
from arcspeak_server.lenient.phrases import Phrases
from arcspeak_server.lenient.records.places import Link, Path, Place, Record, key_of, leaves, path_of
from arcspeak_server.lenient.sentences import Sentence, Words, WordSpan, words_of
from arcspeak_server.meaning import literal, value_of

SPELT, LISTED, EXACT, AS_WRITTEN, PER_WORD = 2.0, 2.5, 1.0, 0.5, 0.3
"""The worth of a span that spells a value or is listed for it, and what is added for a closer or a longer match."""
TELLING = 0.4
"""What a span loses if its words, with a neighbour, are hardly ever a value."""
SPOKEN = 0.8
"""A key at the top is linked if this share of its values is spelt out. The rest are left to the classifiers."""
SCALES = (1, 100, 60, 1000, 3600)
"""A key may hold a smaller unit than people say, such as cents or seconds."""
LONGEST_PHRASE = 3
LEAST_LIFT = 0.4
"""How much of the way from a value's usual share of lessons to all of them a phrase must take it."""
LEAST_WON = 0.3
"""A phrase stays with a value if it wins it in this share of its uses."""
ROUNDS = 3
"""Of linking the values that are left over, each with what the last one showed."""
WIDTH = 24
"""The ways to link one lesson that are kept while its values are taken in turn."""

_Worths = dict[tuple[Place, str], dict[WordSpan, float]]
"""For each value of a lesson, the worth of each span that may say it."""
_Order = Counter[tuple[Path, Path]]
"""How often the lessons say the value at one path just before that at another."""


def scales_of(sentences: Sequence[Sentence], records: Sequence[Record]) -> dict[str, int]:
    """For each key with numbers, the scale that explains most of them. Any but 1 must explain three values."""
    explained: dict[str, dict[int, set[str]]] = defaultdict(lambda: {scale: set() for scale in SCALES})
    for sentence, record in zip(sentences, records, strict=True):
        for place, value in leaves(record):
            for scale in SCALES if _is_number(value) else ():
                explained[key_of(place)][scale].update(value for _ in _number_spans(sentence, value, scale))
    return {
        key: max(SCALES, key=lambda scale: len(values[scale]) - 2 * (scale != 1)) for key, values in explained.items()
    }


def align(
    sentences: Sequence[Sentence],
    records: Sequence[Record],
    vocabulary: Phrases,
    tag: str | None,
    scales: Mapping[str, int],
    progress: Progress,
) -> list[list[Link]]:
    """Each lesson's links, in the order of its words."""
    options = [_spans_saying(*lesson, vocabulary, scales) for lesson in zip(sentences, records, strict=True)]
    spoken = _spoken_paths(options) - {(tag,)}
    options = [{leaf: spans for leaf, spans in own.items() if path_of(leaf[0]) in spoken} for own in options]
    _favour_telling_contexts(sentences, options)
    links = [_best_links(own, Counter()) for own in options]
    free = [_free_phrases(*lesson) for lesson in zip(sentences, links, strict=True)]
    unsaid = [
        {value for place, value in own if all(link.place != place for link in linked)}
        for own, linked in zip(options, links, strict=True)
    ]
    worth = _associations(free, unsaid)
    uses = Counter(phrase for own in free for phrase in own.values())
    for turn in range(ROUNDS):
        order = Counter(pair for linked in links for pair in _neighbours(linked))
        for number, (own, phrases, values) in enumerate(zip(options, free, unsaid, strict=True)):
            progress("aligning values", turn * len(links) + number, ROUNDS * len(links))
            guessed = {
                value: {span: worth[it, value] for span, it in phrases.items() if (it, value) in worth}
                for value in values
            }
            links[number] = _best_links({it: guessed.get(it[1], {}) | spans for it, spans in own.items()}, order)
        won = Counter(
            (sentence.words[link.start : link.end], link.value)
            for sentence, linked in zip(sentences, links, strict=True)
            for link in linked
        )
        # A phrase that lost to a false friend in the first round gets another chance.
        worth = {it: x for it, x in worth.items() if won[it] >= LEAST_WON * uses[it[0]] or not (won[it] or turn)}
    return links


def _is_number(value: str) -> bool:
    return type(value_of(value)) in (int, float)


def _number_spans(sentence: Sentence, value: str, scale: int) -> Iterator[WordSpan]:
    whole = isinstance(value_of(value), int)
    return ((start, end) for start, end, it, _ in sentence.numbers if scaled(it, scale, whole, not whole) == value)


def _spans_saying(sentence: Sentence, record: Record, vocabulary: Phrases, scales: Mapping[str, int]) -> _Worths:
    """The spans that spell each of a lesson's values, give it as a number, or are listed for it."""
    words, options = sentence.words, {}
    mentions = list(vocabulary.mentions(words))
    for place, value in leaves(record):
        spans: dict[WordSpan, float] = {}
        own = words_of(value, sentence.spelling)
        for start, end in sentence.spellings(value):
            as_written = literal(sentence.quote(start, end)) == value
            spans[start, end] = (
                SPELT + EXACT * (words[start:end] == own) + AS_WRITTEN * as_written + PER_WORD * len(own)
            )
        for start, end in _number_spans(sentence, value, scales[key_of(place)]) if _is_number(value) else ():
            spans[start, end] = SPELT + EXACT + PER_WORD * (end - start)
        for start, end, phrase, exact in mentions:
            if any(sense.value == value for sense in vocabulary.senses[phrase]):
                spans[start, end] = max(spans.get((start, end), 0), LISTED + EXACT * exact + PER_WORD * (end - start))
        options[place, value] = spans
    return options


def _spoken_paths(options: Sequence[_Worths]) -> set[Path]:
    """The paths whose values are looked for in the words: all inner ones, and top ones that are mostly spelt out."""
    spelt = defaultdict(list)
    for own in options:
        for (place, value), spans in own.items():
            spelt[path_of(place)].append(bool(spans) or _is_number(value))
    return {path for path, flags in spelt.items() if len(path) > 1 or sum(flags) >= SPOKEN * len(flags)}


def _favour_telling_contexts(sentences: Sequence[Sentence], options: Sequence[_Worths]) -> None:
    """Lowers the worth of spans whose neighbours often come without a value. Changes the options in place.

    So of the two spellings in "the garage door in the garage", the second is taken for the room.
    """

    def contexts(sentence: Sentence, start: int, end: int) -> list[Words]:
        words = ("^", *sentence.words, "$")
        return [words[start : end + 1], words[start + 1 : end + 2]]

    linked = Counter(
        it
        for sentence, own in zip(sentences, options, strict=True)
        for it in {it for spans in own.values() for span in spans for it in contexts(sentence, *span)}
    )
    lengths = set(map(len, linked))
    padded = [("^", *sentence.words, "$") for sentence in sentences]
    met = Counter(
        it
        for words in padded
        for it in {words[at : at + n] for n in lengths for at in range(len(words))} & linked.keys()
    )
    for sentence, own in zip(sentences, options, strict=True):
        for spans in own.values():
            for span in spans:
                spans[span] += TELLING * sum(linked[it] / met[it] - 1 for it in contexts(sentence, *span))


def _free_phrases(sentence: Sentence, links: Sequence[Link]) -> dict[WordSpan, Words]:
    """The short runs of words that no link has taken."""
    taken = {place for link in links for place in range(link.start, link.end)}
    return {
        (start, end): sentence.words[start:end]
        for start in range(len(sentence.words))
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(sentence.words)) + 1)
        if taken.isdisjoint(range(start, end))
    }


def _associations(free: Sequence[dict[WordSpan, Words]], unsaid: Sequence[set[str]]) -> dict[tuple[Words, str], float]:
    """The worth, below that of any spelling, of each phrase that comes with a value more often than by chance."""
    phrases = Counter(phrase for own in free for phrase in set(own.values()))
    values = Counter(value for own in unsaid for value in own)
    together = Counter(
        (phrase, value)
        for own, wanted in zip(free, unsaid, strict=True)
        for phrase in set(own.values())
        for value in wanted
    )
    worth = {}
    for (phrase, value), count in together.items():
        usual = values[value] / len(free)
        lift = (count / (phrases[phrase] + 0.3) - usual) / (1.001 - usual)
        if lift > LEAST_LIFT and count * -log(usual) > 2:
            worth[phrase, value] = lift * (count / values[value]) ** 0.25 - 0.03 * len(phrase)
    return worth


def _best_links(options: _Worths, order: _Order) -> list[Link]:
    """Ties go to links that keep an item's words together, and then to the order of keys that other lessons have."""
    beam: list[tuple[float, tuple[Link, ...]]] = [(0, ())]
    for (place, value), spans in options.items():
        tried = [(worth, Link(*span, place, value)) for span, worth in spans.items()]
        beam += [
            (total + worth - 0.01 * _distance(link, links), (*links, link))
            for total, links in beam
            for worth, link in tried
            if not any(_clash(link, other) for other in links)
        ]
        beam = sorted(beam, key=lambda entry: -entry[0])[:WIDTH]
    ranked = [(total, sorted(links, key=lambda link: link.start)) for total, links in beam[: WIDTH // 2]]

    def usualness(links: Sequence[Link]) -> float:
        return sum(log((order[pair] + 0.5) / 50) for pair in _neighbours(links))

    return max(ranked, key=lambda it: it[0] + 0.04 * usualness(it[1]))[1]


def _clash(link: Link, other: Link) -> bool:
    """Whether they overlap, or would have the items of a list said out of order."""
    if link.start < other.end and other.start < link.end:
        return True
    ours, theirs = next(steps for steps in zip(link.place, other.place, strict=False) if steps[0] != steps[1])
    return isinstance(ours, int) and isinstance(theirs, int) and (ours < theirs) != (link.start < other.start)


def _distance(link: Link, links: Sequence[Link]) -> int:
    """How far a link is from the nearest other one in the same list item or inner object."""
    near = [other for other in links if len(link.place) == 1 or other.place[:2] == link.place[:2]]
    return min((abs(other.start - link.start) for other in near), default=0)


def _neighbours(links: Sequence[Link]) -> Iterator[tuple[Path, Path]]:
    """The paths of each two links in a row. The first follows the empty path."""
    paths = [(), *(path_of(link.place) for link in links)]
    return pairwise(paths)
