"""MATCH (thesis, chapter 3): what each word of a sentence names in its event.

A word keeps every role that it could have: "little" may be the girl or the rock. Synner's parse chooses among them;
where there is no parse to go by, `settle` does.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning.cd.claims import SUBJECT, Mention, claim
from arcspeak_server.meaning.cd.dictionary import NOUNS, SPELLING, Category, Definition, Dictionary, Keys
from arcspeak_server.meaning.cd.events import Event
from arcspeak_server.meaning.cd.notation import write_event, write_range
from arcspeak_server.meaning.cd.scenes import Path, Scene
from arcspeak_server.meaning.graph import Meaning
from arcspeak_server.meaning.literals import shown

MAX_WORDS = 100
SETTLING = 20_000
"""Referents weighed in sharing out ambiguous nouns: more settles longer lists of like things, more slowly."""

_FORCE = " (force the lesson if it is right)"


class Referent(NamedTuple):
    """One thing that a word may name. Its category and its path are the word's semantic role."""

    category: Category
    path: Path
    name: str
    """Of the act or the thing in the event."""
    concept: str

    @property
    def about(self) -> tuple[Path, str]:
        """What related words share."""
        return self.path, self.name


class Term(NamedTuple):
    """A word of the sentence. One that is not in the dictionary has no referents."""

    text: str
    keys: Keys
    referents: tuple[Referent, ...] = ()


Settled = list[Referent | None]
_Word = tuple[Term, list[Definition]]


def match(sentence: str, event: Event, dictionary: Dictionary) -> list[Term]:
    scene = Scene(event, dictionary)
    words = list(_words(sentence, dictionary))
    named = {sense.concept: scene.named_by(sense) for _, senses in words for sense in senses}
    paths = _paths(scene, words, named)
    terms = []
    for term, senses in words:
        referents = [
            Referent(sense.category, path, name, sense.concept)
            for sense in senses
            for path, name in paths
            if name in named[sense.concept]
        ]
        if senses and not referents:
            apart = any(named[sense.concept] for sense in senses)
            raise _no_referent(term, "in the act that the verb names" if apart else f"in the event{_gloss(senses[0])}")
        terms.append(term._replace(referents=tuple(referents)))
    if not any(term.referents for term in terms):
        raise InvalidInputError("no word of the sentence is in the dictionary, so it says nothing of its event")
    return terms


def _no_referent(term: Term, where: str) -> InvalidInputError:
    return InvalidInputError(f"the sentence does not describe its event: {shown(term.text)} has no referent {where}")


def _gloss(sense: Definition) -> str:
    ranges = ", ".join(f"{scale} {write_range(value)}" for scale, value in sense.ranges)
    return "" if sense.category in NOUNS else f"; it means {ranges or write_event(sense.template)}"


def _words(sentence: str, dictionary: Dictionary) -> Iterator[_Word]:
    """The longest entry wins, so "living-thing" is one word."""
    tokens = SPELLING.tokens(sentence)
    if len(tokens) > MAX_WORDS:
        raise LimitError("the number of words in a sentence that describes an event", MAX_WORDS)
    keys = tuple(token.key for token in tokens)
    place = 0
    while place < len(keys):
        runs = (keys[place : place + length] for length in dictionary.word_lengths)
        if run := next((run for run in runs if run in dictionary.senses), ()):
            senses = dictionary.senses[run]
            yield Term(senses[0][0], run), [definition for _, definition in senses]
        else:
            text = tokens[place].text
            yield Term(text.lower() if not place and text.istitle() else text, keys[place : place + 1]), []
        place += len(run) or 1


def _paths(scene: Scene, words: list[_Word], named: dict[str, list[str]]) -> list[tuple[Path, str]]:
    """From the outermost act that a verb names. A word that can only be a verb is trusted before one like "hand"."""
    verbs = [
        (any(other.category is not Category.VERB for other in senses), list(scene.acts).index(act), place, sense, act)
        for place, (_, senses) in enumerate(words)
        for sense in senses
        if sense.category is Category.VERB
        for act in named[sense.concept]
    ]
    if not verbs:
        return [((), thing) for thing in scene.event.things]
    *_, verb, act = min(verbs, key=lambda found: found[:3])
    return list(scene.roles(verb, scene.bind(verb, act) or {}))


def settle(terms: Sequence[Term]) -> Settled:
    """One referent for each word: nouns name different things if they can, and adjectives go with the nearest noun."""
    heads = [[it for it in term.referents if it.category is not Category.ADJECTIVE] for term in terms]
    options: list[Settled] = [[*found] or [None] for found in heads]
    ways = SETTLING // sum(len(term.referents) + 1 for term in terms)
    tried = [_spread(heads), *(list(it) for it in islice(product(*options), ways))]
    return min((_with_adjectives(terms, chosen) for chosen in tried), key=lambda found: found[0])[1]


def _spread(heads: list[list[Referent]]) -> Settled:
    chosen: Settled = []
    for found in heads:
        taken = {it.name for it in chosen if it}
        chosen.append(min(found, key=lambda it: it.name in taken, default=None))
    return chosen


