"""What free text may hold in each slot: text like its examples, that swallows no other slot.

"remind me to buy 2 tickets" keeps its number, since nothing in a reminder is a bare number. "remind me to call at
25:99" is refused, since "at" and a number begin a time, and so cannot be part of the title.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from arcspeak_server.atn import OpenValue
from arcspeak_server.atn.value_rules import A_NUMBER, TextRule, closing_number
from arcspeak_server.learners.corpus.records.align.layout import FENCES
from arcspeak_server.learners.corpus.records.anchors import COPY, PHRASE
from arcspeak_server.learners.corpus.records.frames.leading import leading_words
from arcspeak_server.learners.corpus.records.frames.lexicon import Lexicon
from arcspeak_server.learners.corpus.records.frames.markers import Frame
from arcspeak_server.learners.corpus.records.frames.usage import Phrase, SlotUse, Usage
from arcspeak_server.learners.corpus.records.sentences import PAUSES
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import Key, Shape, Slot, Sort
from arcspeak_server.meaning.schema import Text
from arcspeak_server.text import Spelling
from arcspeak_server.text.numbers import KINDS, MONTH
from arcspeak_server.text.tokens import is_word

_ANY_TEXT = "<text>"
_SMALL_WORD, _FUNCTION_WORD = 3, 6
"""The most letters of a word that is small in any case, and of one that is if few examples end with so short a word."""
_ENOUGH = 4
"""Examples that show a habit, such as that a user's name is one word."""
_DEEPEST = 4
_USUAL = 0.25
"""The share of names that must follow a word, for a name in small letters to be read after it."""


