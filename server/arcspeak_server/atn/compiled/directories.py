"""A list of names, indexed for one grammar: by their tokens for the parser, and by their values for the generator."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from arcspeak_server.atn.compiled.places import Form, Model, Place, Places, form_of
from arcspeak_server.atn.names import Name
from arcspeak_server.atn.networks import Word
from arcspeak_server.meaning.literals import SYMBOL, shown, value_of
from arcspeak_server.text import Spelling

_HYPHEN = "-"


class Listing(NamedTuple):
    """One way to write a name."""

    name: Name
    text: str
    model: tuple[int, Word] | None = None
    """Of a name that stands in for a concept: the class and the word that it is parsed as."""


class Directory:
    def __init__(self, names: Sequence[Name], places: Places, spelling: Spelling, is_for_a_call: bool) -> None:
        self.names, self.places, self.is_for_a_call = names, places, is_for_a_call
        self._spelling = spelling
        self._models: dict[tuple[str, str], Model | None] = {}
        self._forms: dict[tuple[str, str], list[tuple[Form, tuple[int, Word] | None]]] = {}

    def fault(self, name: Name) -> str:
        """Why the grammar cannot use a name, if it cannot."""
        place = self.places.of(name.key)
        if place is None:
            keys = ", ".join(map(shown, sorted(self.places.keys)[:20]))
            return f"no lesson has words for {shown(name.key)}" + f"; the keys that have are {keys}" * bool(keys)
        if name.like and not self.model(name):
            return f"no lesson has the word {shown(name.like)} for {shown(name.key)}"
        if not place.keys and not (name.value[0] == '"' and SYMBOL.fullmatch(str(value_of(name.value)))):
            return f"a name like {shown(name.key)} needs a concept as its value: a string without spaces or brackets"
        return ""

    def model(self, name: Name) -> Model | None:
        """What the name is said to behave like."""
        if (key := (name.key, name.like)) not in self._models:
            self._models[key] = self._model(name)
        return self._models[key]

    def _model(self, name: Name) -> Model | None:
        place = self.places.of(name.key)
        if place and not place.keys:
            texts = sorted((word.text for _, word in place.words[name.key]), key=lambda it: (len(it), it))
            own = next((it for it in (name.key, place.taught.get(name.key)) if it in texts), None)
            return Model(name.key, own or next(iter(texts), name.key))
        return place.model(name.like) if place and name.like else None

    def within(self, keys: Sequence[str]) -> Iterator[tuple[int, int, list[Listing]]]:
        """The runs of a sentence's tokens that are names. A hyphen inside one counts as a space."""
        listings, beginnings = self._index
        for start, phrase in enumerate(keys):
            end = start + 1
            while True:
                if phrase in listings:
                    yield start, end, listings[phrase]
                if phrase not in beginnings:
                    break
                end += 1 + (end < len(keys) and keys[end] == _HYPHEN)
                if end > len(keys):
                    break
                phrase += " " + keys[end - 1]

    def may_begin(self, keys: Sequence[str]) -> bool:
        """Whether some name has these tokens and more."""
        return _phrase(keys).removesuffix(f" {_HYPHEN}") in self._index[1]

    def beginning(self, key: str, keys: Sequence[str], part: str) -> Iterator[Listing]:
        """In alphabetical order, a key's names that have these tokens and then one that begins with `part`."""
        start, phrases = _phrase([*keys, part]), self.keys[key]
        for at in range(bisect_left(phrases, start), len(phrases)):
            if not phrases[at].startswith(start):
                break
            yield from (it for it in self._index[0][phrases[at]] if it.name.key == key)

    def tokens_beginning(self, start: str) -> Iterator[str]:
        tokens = self._sorted_tokens
        following = (tokens[at] for at in range(bisect_left(tokens, start), len(tokens)))
        return takewhile(lambda it: it.startswith(start), following)

    @cached_property
    def _sorted_tokens(self) -> list[str]:
        return sorted(self.tokens)

    @cached_property
    def by_value(self) -> dict[str, list[Name]]:
        found = defaultdict(list)
        for name in self.names:
            found[name.value].append(name)
        return dict(found)

    @cached_property
    def tokens(self) -> frozenset[str]:
        return frozenset(key for phrase in self._index[0] for key in phrase.split(" "))

    @cached_property
    def keys(self) -> dict[str, list[str]]:
        """For each key, the tokens of its names, in order."""
        found = defaultdict(list)
        for phrase in sorted(self._index[0]):
            for key in {it.name.key for it in self._index[0][phrase]}:
                found[key].append(phrase)
        return dict(sorted(found.items()))

    @cached_property
    def _index(self) -> tuple[dict[str, list[Listing]], set[str]]:
        """The listings by their tokens, and the runs of tokens that begin a longer one."""
        listings: dict[str, list[Listing]] = {}
        beginnings: set[str] = set()
        spelling = self._spelling
        for listing in self._listings():
            keys = spelling.keys(listing.text)
            for phrase in (_phrase(keys), *([_phrase([*keys, "."])] if listing.text.endswith(".") else ())):
                listings.setdefault(phrase, []).append(listing)
                while (phrase := phrase.rpartition(" ")[0]) and phrase not in beginnings:
                    beginnings.add(phrase)
        return listings, beginnings

    def _listings(self) -> Iterator[Listing]:
        for name in self.names:
            if (place := self.places.of(name.key)) is None:
                continue
            if place.keys:
                yield Listing(name, name.text)
            if name.like or not place.keys:
                forms = {(form.of(name.text), model): None for form, model in self._forms_of(name, place)}
                yield from (Listing(name, it, model) for it, model in forms if it and (model or it != name.text))

    def _forms_of(self, name: Name, place: Place) -> list[tuple[Form, tuple[int, Word] | None]]:
        """Those of its model. In a class that only speaks, what stands around the model's word is a marker."""
        if (key := (name.key, name.like)) not in self._forms:
            model, forms = self.model(name), {}
            for words, word in place.words[model.meaning] if model else ():
                if model and not (place.keys and word.doubt) and (form := form_of(word.text, model.text)):
                    form = form if words in place.read else form._replace(before="", after="")
                    forms[form, None if place.keys else (words.bit, word)] = True
            self._forms[key] = list(forms)
        return self._forms[key]


def _phrase(keys: Sequence[str]) -> str:
    return " ".join(keys).replace(f" {_HYPHEN} ", " ")
