"""Finds the words that say no value, and yet have forms which a value decides among: articles, pronouns and units."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from arcspeak_server.atn.concord import END, NUMBER, START, Form, Part, form_of
from arcspeak_server.learners.corpus.records.cuts import Cut
from arcspeak_server.learners.corpus.records.likeness import alike, bare
from arcspeak_server.meaning.schema.kinds import overlapping
from arcspeak_server.text.tokens import is_word

SMALL = 3
"""The most letters of an ending, or of a small word."""


class _Places(NamedTuple):
    """Where the lessons have one word."""

    after: set[str]
    before: set[str]
    """The words, and the kinds of value."""
    kinds: set[str]
    heads: set[str]
    """Those that it comes before."""


def families_in(
    cuts: Sequence[Cut], outlines: Sequence[Sequence[str]], values: Mapping[str, Form], texts: Mapping[str, str]
) -> dict[str, Form]:
    """`values` has the forms of the words that say values, and `texts` how each word is written."""
    trailing = [it for it in _trailing(cuts, values) if it[1:]]
    places = {key: it for key, it in _places(outlines, values).items() if not any(key in own for own in trailing)}
    pairs: dict[Part, list[Sequence[str]]] = defaultdict(list)
    small = [it for it in places if len(it) <= SMALL]
    for group in (small, *overlapping({it: {bare(it)[:SMALL]} for it in places})):
        for pair in combinations(group, 2):
            if part := _part_of(*pair, places):
                pairs[part].append(pair)
    pairs[Part.TRAILER] += trailing
    elided = {word for cut in cuts for word, mark in pairwise(cut.example.sentence.words) if mark == "'"}
    forms = {}
    for part in Part.PLAIN, Part.TRAILER, Part.LEADER:
        for linked in overlapping({tuple(it): set(it) for it in pairs[part]}):
            family = sorted({key for it in linked for key in it})
            written = {it: texts[it] + "'" * (it in elided and part is Part.LEADER) for it in family}
            for key in family if family[1:] else ():
                forms[key] = Form(part, family=family[0], others=tuple(written[it] for it in family if it != key))
    return forms


def _places(outlines: Sequence[Sequence[str]], values: Mapping[str, Form]) -> dict[str, _Places]:
    places: dict[str, _Places] = defaultdict(lambda: _Places(set(), set(), set(), set()))
    for keys in outlines:
        forms = [form_of(it, values) for it in keys]
        kinds = [NUMBER if it.is_count else it.kind for it in forms]
        for at, key in ((at, it) for at, it in enumerate(keys) if is_word(it) and not forms[at].kind):
            places[key].after.add(kinds[at - 1] or keys[at - 1] if at else START)
            places[key].before.add(kinds[at + 1] or keys[at + 1] if keys[at + 1 :] else END)
            end = next((it for it in range(at + 1, len(keys)) if kinds[it] in ("", NUMBER)), len(keys))
            for head in [it for it in range(at + 1, end) if forms[it].part is Part.HEAD][-1:]:
                places[key].kinds.add(forms[head].kind)
                places[key].heads.add(keys[head])
    return dict(sorted(places.items()))


def _part_of(one: str, other: str, places: Mapping[str, _Places]) -> Part | None:
    """Of two words that are forms of one. Where the word before decides between them, no value need do so."""
    mine, theirs = places[one], places[other]
    is_small, shared = max(len(one), len(other)) <= SMALL, mine.after & theirs.after
    if mine.kinds & theirs.kinds:
        is_like = bare(one)[:1] == bare(other)[:1] if is_small else alike(one, other) and bool(shared)
        is_rival = is_small and bool(shared - {START}) and mine.heads.isdisjoint(theirs.heads)
        return Part.LEADER if is_like or is_rival else None
    if not alike(one, other) or not shared - {START}:
        return None
    if NUMBER in shared:
        return Part.PLAIN
    return Part.TRAILER if any(map(is_word, shared)) and mine.before & theirs.before else None


def _trailing(cuts: Sequence[Cut], values: Mapping[str, Form]) -> Iterator[list[str]]:
    """The suffixes that an apostrophe joins to one key's values, and the small words that stand for the same object."""
    found: dict[str, set[str]] = defaultdict(set)
    for cut in cuts:
        words = cut.example.sentence.words
        for key, _, _, said in (it for owner in cut.top.walk() for it in owner.slots):
            if said.mode and words[said.end : said.end + 1] == ("'",):
                found[str(key)] |= {*words[said.end + 1 : said.end + 2]}
            if said.end - said.start == 1 and not said.slots and said.node.code[0] in '{"t':
                word = words[said.start]
                found[said.node.code] |= (
                    {word} if is_word(word) and len(word) <= SMALL and (word in values or not said.mode) else set()
                )
    return (sorted(it) for it in found.values())
