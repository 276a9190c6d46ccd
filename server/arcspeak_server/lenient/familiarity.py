"""How a reading is unlike the lessons, whatever its score.

A reader always has a best guess, even for "don't turn on the light" or "a pizza or a burger". Such near misses show
themselves in what the guess leaves unexplained: a word that no lesson has, or one that always meant something before.

A *fact* is a concept, a role, or a role with its value. A value is *silent* if no words of the sentence give it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple

from arcspeak_server.lenient.examples import Example
from arcspeak_server.lenient.proposals import Anchor
from arcspeak_server.lenient.sentences import KnownWords, Sentence, is_sign
from arcspeak_server.lenient.signs import Signs
from arcspeak_server.meaning import LIST, OBJECT, Meaning, value_of
from arcspeak_server.meaning.json_notation import FIRST, REST

NAMING = 0.8
"""A word names a value if this share of its uses are in values."""
IMPLYING, USUAL = 0.75, 0.7
"""A word implies a fact that this share of its lessons have, unless the fact is in this share of all lessons anyway."""
SURELY, PERHAPS = 0.005, 0.06
"""How seldom chance would give that, for the word to imply the fact surely or perhaps."""
NARROW, BY_CHANCE = 0.3, 0.1
"""A word *leads up to* some kinds of value if only they ever follow it. They must be under the first share of all
values, and the chance of that happening by accident under the second."""
OFTEN = 3
"""The uses from which it means something that a word or a value was never seen in some way."""
LEEWAY = 1.5
"""A number is odd if it is below all that its role has had, or over so many times the largest."""


class Unexplained(NamedTuple):
    """The places of the words behind the first seven `Signs`."""

    unknown: list[int]
    inflected: list[int]
    dropped: list[int]
    ignored: list[int]
    strayed: list[int]
    misled: list[int]
    swallowed: list[int]


@dataclass(frozen=True, eq=False)
class Familiarity:
    """What the lessons show of their words, against which a reading's `Signs` are counted."""

    words: frozenset[str]
    naming: frozenset[str]
    """The words that are nearly always part of a value, such as "kitchen"."""
    framing: frozenset[str]
    """The words that are often outside values, and never inside."""
    unfinished: frozenset[str]
    """The words that are often used, and never last."""
    implied: Mapping[str, frozenset[str]]
    suggested: Mapping[str, frozenset[str]]
    """The facts that each word surely implies, or else perhaps does."""
    leading: Mapping[str, frozenset[str]]
    """The words that are always followed by a value of one of a few kinds, with those kinds."""
    silent: Mapping[tuple[str, str], frozenset[str]]
    """Each role and value that is silent in some lesson, with the roles that no such lesson has."""
    pairs: frozenset[tuple[str, str]]
    """The neighbours in the lessons, as `wording_of` gives them."""
    ranges: Mapping[str, tuple[float, float]]
    """By role, the least and the greatest number that is not odd."""

    def knows(self, word: str) -> bool:
        """Whether the lessons have it, or another form of it."""
        return word in self.words or any(self._known.like(word))

    def unexplained(self, sentence: Sentence, meaning: Meaning, anchors: Sequence[Anchor]) -> Unexplained:
        found = Unexplained([], [], [], [], [], [], [])
        used = {place for anchor in anchors for place in range(anchor.start, anchor.end)}
        in_values = {place for anchor in anchors if anchor.role for place in range(anchor.start, anchor.end)}
        facts = facts_in(meaning)
        padded = ["^", *sentence.words, "$"]
        for start, end, _, role, _, _ in anchors:
            padded[start + 1 : end + 1] = [":" + role] * (end - start) if role else sentence.words[start:end]
        for place, word in enumerate(sentence.words):
            if place in in_values:
                continue
            if not word[0].isalnum():
                found.unknown.extend([place] * (word not in self.words and is_sign(sentence.tokens, place)))
            elif word in self.naming or word.isdecimal():
                idle = (padded[place], word) in self.pairs or (word, padded[place + 2]) in self.pairs
                found.dropped.extend([place] * (place not in used and not idle))
            elif word not in self.words:
                (found.inflected if self.knows(word) and not self._may_reverse(word) else found.unknown).append(place)
            elif word in self.implied and facts.isdisjoint(self.implied[word]):
                found.ignored.append(place)
            elif word in self.suggested and facts.isdisjoint(self.suggested[word]):
                found.strayed.append(place)
        for place, kind in _next_kinds(sentence, meaning, anchors):
            found.misled.extend([place] * (kind not in self.leading.get(sentence.words[place], [kind])))
        copied = [place for anchor in anchors if anchor.new for place in range(anchor.start, anchor.end)]
        found.swallowed.extend(place for place in copied if sentence.words[place] in self.framing)
        return found

    def signs(self, sentence: Sentence, meaning: Meaning, anchors: Sequence[Anchor]) -> Signs:
        wording = wording_of(sentence, anchors)
        known = [it[0] in ":^$" or it in self.words for it in wording]
        new = [
            pair not in self.pairs and all(both) for pair, both in zip(pairwise(wording), pairwise(known), strict=True)
        ]
        odd = sum(not _within(number, self.ranges.get(role)) for role, number in _numbers(anchors))
        silent, roles = _silent(meaning, anchors), _roles(meaning)
        words = Signs(*[min(len(places), 3) for places in self.unexplained(sentence, meaning, anchors)])
        return words._replace(
            unsaid=len(silent - self.silent.keys()),
            misplaced=len({role for it in silent for role in roles.intersection(self.silent.get(it, ()))}),
            new_values=sum(anchor.new for anchor in anchors),
            new_pairs=sum(new) ** 0.5,
            stranded=any(
                self._may_matter(it) for it, *both in zip(wording[1:], new, new[1:], strict=False) if all(both)
            ),
            new_ending=new[-1] or _last_word(sentence) in self.unfinished,
            odd_numbers=odd,
        )

    def _may_reverse(self, word: str) -> bool:
        """Whether it adds a new ending to a word that means something, as Turkish "kapatma" negates "kapat"."""
        cuts = [cut for cut in range(2, len(word) - 1) if word[:cut] in self.words]
        return bool(cuts) and word[: cuts[-1]] in self.suggested and word[cuts[-1] :] not in self._endings

    @cached_property
    def _endings(self) -> set[str]:
        """The endings that make one known word of another, such as the "s" of "lights"."""
        return {word[cut:] for word in self.words for cut in range(3, len(word)) if word[:cut] in self.words}

    def _may_matter(self, word: str) -> bool:
        """Whether a word could change the meaning. One that starts or ends some lesson is taken for a filler."""
        return word[0] != ":" and self.pairs.isdisjoint([("^", word), (word, "$")])

    @cached_property
    def _known(self) -> KnownWords:
        return KnownWords(self.words)