class FreeText:
    def __init__(
        self,
        usage: Usage,
        frames: Mapping[tuple[Shape, Key], Sequence[Frame]],
        lexicon: Lexicon,
        spelling: Spelling,
        settings: Settings,
    ) -> None:
        self._usage, self._frames, self._lexicon, self._spelling, self._settings = (
            usage,
            frames,
            lexicon,
            spelling,
            settings,
        )
        self._uses: dict[Shape, list[SlotUse]] = defaultdict(list)
        for use in (use for uses in usage.slots.values() for use in uses):
            self._uses[use.placed.value.node.shape].append(use)
        self._unfinished = self._find_unfinished()
        self._starts: dict[tuple[Shape, Key], set[Phrase]] = {}

    def has_examples(self, shape: Shape) -> bool:
        return any(use.way == COPY for use in self._uses[shape])

    def quoted(self, shape: Shape, frame: Frame) -> OpenValue:
        """Between quotes or brackets, anything goes but the mark that closes them."""
        closing = frozenset([it for it in frame.after if it in FENCES][:1])
        return OpenValue("text", self._casing(shape), closing, -0.1, TextRule(marks=None, attached=True))

    def plain(self, owner: Shape, slot: Slot, shape: Shape) -> OpenValue:
        copies = [use for use in self._uses[shape] if use.way == COPY]
        copies = [use for use in copies if FENCES.isdisjoint(use.before)] or copies
        texts = sorted({use.sentence.source(use.placed.value.start, use.placed.value.end) for use in copies})
        phrases = {_generic(use.phrase) for use in copies}
        inside = {it for phrase in phrases for it in (*zip(phrase), *pairwise(phrase))}
        claimed = self._claimed(owner, slot) | set(zip(PAUSES - {"."} | FENCES))
        worded = [use for use in self._uses[shape] if use.way == PHRASE]
        not_first = {it.before[-1] for it in self._frames[owner, slot.key] if it.before and COPY in it.ways}
        not_first |= {word for use in worded for word in self._spelling.word_keys(use.placed.value.node.value)[:1]}
        words = [text.split() for text in texts]
        is_name = all(not it[0][0].islower() and not it[-1][0].islower() for it in words)
        is_name &= any(text[0].isupper() for text in texts)
        links = {key for it in words for word in it if word[0].islower() for key in self._spelling.word_keys(word)[:1]}
        leaders = Counter(use.sentence.words[use.placed.value.start - 1] for use in copies if use.placed.value.start)
        leaders[""] += sum(not use.placed.value.start for use in copies)
        ends = {use.phrase[-1] for use in copies if is_word(use.phrase[-1])}
        ends |= {A_NUMBER for phrase in phrases if closing_number(phrase)}
        lengths = sorted(len(it[-1]) for it in words if it[-1].islower()) or [_FUNCTION_WORD + 1]
        small = max(_SMALL_WORD, min(lengths[len(lengths) // _ENOUGH] - 1, _FUNCTION_WORD))
        longest = max(map(len, words))
        rule = TextRule(
            frozenset((it[0], it[1]) for it in claimed - inside if len(it) == 2),
            frozenset(not_first - {phrase[0] for phrase in phrases}),
            frozenset(self._unfinished - {phrase[-1] for phrase in phrases}),
            frozenset(_preceding(worded) - _preceding(copies)),
            frozenset(it for phrase in phrases for it in (phrase[0], phrase[-1]) if not it[-1].isalnum()) - {A_NUMBER},
            is_name,
            frozenset(it for it, count in leaders.items() if is_name and count >= _USUAL * leaders.total()),
            frozenset(links) if is_name and len(links) < _ENOUGH else None,
            1 if longest == 1 and len(texts) >= _ENOUGH and not is_name else 2 * longest + _ENOUGH,
            any(_is_attached(use) for use in copies),
            "^[0-9]+$"
            if all(map(str.isdecimal, texts))
            else shape.type.pattern
            if isinstance(shape.type, Text)
            else "",
            any(use.phrase == use.sentence.words for use in copies),
            small,
            frozenset(ends),
            frozenset(word for use in copies for word in use.phrase if is_word(word)) - ends,
            self._followers(owner, copies),
        )
        casing = self._casing(shape)
        barred = frozenset(it[0] for it in claimed - inside if len(it) == 1)
        return OpenValue(
            "text", casing, barred, -self._settings.text_token, rule._replace(pattern="") if casing else rule
        )

    def _followers(self, owner: Shape, copies: Sequence[SlotUse]) -> frozenset[str]:
        found = {it.sentence.words[it.placed.value.end :][:1] for it in copies}
        for shape in self._holders(owner):
            found |= {(word,) for use in self._usage.objects.get(shape, ()) for word in use.carrier}
            uses = (
                use for it in self._usage.shapes.slots[shape].values() for use in self._usage.slots.get(it.label, ())
            )
            found |= {(*use.before, *use.phrase)[:1] for use in uses if use.before or not _follows_a_small_word(use)}
        return frozenset(word for it in found for word in _generic(it))

    def _holders(self, owner: Shape) -> list[Shape]:
        """It, and the objects that it may be in."""
        slots, owners = self._usage.shapes.slots, [owner]
        for inner in owners:
            holders = [it for it in slots if any(inner in other.options for other in slots[it].values())]
            owners += [it for it in holders if it not in owners and len(owners) < _DEEPEST]
        return owners

    def _casing(self, shape: Shape) -> str:
        copies = [(use, use.placed.value) for use in self._uses[shape] if use.way == COPY]
        pairs = [(use.sentence.source(it.start, it.end), it.node.value) for use, it in copies]
        casings: dict[str, Callable[[str], str]] = {"": str, "lower": str.lower, "title": str.title}
        return max(casings, key=lambda name: sum(casings[name](text) == value for text, value in pairs))

    def _find_unfinished(self) -> set[str]:
        """Words that no text ends with: markers, and small or much-followed words that never end anything."""
        followers: dict[str, set[str]] = defaultdict(set)
        inside: Counter[str] = Counter()
        finals, markers = {it.words[-1] for it in self._usage.sentences}, set()
        for sentence in self._usage.sentences:
            for word, follower in pairwise(sentence.words):
                followers[word].add(follower)
        for use in (use for uses in self._usage.slots.values() for use in uses):
            finals |= {*use.phrase[-1:], *use.after[-1:]} if use.placed.value.mode else set()
            start = use.placed.value.start
            if start and (use.before or use.way == COPY):
                markers.add(use.sentence.words[start - 1])
            inside.update(use.phrase[:-1] if use.way == COPY else ())
        small = {it for it in followers if len(it) <= _SMALL_WORD and is_word(it) and len(followers[it]) > 1}
        leading = {it for it in inside if is_word(it) and len(followers[it]) > _ENOUGH}
        return (small | leading | markers) - finals | leading_words(self._usage)

    def _claimed(self, owner: Shape, slot: Slot) -> set[Phrase]:
        """The one or two tokens that begin each other slot of the object, or of those that hold it."""
        slots, owners = self._usage.shapes.slots, self._holders(owner)
        others = [(it, other) for it in owners for other in slots[it].values() if not set(owners) & set(other.options)]
        starts = {start for it, other in others if other is not slot for start in self._beginnings(it, other, 0)}
        separators = [use for it in owners if it.sort == Sort.LIST for use in self._usage.objects[it]]
        starts |= {(word,) for use in separators for word in use.carrier}
        return {it[:1] if it[-1] == _ANY_TEXT else it for it in starts if it[0] != _ANY_TEXT} - {(A_NUMBER,)}

    def _beginnings(self, owner: Shape, slot: Slot, depth: int) -> set[Phrase]:
        if depth > _DEEPEST or (owner, slot.key) not in self._frames:
            return set()
        if (owner, slot.key) not in self._starts:
            self._starts[owner, slot.key] = found = set()
            for frame in self._frames[owner, slot.key]:
                values = set(self._values(slot, frame, depth)) if not frame.guessed or frame.before else set()
                found |= {(*frame.before[-1:], *value, *frame.after[: value == (A_NUMBER,)])[:2] for value in values}
        return self._starts[owner, slot.key]

    def _values(self, slot: Slot, frame: Frame, depth: int) -> Iterator[Phrase]:
        language = self._spelling.numbers.language
        for option in slot.options:
            if option.is_scalar:
                yield from (
                    _generic(it.phrase)
                    for it in self._lexicon.senses(slot, option)
                    if not it.guessed or (frame.before and not it.is_loose)
                )
                continue
            for use in self._usage.objects.get(option, ()):
                opening = use.cut.example.sentence.words[use.said.start : use.said.between()[0].stop]
                inner = [self._usage.shapes.slots[option][it.key] for it in use.said.slots[:1]]
                yield from ((*opening, *it) for first in inner for it in self._beginnings(option, first, depth + 1))
                yield from [opening] * (not inner)
        if MONTH in frame.ways and language:
            yield from (tuple(self._spelling.word_keys(it)) for it in language.months["format wide"].values())
        if not frame.ways.keys().isdisjoint(set(KINDS) - {MONTH}):
            yield (A_NUMBER,)
        if COPY in frame.ways:
            yield (_ANY_TEXT,)


def _preceding(uses: Sequence[SlotUse]) -> set[str]:
    return {use.sentence.words[use.placed.value.start - 1] for use in uses if use.placed.value.start}


def _follows_a_small_word(use: SlotUse) -> bool:
    return any(len(it) <= _SMALL_WORD and is_word(it) for it in use.sentence.words[: use.placed.start][-1:])


def _generic(phrase: Phrase) -> Phrase:
    return tuple(A_NUMBER if word.isdecimal() else word for word in phrase)


def _is_attached(use: SlotUse) -> bool:
    sentence, said = use.sentence, use.placed.value
    edges = [it for it in (said.start, said.end) if sentence.touches(it)]
    return any(sentence.words[it - 1][-1].isalnum() and sentence.words[it][0].isalnum() for it in edges)
