"""Counts what the lessons hold: their words, the items of each concept, and how values get from sentence to meaning."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from arcspeak_server.atn.lenient.items import ATTRIBUTE, facts_by_node, facts_of
from arcspeak_server.atn.lenient.values import STYLES, TEXT_STYLES, numbers, span_text, styled, text_keys
from arcspeak_server.learners.protocol import Lesson, Progress
from arcspeak_server.text import Spelling

OPEN_VALUES = 2
"""The different texts that must be copied into a slot in one style for it to take new ones. One number is enough."""


def survey(lessons: Sequence[Lesson], spelling: Spelling, progress: Progress) -> dict[str, Any]:
    """Cues without weights."""
    counts: dict[str, dict[str, dict[str, int]]] = {}
    repeatable: set[str] = set()
    words: Counter[str] = Counter()
    implied: dict[str, set[str]] = defaultdict(set)
    copied: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for done, (sentence, meaning, *_) in enumerate(lessons):
        progress("counting items", done, len(lessons))
        words.update(set(spelling.keys(sentence)))
        for own in facts_by_node(meaning) or ():
            repeatable.update(slot for slot, count in Counter(item.slot for item, _ in own).items() if count > 1)
        for concept, (slot, filler) in dict.fromkeys(facts_of(meaning)):
            fillers = counts.setdefault(concept, {}).setdefault(slot, {})
            fillers[filler] = fillers.get(filler, 0) + 1
            if slot[0] == ATTRIBUTE:
                styles = _styles_of(filler, sentence, spelling)
                if styles is None:
                    implied[slot].add(filler)
                for style in styles or ():
                    copied[slot][style].add(filler)
    return {
        "counts": counts,
        "repeatable": sorted(repeatable),
        "implied": {slot: sorted(values) for slot, values in implied.items()},
        "styles": {slot: styles for slot, values in copied.items() if (styles := _needed(values))},
        "words": dict(sorted(words.items())),
        "labels": [],
        "weights": {},
    }


def _styles_of(value: str, sentence: str, spelling: Spelling) -> list[str] | None:
    """The styles that copy a literal from the sentence. None if the sentence does not spell it out."""
    tokens = spelling.tokens(sentence)
    wanted = text_keys(value, spelling)
    if not wanted:
        found = [number for _, _, number in numbers(sentence, tokens, spelling)]
        return [s for s in STYLES if s not in TEXT_STYLES and any(styled(s, it) == value for it in found)] or None
    keys = [token.key for token in tokens]
    texts = [
        span_text(sentence, tokens[start : start + len(wanted)])
        for start in range(len(keys))
        if keys[start : start + len(wanted)] == wanted
    ]
    return [style for style in TEXT_STYLES if any(styled(style, text) == value for text in texts)] if texts else None


def _needed(values: Mapping[str, set[str]]) -> list[str]:
    """The styles that account for the most values, and those that account for any more."""
    needed = []
    covered: set[str] = set()
    for style in sorted(values, key=lambda style: (-len(values[style]), STYLES.index(style))):
        if values[style] - covered and (style not in TEXT_STYLES or len(values[style]) >= OPEN_VALUES):
            needed.append(style)
            covered |= values[style]
    return needed