def learn_familiarity(
    examples: Sequence[Example], anchors: Sequence[Sequence[Anchor]], vocabulary: Collection[Example]
) -> Familiarity:
    inside = Counter({word for example in vocabulary for word in example.sentence.words})
    facts: Counter[str] = Counter()
    company: dict[str, list[set[str]]] = defaultdict(list)
    pairs: set[tuple[str, str]] = set()
    numbers: dict[str, list[float]] = defaultdict(list)
    for (sentence, meaning), own in zip(examples, anchors, strict=True):
        wording, own_facts = wording_of(sentence, own), facts_in(meaning)
        inside.update({word for anchor in own for word in sentence.words[anchor.start : anchor.end]})
        facts.update(own_facts)
        pairs.update(pairwise(wording))
        for word in set(wording).intersection(sentence.words):
            company[word].append(own_facts)
        for role, number in _numbers(own):
            numbers[role].append(number)
    uses = inside + Counter({word: len(lessons) for word, lessons in company.items()})
    often = {word for word, count in uses.items() if count >= OFTEN and word[0].isalpha()}
    shares = {fact: count / len(examples) for fact, count in facts.items()}
    implied, suggested = (
        {word: found for word in sorted(company) if (found := _implications(company[word], shares, chance))}
        for chance in (SURELY, PERHAPS)
    )
    return Familiarity(
        words=frozenset(uses),
        naming=frozenset(word for word, count in inside.items() if count >= NAMING * uses[word]),
        framing=frozenset(often - inside.keys()),
        unfinished=frozenset(often.difference(_last_word(it.sentence) for it in (*examples, *vocabulary))),
        implied=implied,
        suggested=suggested,
        leading=_leading(examples, anchors),
        silent=_unmet_roles(examples, anchors),
        pairs=frozenset(pairs),
        ranges={role: (min(own), max(max(own), LEEWAY * max(own))) for role, own in numbers.items()},
    )


def _implications(lessons: Sequence[set[str]], shares: Mapping[str, float], chance: float) -> frozenset[str]:
    """The facts that a word implies, from those of each lesson that has it. `shares` are over all lessons.

    A word may have a second sense. So for each lesson that has none of those facts, the fact of its own that goes best
    with the word is added.
    """
    from scipy.special import bdtrc  # the binomial distribution's upper tail; slow to import

    seen = Counter(fact for facts in lessons for fact in facts if shares[fact] < USUAL)
    least = max(2, IMPLYING * len(lessons))
    implied = {
        it for it, count in seen.items() if count >= least and bdtrc(count - 1, len(lessons), shares[it]) < chance
    }
    exceptions = [sorted(facts & seen.keys()) for facts in lessons if implied and implied.isdisjoint(facts)]
    return frozenset(implied.union(max(own, key=lambda it: (seen[it] - 0.9) / shares[it]) for own in exceptions if own))


