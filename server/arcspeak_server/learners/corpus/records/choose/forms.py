"""Sorts the words of commands into kinds and forms, for Speak to revise its sentences by.

"rote" and "roten" say one value and begin alike, so they are forms of a word, and their kind inflects. If other words
show the same change, "blaue" may have the form "blauen" too. Small words that stand in one place, as "el" and "la" do,
are also taken for forms of one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from decimal import Decimal
from itertools import pairwise, permutations, zip_longest

from arcspeak_server.atn.concord import END, NUMBER, START, Form, category_of, stand_ins, unelided
from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.choose.tables import are_forms_of_one
from arcspeak_server.learners.corpus.records.cuts import Cut
from arcspeak_server.learners.corpus.records.likeness import bare
from arcspeak_server.learners.corpus.records.shapes import ITEM, Sort
from arcspeak_server.text import Spelling, shared_start

_OWN = 0.6
"""The share of a word's uses that must say one value, for it to be that value's word."""
_WITNESSES = 2
"""The words that must show a change of ending, for it to be tried on others."""
_SMALL = 3
"""The most letters of an ending, or of a small word."""

_Senses = Mapping[str, tuple[str, str]]
"""For each word of a value, its kind and its literal."""
_Mates = Mapping[str, Sequence[str]]
"""For each word, its other forms."""


def outline_of(cut: Cut, spelling: Spelling) -> list[str]:
    """A lesson's tokens, with one standing in for each value that is copied."""
    sentence = cut.example.sentence
    keys = list(sentence.words)
    for said in reversed([it for it in cut.top.walk() if it.mode and it.mode != PHRASE]):
        keys[said.start : said.end] = stand_ins(sentence.source(said.start, said.end), said.node.code, spelling)
    return keys


def neighbours_in(outlines: Sequence[Sequence[str]]) -> dict[str, int]:
    """Those on both sides of an apostrophe count as neighbours too."""
    pairs = [it for keys in outlines for it in pairwise([START, *unelided(keys), END])]
    pairs += [it for keys in outlines for it in pairwise(keys) if "'" in it]
    return dict(sorted(Counter(map(" ".join, pairs)).items()))


def forms_in(
    cuts: Sequence[Cut], uses: Counter[str], untaught: Mapping[str, str], settled: Set[str], spelling: Spelling
) -> dict[str, Form]:
    """`uses` counts the outlines' tokens. `untaught` has the kinds of words that Speak may use though no lesson does,
    and `settled` the kinds whose forms the meaning decides."""
    senses, texts = _senses(cuts, uses), _texts(cuts)
    mates = _mates(cuts, sorted(uses.keys() & texts.keys()), senses)
    endings = _Endings(senses, mates, settled)
    said = ([it for it in cut.example.sentence.words if it != "-"] for cut in cuts)
    first_parts = {a for words in said for a, b in pairwise(words) if a in senses and senses[a] == senses.get(b)}
    forms = {key: Form(others=tuple(texts[it] for it in found)) for key, found in mates.items()}
    forms |= {key: endings.form(key, kind) for key, kind in untaught.items() if key not in uses}
    for key, (kind, code) in senses.items():
        form = Form(kind, category_of(Decimal(code), spelling)) if kind == NUMBER else endings.form(key, kind)
        form = Form(form.kind) if kind != NUMBER and key in first_parts and key not in mates else form
        if not form.is_settled:
            family = [texts[it] for it in (key, *mates.get(key, ()))]
            guesses = {spelling.word_keys(it)[0]: it for it in endings.guesses(family, kind)}
            guesses = {it: text for it, text in guesses.items() if it not in uses}
            form = form._replace(others=tuple(family[1:]), guesses=tuple(guesses.values()))
            forms |= {it: endings.form(it, kind) for it in guesses}
        forms[key] = form
    return dict(sorted(forms.items()))


