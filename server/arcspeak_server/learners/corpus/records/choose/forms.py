"""Sorts the words that say values into kinds and forms, for Speak to revise its commands by.

"rote" and "roten" say one value and begin alike, so they are forms of a word, and their kind inflects. If other words
show the same change, "blaue" may have the form "blauen" too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from decimal import Decimal
from itertools import groupby, permutations, zip_longest

from arcspeak_server.atn.concord import NUMBER, Form, Part, category_of, stand_ins, unelided
from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.choose.families import SMALL, families_in
from arcspeak_server.learners.corpus.records.cuts import Cut
from arcspeak_server.learners.corpus.records.likeness import alike, bare
from arcspeak_server.learners.corpus.records.shapes import ITEM, Sort
from arcspeak_server.meaning.json_notation import FIRST
from arcspeak_server.meaning.schema.kinds import overlapping
from arcspeak_server.text import Spelling, shared_start
from arcspeak_server.text.tokens import is_word

_MOSTLY = 0.6
_WITNESSES = 2
"""The words that must show a change of ending, for it to be tried on others."""

_Outlines = Sequence[Sequence[str]]
Senses = Mapping[str, tuple[str, str]]
"""For each word of a value, the name of its shape and its literal."""


def outline_of(cut: Cut, spelling: Spelling) -> tuple[str, ...]:
    """A lesson's tokens, with one standing in for each value that is copied."""
    sentence = cut.example.sentence
    keys = list(sentence.words)
    copied = (it for owner in cut.top.walk() for it in owner.slots if it.value.mode not in ("", PHRASE))
    for key, _, _, (node, start, end, *_) in sorted(copied, key=lambda it: -it.start):
        keys[start:end] = stand_ins(
            sentence.source(start, end), node.code, FIRST if key == ITEM else key.name, spelling
        )
    return tuple(unelided(keys))


def forms_in(
    cuts: Sequence[Cut], outlines: _Outlines, offered: Senses, settled: Set[str], spelling: Spelling
) -> dict[str, Form]:
    """`offered` has the words that the networks may say, taught or not, and `settled` the shapes whose forms the
    meaning decides."""
    uses, texts = Counter(it for keys in outlines for it in keys), _texts(cuts)
    senses = _senses(cuts, uses)
    words = _words(senses)
    counts = _counting(senses, words)
    endings = _Endings([it for it in words if senses[it[0]][0] not in counts], senses, outlines, settled)
    keys = {
        word: it.key.name
        for cut in cuts
        for owner in cut.top.walk()
        for it in owner.slots
        for word in cut.example.sentence.words[it.value.start : it.value.end]
        if word in senses and senses[word][0] == it.value.node.shape.name
    }
    forms = {}
    for word in words:
        shape, code = senses[word[0]]
        taught = [texts.get(it, it) for it in word]
        guessed = {spelling.word_keys(it)[0]: it for it in endings.guesses(word[0], taught) if shape not in counts}
        written = dict(zip(word, taught, strict=True)) | {key: it for key, it in guessed.items() if key not in uses}
        for key in written:
            form = endings.form(key, shape, word[0])
            if shape in counts:
                form = Form(
                    Part.LEADER if word[1:] else Part.PLAIN,
                    NUMBER + keys[word[0]],
                    category_of(Decimal(code), spelling),
                )
            others = tuple(text for it, text in written.items() if it != key and shape not in settled - counts)
            forms[key] = form._replace(family=word[0] * (len(written) > 1), others=others)
    known = set(senses.values())
    for key, (shape, code) in offered.items():
        if key.isalpha() and key not in uses and key not in forms:
            form = endings.form(key, shape)  # a form that the tables coined for a known word is like no other
            forms[key] = form._replace(ending=f"-{key}") if (shape, code) in known else form
    return dict(sorted((forms | families_in(cuts, outlines, forms, texts)).items()))


