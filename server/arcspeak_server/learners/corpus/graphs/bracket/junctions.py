"""Settles whose a word is that stands between a phrase and its parent, alike in every lesson.

Either may have the "that" of "said that she ran", but a grammar that has it both ways learns no rule.

- It is the phrase's own if every phrase with that link has it, or if it goes with just one head, as in "che cosa".
- It is the parent's if it comes and goes with the order of the parent's parts, as "to" does in "gave it to her" and
  "gave her it", or if the parent's network has it too and like phrases seldom do.
- A network that was left with no words at all gets those that mark its phrases' attributes by more than one link.
- Any other goes where most lessons have it.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from arcspeak_server.atn.phrases import HEAD, is_child_slot
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed, Piece, phrases_of
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.meaning import Link


class _Junction(NamedTuple):
    link: Link
    network: str
    leads: bool
    """Whether the word comes before the phrase."""
    word: str
    follows_head: bool
    """Whether the phrase comes after its parent's head."""


class _Use(NamedTuple):
    """Of a phrase in its parent."""

    junctions: dict[_Junction, bool]
    parent_network: str
    attributes: Hashable
    order: Hashable
    meanings: tuple[Hashable, ...]
    """What else might decide its words."""
    head: str


def with_steady_junctions(lessons: Sequence[Bracketed]) -> list[Bracketed]:
    uses: dict[Hashable, list[_Use]] = defaultdict(list)
    for lesson in lessons:
        for parent, (above, pieces) in enumerate(zip(lesson.sample.nodes, lesson.phrases, strict=True)):
            order = tuple(piece.slot for piece in pieces if piece.slot)
            for child in _children(pieces):
                node, junctions = (
                    lesson.sample.nodes[child.node],
                    dict(_junctions(lesson, lesson.phrases, parent, child)),
                )
                meanings = (node.concept, node.attributes), above.concept, above.attributes
                head = next((it.text for it in lesson.phrases[child.node] if it.slot == HEAD), "")
                use = _Use(junctions, above.network, node.attributes, order, meanings, head)
                uses[node.link, node.network].append(use)
    words = Counter((node.network, it.text) for node, pieces in phrases_of(lessons) for it in pieces if it.is_loose)
    met = {junction for own in uses.values() for use in own for junction in use.junctions}
    sizes = Counter(node.network for node, _ in phrases_of(lessons))
    worded = Counter(network for network, _ in words.elements())
    bare = {
        it._replace(word=it.word[:2], follows_head=False)
        for it in met
        if worded[it.network] <= SETTINGS.junction_slips * sizes[it.network]
    }
    marking = Counter(_family(it) for it in bare if _marks(it, uses[it[:2]]))
    inside = {it: marking[_family(it)] > 1 or _is_inside(it, uses[it[:2]], words) for it in met}
    return [_moved(lesson, inside) for lesson in lessons]


def _family(junction: _Junction) -> Hashable:
    """The same for the forms of one word, such as an article, by whichever link its phrase hangs."""
    return junction.network, junction.leads, junction.word[:2]


def _marks(junction: _Junction, uses: Sequence[_Use]) -> bool:
    """Whether words like it come and go with the phrase's own attributes."""
    present = [any(_family(it) == _family(junction) for it in use.junctions) for use in uses]
    varies = min(present.count(True), present.count(False)) >= SETTINGS.free_cases
    return varies and _misses([use.attributes for use in uses], present) <= SETTINGS.junction_slips


