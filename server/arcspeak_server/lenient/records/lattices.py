"""A sentence's lattice: every span that may be some label's value, and the features by which the CRF scores them.

While a lesson is learned, what it alone taught counts as unknown. That is how the CRF learns what a name looks like
the first time that it is met.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from arcspeak_server.lenient.classifiers import Indices
from arcspeak_server.lenient.copying import scaled, type_of
from arcspeak_server.lenient.phrases import Entry
from arcspeak_server.lenient.records.labels import OUTSIDE, Aligned, LabelInventory
from arcspeak_server.lenient.sentences import Sentence, WordSpan
from arcspeak_server.meaning import literal

ROWS_PER_WORD = 4
"""A word has a row of features for when it is skipped, inside a value, the first of one and the last of one."""

Arc = tuple[int, int, int]
"""A span, and the number of a label."""


class Source(IntEnum):
    """How an arc comes by its value. Where there are several ways, the later is taken."""

    NEW = 0
    """Text that is copied."""
    FOREIGN = 1
    """A known phrase, of a key that no lesson has with this tag."""
    BORROWED = 2
    """A known phrase of another key."""
    INFLECTED = 3
    """A known phrase in another form, or misspelt."""
    NUMBER = 4
    ONCE = 5
    """A phrase that one lesson has."""
    KNOWN = 6
    """A phrase that several lessons have."""


class Found(NamedTuple):
    """The value of an arc that is over a known phrase or a number."""

    source: Source
    as_written: bool
    lessons: int
    value: str


class Lattice(NamedTuple):
    length: int
    rows: list[list[str]]
    """Of features: `ROWS_PER_WORD` for each word, and then one for each span."""
    starts: Indices
    ends: Indices
    spans: Indices
    labels: Indices
    sources: Indices
    """Those five have an entry for each arc: its first word, its end, its span's number, its label and its `Source`."""
    values: dict[Arc, Found]
    """Of the arcs that do not copy new text."""
    taught: list[Arc]
    """For a lesson, its own path."""


def lesson_lattice(inventory: LabelInventory, lesson: Aligned) -> Lattice:
    numbers = {label[:2]: number for number, label in enumerate(inventory.labels)}
    taught = [
        (link.start, link.end, numbers[path, opens]) for link, path, opens in lesson.steps() if (path, opens) in numbers
    ]
    return lattice_of(inventory, lesson.sentence, lesson.tag, taught, lesson.entries(), lesson.uses())


def lattice_of(
    inventory: LabelInventory,
    sentence: Sentence,
    tag: str,
    taught: Collection[Arc] = (),
    own_entries: Collection[Entry] = (),
    own_uses: Collection[tuple[str, str]] = (),
) -> Lattice:
    """For a lesson, `taught` is its path, and its own entries and uses are discounted from the inventory."""
    length, counts = len(sentence.words), inventory.counts[tag]
    values, known = _known_values(inventory, sentence, tag, {label for _, _, label in taught}, own_entries)
    longest = np.array(
        [
            label.slot.longest * bool(count and "str" in label.slot.types)
            for label, count in zip(inventory.labels, counts, strict=True)
        ]
    )
    widest = int(longest.max())
    copied = {(start, end) for start in range(length) for end in range(start + 1, min(length, start + widest) + 1)}
    spans = sorted(copied | {arc[:2] for arc in (*values, *taught)})
    rows = {span: row for row, span in enumerate(spans)}
    starts, ends = np.array(spans, np.intp).reshape(-1, 2).T
    sources = np.where((ends - starts)[:, None] <= longest, Source.NEW, -1)
    for arc in (*taught, *values):
        sources[rows[arc[:2]], arc[2]] = values[arc].source if arc in values else Source.NEW
    span, label = np.nonzero(sources >= 0)
    uses = [
        {
            key: left
            for key, count in inventory.uses.get(word, {}).items()
            if (left := count - ((word, key) in own_uses))
        }
        for word in sentence.words
    ]
    features = list(_features(sentence, tag, uses, spans, known))
    return Lattice(length, features, starts[span], ends[span], span, label, sources[span, label], values, list(taught))