class _Endings:
    def __init__(self, senses: _Senses, mates: _Mates, settled: Set[str]) -> None:
        self._settled = settled
        self._by_kind: dict[str, set[str]] = defaultdict(set)
        self._stems, witnesses = set(), defaultdict(set)
        for key, (kind, code) in senses.items():
            for other in mates.get(key, ()) if kind != NUMBER else ():
                stem = shared_start([key, other])
                self._by_kind[kind].add(key[stem:])
                self._stems |= {key} if stem == len(key) < len(other) - 1 else set()
                stem -= stem in (len(key), len(other))  # an ending is only added after the same letter
                witnesses[key[stem:], other[stem:]].add(code)
        self._changes = sorted(it for it, found in witnesses.items() if len(found) >= _WITNESSES)
        self._all = set[str]().union(*self._by_kind.values())
        self._paradigms = self._joined()
        self._shown = {self.form(key, kind) for key, (kind, _) in senses.items()}

    def _joined(self) -> dict[str, str]:
        """Kinds that have nearly the same endings, as colours and sizes may, are one kind to the words around them."""
        names: dict[str, str] = {}
        for kind, own in sorted(self._by_kind.items(), key=lambda it: (-len(it[1]), it[0])):
            like = (it for it in names if len(own & self._by_kind[it]) > max(_WITNESSES, _OWN * len(own)))
            if kind not in self._settled:
                names[kind] = names.get(next(like, kind), kind)
        return names

    def form(self, key: str, kind: str) -> Form:
        if kind not in self._by_kind:
            return Form(kind)
        ending = max((it for it in self._all if key.endswith(it) and key not in self._stems), key=len, default="")
        return Form(self._paradigms.get(kind, kind), "-" + ending, kind in self._settled)

    def guesses(self, family: Sequence[str], kind: str) -> Iterator[str]:
        """Forms with an ending that others of the kind have, and none of this word's."""
        lacking = self._shown - {self.form(it.casefold(), kind) for it in family}
        for old, new in self._changes if kind in self._by_kind else ():
            changed = (it.removesuffix(old) + new for it in family if it.endswith(old) and it != old)
            yield from (it for it in changed if self.form(it.casefold(), kind) in lacking)


def _senses(cuts: Sequence[Cut], uses: Counter[str]) -> _Senses:
    """A value that always leads up to an object, as "under" does, is left to be a word like any other."""
    finals = {
        placed.value.node.shape
        for said in (it for cut in cuts for it in cut.top.walk())
        for placed, following in zip_longest(said.slots, said.slots[1:])
        if not following or following.value.node.shape.sort != Sort.OBJECT
    }
    found: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for cut in cuts:
        for said in (it for it in cut.top.walk() if it.mode and it.node.shape in finals):
            shape, code = said.node.shape, said.node.code
            is_number = shape.sort == Sort.NUMBER and code[-1].isdecimal()
            if said.mode == PHRASE or (is_number and code in ("1", "2")):
                for word in cut.example.sentence.words[said.start : said.end]:
                    found[word][NUMBER if is_number else shape.name, code] += word.isalpha()
    best = {word: max(sorted(it), key=it.__getitem__) for word, it in sorted(found.items()) if word in uses}
    return {
        word: sense
        for word, sense in best.items()
        if sum(count for it, count in found[word].items() if it[1] == sense[1]) >= _OWN * uses[word]
    }


def _mates(cuts: Sequence[Cut], words: Sequence[str], senses: _Senses) -> _Mates:
    groups = defaultdict(list)
    for key in words:
        groups[senses.get(key, bare(key)[:1])].append(key)
    pairs = {
        pair
        for group in groups.values()
        for pair in permutations(group, 2)
        if are_forms_of_one(*pair) or (pair[0] in senses and _share_a_stem(*pair))
    }
    pairs.update(*(permutations(it.intersection(words), 2) for it in _small_markers(cuts, senses)))
    mates = defaultdict(list)
    for key, other in sorted(pairs):
        mates[key].append(other)
    return dict(mates)


def _small_markers(cuts: Sequence[Cut], senses: _Senses) -> list[set[str]]:
    """For each key and kind, the small words that come just before its values, and its suffixes after an apostrophe."""
    found = defaultdict(set)
    for cut in cuts:
        words = cut.example.sentence.words
        for placed in (it for said in cut.top.walk() for it in said.slots):
            if words[placed.value.end : placed.value.end + 1] == ("'",) and placed.value.end + 1 < len(words):
                found[placed.key, "'"].add(words[placed.value.end + 1])
            first = next((p for p in range(placed.start, placed.end) if words[p] in senses), 0)
            word, is_separator = words[first - 1], first == placed.start and placed.key == ITEM
            if first and not is_separator and word.isalpha() and len(word) <= _SMALL and word not in senses:
                found[placed.key, senses[words[first]][0]].add(word)
    return list(found.values())


def _texts(cuts: Sequence[Cut]) -> dict[str, str]:
    """How each word is written inside a sentence."""
    tokens = [cut.example.sentence.tokens for cut in cuts]
    return {it[0].key: it[0].text.lower() for it in tokens} | {one.key: one.text for it in tokens for one in it[1:]}


def _share_a_stem(one: str, other: str) -> bool:
    stem = shared_start([one, other])
    return stem > 1 and 2 * stem >= min(len(one), len(other)) and max(len(one), len(other)) - stem <= _SMALL