def _is_inside(junction: _Junction, uses: Sequence[_Use], words: Counter[tuple[str, str]]) -> bool:
    having = [use for use in uses if junction in use.junctions]
    seen = Counter(use.junctions[junction] for use in having)
    is_only_here = len(having) == sum(words[it, junction.word] for it in {junction.network, having[0].parent_network})
    if (
        is_only_here
        and len(having) > 1
        and having[0].head
        and having == [it for it in uses if it.head == having[0].head]
    ):
        return True
    if (
        words[junction.network, junction.word]
        < SETTINGS.junction_slips * words[having[0].parent_network, junction.word]
    ):
        return False
    rivals = _rivals_for_a_hole(junction, uses)
    if any(it[:2] == junction.word[:2] for it in rivals) or (junction.link.inverse and seen[True] > seen[False]):
        return True
    is_the_parents_too = words[having[0].parent_network, junction.word] and having[0].parent_network != junction.network
    if (
        is_the_parents_too
        and not rivals
        and max(_share_among_like(having, uses, at) for at in (0, 1)) < SETTINGS.seldom_inside
    ):
        return False
    if len(seen) > 1 and len(having) >= (1 - SETTINGS.junction_slips) * len(uses):
        return True
    if len(having) >= SETTINGS.free_cases:
        present = [junction in use.junctions for use in uses]
        by_meaning = min(_misses(keys, present) for keys in zip(*(use.meanings for use in uses), strict=True))
        if (
            by_meaning >= SETTINGS.free_share
            and _misses([use.order for use in uses], present) <= SETTINGS.junction_slips
        ):
            return False
    return seen[True] > seen[False]


def _share_among_like(having: Sequence[_Use], uses: Sequence[_Use], meaning: int) -> float:
    """Of the uses that are like those having a word, in one of their `meanings`."""
    keys = {use.meanings[meaning] for use in having}
    return len(having) / sum(use.meanings[meaning] in keys for use in uses)


def _rivals_for_a_hole(junction: _Junction, uses: Sequence[_Use]) -> set[str]:
    """The words that such phrases have there, if they nearly always have one and those with this word have no other."""
    inner = [[it.word for it, inside in use.junctions.items() if inside and it.leads == junction.leads] for use in uses]
    others = [words for words, use in zip(inner, uses, strict=True) if junction not in use.junctions]
    is_needed = all(
        words in ([], [junction.word]) for words, use in zip(inner, uses, strict=True) if junction in use.junctions
    )
    is_usual = sum(map(bool, others)) >= (1 - SETTINGS.free_share) * len(others)
    return {word for words in others for word in words} if is_needed and is_usual else set()


def _misses(keys: Sequence[Hashable], outcomes: Sequence[bool]) -> float:
    """The share of the outcomes that are not the commonest for their key."""
    counts = Counter(zip(keys, outcomes, strict=True))
    return sum(min(counts[key, True], counts[key, False]) for key in set(keys)) / len(keys)


def _children(pieces: Sequence[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.node >= 0 and is_child_slot(piece.slot)]


def _junctions(
    lesson: Bracketed, phrases: Sequence[Sequence[Piece]], parent: int, child: Piece
) -> Iterator[tuple[_Junction, bool]]:
    """Each with whether the word is inside the child."""
    node, outer, inner = lesson.sample.nodes[child.node], phrases[parent], phrases[child.node]
    at = outer.index(child)
    follows = any(piece.slot == HEAD for piece in outer[:at])
    for leads, outside, inside in (True, outer[:at][-1:], inner[:1]), (False, outer[at + 1 : at + 2], inner[-1:]):
        beside = [(it, False) for it in outside] + [(it, True) for it in inside if len(inner) > 1]
        words = {it.text: is_inside for it, is_inside in beside if it.is_loose and it.has_letters and not it.copy}
        if len({it.text for it, _ in beside}) == len(beside):
            yield from ((_Junction(node.link, node.network, leads, text, follows), own) for text, own in words.items())


def _moved(lesson: Bracketed, inside: dict[_Junction, bool]) -> Bracketed:
    phrases = [list(pieces) for pieces in lesson.phrases]
    for parent, outer in enumerate(phrases):
        for child in _children(outer):
            for junction, is_inside in list(_junctions(lesson, phrases, parent, child)):
                inner, at = phrases[child.node], outer.index(child)
                if inside.get(junction, is_inside) != is_inside:
                    if is_inside and len(inner) > 1:
                        outer.insert(at + (not junction.leads), inner.pop(0 if junction.leads else -1))
                    elif not is_inside:
                        inner.insert(
                            0 if junction.leads else len(inner), outer.pop(at - 1 if junction.leads else at + 1)
                        )
                    break
    return Bracketed(lesson.sample, tuple(map(tuple, phrases)), lesson.placings)