def _known_values(
    inventory: LabelInventory, sentence: Sentence, tag: str, own_labels: Collection[int], own_entries: Collection[Entry]
) -> tuple[dict[Arc, Found], dict[WordSpan, set[str]]]:
    """The arcs over known phrases and numbers; and for each known phrase, its keys."""
    values: dict[Arc, Found] = {}
    known: dict[WordSpan, set[str]] = defaultdict(set)
    counts = inventory.counts[tag]

    def offer(arc: Arc, found: Found) -> None:
        """Where "Pizza" and "pizza" are both known, the one that is written wins, however rare."""
        old = values.get(arc, found)
        best = max(old, found, key=lambda it: (min(it.source, Source.ONCE), *it[1:]))
        values[arc] = best._replace(source=max(old.source, found.source))

    for start, end, phrase, exact in inventory.phrases.mentions(sentence.words):
        written = literal(sentence.quote(start, end))
        for sense, lessons in inventory.phrases.senses[phrase].items():
            lessons -= (phrase, sense) in own_entries
            if lessons:
                known[start, end].add(sense.key if exact else "~" + sense.key)
            kind = type_of(sense.value)
            for label, slot in inventory.borrowers.get(sense.key, ()):
                sure = lessons > 1 and exact and sense.key == slot.key
                if kind in slot.types and (counts[label] or sure):
                    if not lessons:
                        source = Source.NEW
                    elif counts[label] <= (label in own_labels and bool(tag)):
                        source = Source.FOREIGN
                    elif sense.key != slot.key:
                        source = Source.BORROWED
                    else:
                        source = Source.KNOWN if sure else Source.ONCE if exact else Source.INFLECTED
                    offer((start, end, label), Found(source, sense.value == written, lessons, sense.value))
    for start, end, number, _ in sentence.numbers:
        for label, (_, _, slot, _) in enumerate(inventory.labels):
            if counts[label] and (value := scaled(number, slot.scale, "int" in slot.types, "float" in slot.types)):
                values[start, end, label] = Found(Source.NUMBER, False, 0, value)
    return values, known


def _features(
    sentence: Sentence, tag: str, uses: list[dict[str, int]], spans: list[WordSpan], known: dict[WordSpan, set[str]]
) -> Iterator[list[str]]:
    """The rows of a lattice. A feature is a string: its row's letter, a letter for its kind, and what was seen.

    The rows are O for a word that is skipped, I for one inside a value, B and E for a value's ends, and S for its span.
    Beside the words themselves, the features tell their `look` (capitals and digits), their `kind` (the keys of the
    known values that they are in) and their `use` (how many lessons have them outside values, and how many inside).
    """
    length = len(sentence.words)
    nested = {one for one in known for other in known if one != other and other[0] <= one[0] and one[1] <= other[1]}
    keys: list[set[str]] = [set() for _ in range(length)]
    for start, end in known.keys() - nested:
        for place in range(start, end):
            keys[place] |= known[start, end]
    for start, end, _, sort in sentence.numbers:
        for place in range(start, end):
            keys[place].add("#" + sort)
    edges = ["$", "$", "^", "^"]  # what lies past the end, and by negative indices before the start
    word = [*sentence.words, *edges]
    look = [*(_look(token.text) for token in sentence.tokens), *edges]
    kind = [*("|".join(sorted(own)) or it for own, it in zip(keys, word, strict=False)), *edges]
    use = [*(f"{min(it.get(OUTSIDE, 0), 3)}{min(sum(it.values()) - it.get(OUTSIDE, 0), 2)}" for it in uses), *edges]
    for at, it in enumerate(sentence.words):
        left, right = word[at - 1], word[at + 1]
        itself = ["", "w" + it, "h" + look[at] + "^" * (at == 0), "u" + use[at], f"v{use[at]}{look[at]}"]
        itself += ["p" + it[:4], "s" + it[-3:], *("m" + key for key in sorted(keys[at]))]
        itself += ["m"] * any(key[0] not in "~#" for key in keys[at])
        yield [
            *("O" + own for own in itself),
            f"Ob{left} {it}",
            f"Oa{it} {right}",
            f"Ot{tag} {it}",
            f"Ok{it} {kind[at + 1]}",
        ]
        yield [
            *("I" + own for own in itself),
            *("Ir" + key for key in sorted(uses[at])),
            *("Iz" + it[-2:], f"Il{min(len(it), 6)}{look[at]}", f"Ih{look[at - 1]} {look[at]} {look[at + 1]}"),
        ]
        for row, step, beyond in ("B", -1, kind[max(0, at - 5) : at]), ("E", 1, kind[at + 1 : min(length, at + 5)]):
            near, far = word[at + step], word[at + 2 * step]
            own = [tag, "w" + it, "h" + look[at], "u" + use[at], "s" + it[-3:], "1" + near, "2" + far, f"3{near} {far}"]
            own += [f"t{tag} {near}", "k" + kind[at + step], f"H{look[at]} {look[at + step]}", "v" + use[at + step]]
            yield [row + feature for feature in ("", *own, *(">" + other for other in dict.fromkeys(beyond)))]
    for start, end in spans:
        features = [
            f"Sl{min(end - start, 7)}",
            _shape_feature(tuple(look[start:end])),
            f"Sc{word[start - 1]} {word[end]}",
        ]
        if (start, end) in known:
            features += [f"Sn{(start, end) in nested}", *("Sk" + key for key in sorted(known[start, end]))]
        yield features


@lru_cache(maxsize=1 << 14)
def _look(text: str) -> str:
    """`Aa` for "Paris", and `9999` for "1984"."""
    marks = "".join("9" if it.isdigit() else "A" if it.isupper() else "a" if it.isalpha() else it for it in text[:20])
    return marks[:5] if text.isdigit() else re.sub(r"(.)\1+", r"\1", marks)


@lru_cache(maxsize=1 << 14)
def _shape_feature(looks: tuple[str, ...]) -> str:
    """The looks of the words of a span, with repeats run together."""
    return "Sh" + " ".join([look for look, _ in groupby(looks)][:5])