def _leading(examples: Sequence[Example], anchors: Sequence[Sequence[Anchor]]) -> dict[str, frozenset[str]]:
    """The words that lead up to some kinds of value, with those kinds."""
    following: dict[str, Counter[str]] = defaultdict(Counter)
    usual = Counter[str]()
    for (sentence, meaning), own in zip(examples, anchors, strict=True):
        pairs = {(sentence.words[at], kind) for at, kind in _next_kinds(sentence, meaning, own)}
        usual.update({kind for _, kind in pairs})
        for word, kind in pairs:
            following[word][kind] += 1
    found = {}
    for word, counts in sorted(following.items()):
        share = sum(usual[it] for it in counts) / usual.total()
        is_settled = sum(it == 1 for it in counts.values()) <= counts.total() // OFTEN
        if "" not in counts and is_settled and share < NARROW and share ** (counts.total() - len(counts)) < BY_CHANCE:
            found[word] = frozenset(counts)
    return found


def _next_kinds(sentence: Sentence, meaning: Meaning, anchors: Sequence[Anchor]) -> Iterator[tuple[int, str]]:
    """The place of each word outside the values, with the kind of the next value, such as `toppings:name`.

    A kind is the role of the object that holds the value, and then its own. It is empty if no value follows.
    """
    parents = {target: (source, role) for source, role, target in meaning.edges}
    values = {place: it for it in anchors if it.role for place in range(it.start, it.end)}
    kind = ""
    for place in reversed(range(len(sentence.words))):
        if anchor := values.get(place):
            node, role = anchor.node, FIRST
            while role in (FIRST, REST):
                node, role = parents.get(node, (0, ""))
            kind = f"{role}:{anchor.role}"
        elif sentence.words[place][0].isalpha():
            yield place, kind


def wording_of(sentence: Sentence, anchors: Sequence[Anchor]) -> list[str]:
    """Its words, with each value replaced by its role: `^ dim the :room to :level $`. Punctuation is left out."""
    words: list[str] = [word if word[0].isalnum() else "" for word in sentence.words]
    for start, end, _, role, _, _ in anchors:
        if role:
            words[start:end] = [":" + role] + [""] * (end - start - 1)
    return ["^", *filter(None, words), "$"]


def facts_in(meaning: Meaning) -> set[str]:
    """Its concepts, its roles, and each attribute's role with its value."""
    facts = {*meaning.concepts, *[":" + role for role in _roles(meaning)]}
    return facts.union([f":{role} {value}" for _, role, value in meaning.attributes]) - {OBJECT, LIST}


def _unmet_roles(
    examples: Sequence[Example], anchors: Sequence[Sequence[Anchor]]
) -> dict[tuple[str, str], frozenset[str]]:
    """See `Familiarity.silent`. A value that few lessons have gets none, since it had little chance to meet any."""
    met: dict[tuple[str, str], list[set[str]]] = defaultdict(list)
    for (_, meaning), own in zip(examples, anchors, strict=True):
        for value in sorted(_silent(meaning, own)):
            met[value].append(_roles(meaning))
    roles = frozenset(role for example in examples for role in _roles(example.meaning))
    return {value: roles.difference(*own) if len(own) >= OFTEN else frozenset() for value, own in met.items()}


def _roles(meaning: Meaning) -> set[str]:
    return {role for _, role, _ in (*meaning.edges, *meaning.attributes)}


def _last_word(sentence: Sentence) -> str:
    return next((word for word in reversed(sentence.words) if word[0].isalnum()), "")


def _silent(meaning: Meaning, anchors: Sequence[Anchor]) -> set[tuple[str, str]]:
    said = {(anchor.node, anchor.role) for anchor in anchors}
    return {(role, value) for node, role, value in meaning.attributes if (node, role) not in said}


def _numbers(anchors: Sequence[Anchor]) -> Iterator[tuple[str, float]]:
    for anchor in anchors:
        if anchor.role and anchor.value[-1].isdecimal() and isinstance(number := value_of(anchor.value), int | float):
            yield anchor.role, float(max(-1e300, min(number, 1e300)))


def _within(number: float, bounds: tuple[float, float] | None) -> bool:
    low, high = bounds or (-inf, inf)
    return low <= number <= high