class _Endings:
    def __init__(self, words: Sequence[Sequence[str]], senses: Senses, outlines: _Outlines, settled: Set[str]) -> None:
        self._by_shape: dict[str, set[str]] = defaultdict(set)
        self._stems = set()
        for word in (it for it in words if it[1:]):
            stem = shared_start([bare(it) for it in word])
            self._by_shape[senses[word[0]][0]] |= {it[stem:] or it[-1:] * (it != min(word, key=len)) for it in word}
            self._stems |= {it for it in word if len(it) == stem and all(len(x) > stem + 1 for x in word if x != it)}
        self._modifying = (_modifying(outlines, senses) & self._by_shape.keys()) - settled
        pooled = set[str]().union(*(self._by_shape[it] for it in self._modifying))
        self._by_shape |= dict.fromkeys(self._modifying, pooled)
        self._senses = senses
        self._kinds = {key: senses[key][0] for word in words for key in word} | self._declensions(words, outlines)
        self._changes = Counter(
            (self._kinds[word[0]], *change)
            for word in words
            for change in permutations({self._ending(it, senses[it][0]) for it in word}, 2)
        )

    def _declensions(self, words: Sequence[Sequence[str]], outlines: _Outlines) -> dict[str, str]:
        """For each modifier, a name that it shares with those that never take another ending in the same place."""
        words = [it for it in words if self._senses[it[0]][0] in self._modifying]
        firsts = {key: word[0] for word in words for key in word}
        endings: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
        for keys in outlines:
            for at, key in (it for it in enumerate(keys) if it[1] in firsts):
                before, after = ([it for it in side if it not in firsts][:1] for side in (keys[:at][::-1], keys[at:]))
                is_postposed = any(it in self._senses and self._senses[it][1][0] == '"' for it in before)
                endings[firsts[key]][tuple(before + after * (not is_postposed))] = self._ending(
                    key, self._senses[key][0]
                )
        declensions: list[dict[tuple[str, ...], str]] = []
        names: dict[str, str] = {}
        for word in sorted(words, key=lambda it: -len(endings[it[0]])):
            own = endings[word[0]]
            fitting = (n for n, it in enumerate(declensions) if all(it.get(at, own[at]) == own[at] for at in own))
            number = next(fitting, len(declensions))
            declensions[number : number + 1] = [own | next(iter(declensions[number:]), {})]
            names |= dict.fromkeys(word, f"modifier {number + 1}")
        return names

    def _ending(self, key: str, shape: str) -> str:
        endings = () if key in self._stems else self._by_shape.get(shape, ())
        return max((it for it in endings if key.endswith(it)), key=len, default="")

    def form(self, key: str, shape: str, like: str = "") -> Form:
        """Of a token, which may be a form of the word `like`."""
        part = Part.MODIFIER if shape in self._modifying else Part.HEAD
        ending = f"-{self._ending(key, shape)}" if shape in self._by_shape else ""
        return Form(part, f"<{self._kinds.get(like, shape)}>", ending)

    def guesses(self, key: str, word: Sequence[str]) -> Iterator[str]:
        """Forms with an ending that others of its declension have, and none of this word's.

        A head's is guessed only if its kind has just one change. It must not be a loss, since "fries" has no singular.
        """
        shape, kind = self._senses[key][0], self._kinds.get(key, "")
        own = {self._ending(it.casefold(), shape): it for it in word}
        is_modifier, lacking = shape in self._modifying, self._by_shape.get(shape, set()) - own.keys()
        for new in sorted(lacking) if is_modifier or len(self._by_shape.get(shape, ())) == 2 else ():
            witnesses = {old: self._changes[kind, old, new] for old in sorted(own)}
            old = max(witnesses, key=witnesses.__getitem__)
            if witnesses[old] >= _WITNESSES and (is_modifier or new):
                yield own[old].removesuffix(old) + new


