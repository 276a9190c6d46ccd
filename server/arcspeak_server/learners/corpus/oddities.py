"""Finds the lessons that alone go against a well-attested rule. They are learned by rote, and generalize to nothing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import cast

from arcspeak_server.learners.corpus.evidence import RULE
from arcspeak_server.learners.corpus.examples import Example, Words
from arcspeak_server.learners.corpus.model import Model
from arcspeak_server.learners.corpus.phrases import Is, Phrase
from arcspeak_server.learners.corpus.trees import leaves
from arcspeak_server.learners.corpus.wording import outcomes_by_key

NOISE = 0.02
"""Beside a rule with hundreds of cases, this share of exceptions is as odd as one."""


def _is_odd(count: int, usual: int) -> bool:
    return usual >= RULE and count <= max(1, NOISE * usual)


def badly_anchored(examples: Sequence[Example]) -> set[Example]:
    """Lessons that lack the word for something always said, or have a content word that stands for nothing."""
    uses: Counter[tuple[Hashable, bool]] = Counter()
    misses: list[tuple[Example, Hashable]] = []
    for example in examples:
        taken = example.anchored()
        found: list[tuple[Hashable, bool]] = [(word, at in taken) for at, word in enumerate(example.words)]
        for node, part in example.places():
            voiced = (node, part) in example.anchors
            found += [(part, voiced), ((example.groups[node], part.role), voiced)]
        uses.update(found)
        misses += [(example, thing) for thing, anchored in found if not anchored]
    return {example for example, thing in misses if _is_odd(uses[thing, False], uses[thing, True])}


def exceptions(model: Model) -> set[Example]:
    odd = () if model.noisy else (*_odd_orders(model.phrases), *_odd_words(model), *_idioms(model.phrases))
    return {phrase.example for phrase in (*odd, *_wordless_cycles(model.phrases))}


def _wordless_cycles(phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    """Phrases that add no word to their one child must not nest without end, or a sentence has endless readings."""
    wrappers: dict[tuple[str, str], list[Phrase]] = {}
    for phrase in phrases:
        if len(phrase.items) == 1 and (child := phrase.items[0].child) and not any(phrase.strings):
            wrappers.setdefault((phrase.use.group, child.use.group), []).append(phrase)
    below: dict[str, list[str]] = defaultdict(list)
    for (outer, inner), found in sorted(wrappers.items(), key=lambda entry: -len(entry[1])):
        reached = [inner]
        for group in reached:
            reached += [other for other in below[group] if other not in reached]
        if outer in reached:
            yield from found
        else:
            below[outer].append(inner)


def _odd_orders(phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    orders: dict[tuple[Hashable, Hashable, Hashable], list[Phrase]] = {}
    for phrase in phrases:
        names = [
            (item.label.kind, item.label.link, item.child.concept if item.child and item.label.link.inverse else "")
            for item in phrase.items
        ]
        for first, second in set(combinations(names, 2)):
            orders.setdefault((phrase.use[:2], first, second), []).append(phrase)
    for (use, one, other), found in orders.items():
        if len(found) == 1 and len(orders.get((use, other, one), ())) >= 2 * RULE:
            yield from found
    holders = [phrase for phrase in phrases if any(item.label.kind is Is.HOLD for item in phrase.items)]
    if len(holders) == 1 and len(phrases) > RULE * RULE:
        yield from holders


def _idioms(phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    """One new word for a well-known concept is a synonym. Two in one lesson are an idiom."""
    heads = [(phrase, " ".join(phrase.head)) for phrase in phrases if phrase.head]
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, text in heads:
        forms[phrase.concept][text] += 1
    strange = [
        phrase
        for phrase, text in heads
        if (known := forms[phrase.concept])[text] == 1
        and known.total() > RULE
        and not any(other != text and (other[:2] == text[:2] or other[-3:] == text[-3:]) for other in known)
    ]
    counts = Counter(phrase.example for phrase in strange)
    return (phrase for phrase in strange if counts[phrase.example] > 1)


def _odd_words(model: Model) -> Iterator[Phrase]:
    """A form in the wrong place is odd, and so are familiar function words in a new order. A new word is a synonym."""
    counts = Counter(word for example in {phrase.example for phrase in model.phrases} for word in example.words)
    for choice in [*model.wordings.strings.values(), *model.wordings.forms.values()]:
        everywhere = outcomes_by_key([case for leaf in leaves(choice) for case in leaf.cases])
        for leaf in leaves(choice):
            here = outcomes_by_key(leaf.cases)
            for case in leaf.cases:
                rivals = here[case.key]
                if 1 < len(rivals) <= 3 and rivals[case.outcome] == 1:
                    usual, misplaced = max(rivals.values()), everywhere[case.key][case.outcome] > 1
                    familiar = all(counts[word] > 1 for word in cast(Words, case.outcome))
                    if familiar and usual >= (RULE // 2 if misplaced else RULE):
                        yield case.phrase