def _with_adjectives(terms: Sequence[Term], heads: Settled) -> tuple[tuple[int, ...], Settled]:
    """With the cost: no verb for the main act, adjectives with no noun, referents named twice, and distance."""
    nouns: dict[tuple[Path, str], list[int]] = {}
    for place, head in enumerate(heads):
        if head and head.category in NOUNS:
            nouns.setdefault(head.about, []).append(place)
    settled = list(heads)
    stranded = distance = 0
    for place, term in enumerate(terms):
        if term.referents and not heads[place]:
            near = [(abs(at - place), at < place, it) for it in term.referents for at in nouns.get(it.about, ())]
            gap, _, settled[place] = min(near, default=(0, False, term.referents[0]))
            stranded += not near
            distance += gap
    named = [it.name for it in heads if it]
    return (not has_main_verb(heads), stranded, len(named) - len(set(named)), distance), settled


def has_main_verb(settled: Settled) -> bool:
    return any(it and it.category is Category.VERB and not it.path for it in settled)


def groups(settled: Settled) -> list[range]:
    """Runs of words about one referent. A word with none joins what follows it, or at the end what precedes."""
    starts = [0]
    last: tuple[int, Referent] | None = None
    for place, referent in enumerate(settled):
        if referent:
            if last and last[1].about != referent.about:
                starts.append(last[0] + 1)
            last = place, referent
    return [range(start, end) for start, end in zip(starts, [*starts[1:], len(settled)], strict=True)]


def meaning_of(sentence: str, event: Event, dictionary: Dictionary, *, forced: bool = False) -> Meaning:
    """What a sentence says of its event. A sentence that does not describe the event is refused."""
    return settled_meaning(settle(plausible(match(sentence, event, dictionary), forced=forced)))


def plausible(terms: Sequence[Term], *, forced: bool) -> list[Term]:
    """The words, with an adjective kept only to things that a noun of the sentence may name."""
    settled = settle(terms)
    _check_adjectives(terms, settled, forced)
    if not forced:
        _check_nouns(terms, settled)
    named = {it.name for term in terms for it in term.referents if it.category is not Category.ADJECTIVE}
    return [term._replace(referents=tuple(it for it in term.referents if it.name in named)) for term in terms]


def _check_nouns(terms: Sequence[Term], settled: Settled) -> None:
    """In "the boy hit the boy", said of a boy and a girl, the second noun has no referent of its own."""
    named: set[tuple[Path, str]] = set()
    for group in groups(settled):
        nouns = {it.about: terms[at] for at in group if (it := settled[at]) and it.category in NOUNS}
        for key in nouns.keys() & named:
            raise _no_referent(nouns[key], f"but {key[1]}, which is already named{_FORCE}")
        named |= nouns.keys()


def _check_adjectives(terms: Sequence[Term], settled: Settled, forced: bool) -> None:
    """An adjective needs its noun in the sentence. Right beside another noun it is a slip, unless it is forced."""
    for group in groups(settled):
        referents = [it for place in group if (it := settled[place])]
        if referents and all(it.category is Category.ADJECTIVE for it in referents):
            term = next(terms[place] for place in group if settled[place])
            if not any(it and it.category in NOUNS and it.about == referents[0].about for it in settled):
                raise _no_referent(term, "among the things that the sentence names")
            for place in (group.start - 1, group.stop):
                beside = settled[place] if 0 <= place < len(settled) else None
                inner = settled[group.start if place < group.start else group.stop - 1]
                if beside and inner and beside.category is not Category.VERB and not forced:
                    raise _no_referent(term, f"beside {shown(terms[place].text)}{_FORCE}")


def settled_meaning(settled: Settled) -> Meaning:
    mentions: dict[tuple[Path, str], Mention] = {}
    for group in groups(settled):
        referents = [it for place in group if (it := settled[place])]
        heads = tuple(it.concept for it in referents if it.category is not Category.ADJECTIVE)
        adjectives = tuple(it.concept for it in referents if it.category is Category.ADJECTIVE)
        key = referents[0].about
        _, earlier, beside, apart = mentions.get(key, Mention((), ()))
        beside, apart = (beside + adjectives, apart) if heads else (beside, apart + adjectives)
        mentions[key] = Mention(key[0], earlier + heads, beside, apart)
    if has_main_verb(settled):
        return claim(sorted(mentions.values(), key=lambda mention: bool(mention.path)))
    if len(mentions) > 1:
        raise InvalidInputError("the sentence names several things, but has no verb of the dictionary to relate them")
    return _state_sentence(next(iter(mentions.values())), settled)


def _state_sentence(mention: Mention, settled: Settled) -> Meaning:
    """The adjective that is asserted is the one farthest from the noun, or the later of two as far."""
    noun = next(place for place, it in enumerate(settled) if it and it.category in NOUNS)
    found = [(abs(at - noun), at, it.concept) for at, it in enumerate(settled) if it and it.category not in NOUNS]
    if not found:
        return claim([mention])
    *others, (_, _, asserted) = sorted(found)
    subject = Mention((SUBJECT,), mention.concepts, tuple(concept for _, _, concept in others))
    return claim([Mention((), (asserted,)), subject])