def _senses(cuts: Sequence[Cut], uses: Counter[str]) -> Senses:
    """A value that always leads up to an object, as "under" does, is left to be a word like any other."""
    finals = {
        placed.value.node.shape
        for said in (it for cut in cuts for it in cut.top.walk())
        for placed, following in zip_longest(said.slots, said.slots[1:])
        if not following or following.value.node.shape.sort != Sort.OBJECT
    }
    values = [
        (it.node, cut.example.sentence.words[it.start : it.end])
        for cut in cuts
        for it in cut.top.walk()
        if it.node.shape in finals and (it.mode == PHRASE or (it.mode and it.node.code in ("1", "2")))
    ]
    alone, lessons = defaultdict(set), Counter((node.code, phrase) for node, phrase in values)
    for node, phrase in (it for it in values if len(it[1]) == 1):
        alone[node.code].add(phrase[0])
    found: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for node, phrase in values:
        core = [it for it in phrase if any(alike(it, other) for other in alone[node.code])]
        long = [it for it in phrase if len(it) > SMALL or not is_word(it)] or list(phrase)
        is_sure = lessons[node.code, phrase] > 1 or sum(map(is_word, long)) < 2  # or one may be a neighbour by chance
        for word in core or long * is_sure:
            found[word][node.shape.name, node.code] += 1
    best = {word: max(sorted(it), key=it.__getitem__) for word, it in sorted(found.items()) if word in uses}
    shares = {word: sum(n for it, n in found[word].items() if it[1] == best[word][1]) / uses[word] for word in best}
    sure = [it for it in best if it[0].isalpha() and shares[it] >= _MOSTLY]
    return {
        word: sense
        for word, sense in best.items()
        if any(best[it] == sense and (it == word or alike(it, word)) for it in sure)
    }


def _words(senses: Senses) -> list[list[str]]:
    """Each as a list of its forms."""
    groups = defaultdict(list)
    for key, sense in senses.items():
        groups[sense].append(key)
    alikes = {key: {it for it in groups[sense] if it == key or _share_a_stem(it, key)} for key, sense in senses.items()}
    return [sorted(it) for it in overlapping(alikes)]


def _counting(senses: Senses, words: Sequence[Sequence[str]]) -> set[str]:
    """The shapes of numbers, but for those whose words inflect beyond one and two, as ordinals do."""
    numbers = [(senses[it[0]], len(it)) for it in words if senses[it[0]][1][-1].isdecimal()]
    others = {shape for shape, code in senses.values() if not code[-1].isdecimal()}
    others |= {shape for (shape, code), size in numbers if size > 1 and code not in ("1", "2")}
    return {shape for (shape, _), _ in numbers} - others


def _modifying(outlines: _Outlines, senses: Senses) -> set[str]:
    """The shapes whose words mostly stand beside a value of a commoner shape, which is no number."""
    rows = [[senses[it][0] if it in senses else "" for it in keys] for keys in outlines]
    runs = [set(it) for row in rows for is_value, it in groupby(row, bool) if is_value]
    uses = Counter(shape for run in runs for shape in run)
    numbers = {shape for shape, code in senses.values() if code[-1].isdecimal()}
    beside = Counter(shape for run in runs for shape in run if any(uses[it] > uses[shape] for it in run - numbers))
    return {shape for shape, count in beside.items() if count >= _MOSTLY * uses[shape]}


def _texts(cuts: Sequence[Cut]) -> dict[str, str]:
    """How each word is written inside a sentence."""
    tokens = [cut.example.sentence.tokens for cut in cuts]
    return {it[0].key: it[0].text.lower() for it in tokens} | {one.key: one.text for it in tokens for one in it[1:]}


def _share_a_stem(one: str, other: str) -> bool:
    stem, lengths = shared_start([bare(one), bare(other)]), sorted(map(len, (one, other)))
    return is_word(one) and stem > 1 and 2 * stem >= lengths[0] and lengths[1] - stem <= SMALL + (stem > SMALL)
