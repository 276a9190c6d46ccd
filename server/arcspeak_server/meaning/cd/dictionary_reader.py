"""Reads a dictionary file. Each entry gives its kind, its words, and what they mean:

    scale fear = -10..0
    class boy = human, male
    individual John = boy
    adjective scared, frightened = fear -7..-2
    verb grab/grabbed = GRASP: actor human1, object solid2

Commas part synonyms, and slashes the forms of one word. Entries may come in any order.
A verb's template is an event, and may go on over further lines.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.meaning.cd.dictionary import NOUNS, Category, Definition, Dictionary, Keys, Scale, keys_of
from arcspeak_server.meaning.cd.events import CASES, IS, MAX_NAME, RELATIONS, Range, checked, is_act
from arcspeak_server.meaning.cd.notation import read_event, read_range
from arcspeak_server.meaning.cd.scenes import Scene
from arcspeak_server.meaning.literals import is_symbol, shown
from arcspeak_server.text.tokens import composed

MAX_DICTIONARY_CHARACTERS = 1_000_000
MAX_ANCESTORS = 100
MAX_FORMS = 500

_SCALE = "scale"
_KINDS = (_SCALE, *map(str, Category))
_ENTRY = re.compile(rf"({'|'.join(_KINDS)})(?:\s+|$)(?![\s:])", re.IGNORECASE)


class _Entry(NamedTuple):
    line: int
    kind: str
    forms: tuple[tuple[str, ...], ...]
    body: list[str]

    @property
    def words(self) -> list[str]:
        return list(dict.fromkeys(form for word in self.forms for form in word))

    @property
    def items(self) -> list[str]:
        return [item.strip() for item in self.body[0].split(",") if item.strip()]


def is_dictionary(text: str) -> bool:
    """Whether the text starts as a Conceptual Dependency dictionary does, and is not a word list for LAS."""
    return any(
        _ENTRY.match(line) and line.split()[1:2] != ["="] for _, line in _lines(text[:MAX_DICTIONARY_CHARACTERS])
    )


@lru_cache(maxsize=16)
def read_dictionary(text: str) -> Dictionary:
    if len(text) > MAX_DICTIONARY_CHARACTERS:
        raise LimitError("the number of characters in the dictionary", MAX_DICTIONARY_CHARACTERS)
    entries = _entries(composed(text))
    if not entries:
        raise InvalidInputError("a Conceptual Dependency dictionary is needed, and there is none or it is empty")
    scales = _scales([entry for entry in entries if entry.kind == _SCALE])
    nouns = Dictionary(_nouns([entry for entry in entries if entry.kind in NOUNS]), scales)
    alike: dict[object, Definition] = {}
    taken = set(nouns.definitions)
    for entry in entries:
        if entry.kind in (Category.ADJECTIVE, Category.VERB):
            with _at(entry.line):
                definition = (_verb if entry.kind == Category.VERB else _adjective)(entry, nouns)
                same = definition.ranges, definition.template
                if first := alike.get(same):
                    alike[same] = first._replace(forms=_few(first.forms + entry.forms))
                else:
                    alike[same] = definition._replace(concept=_fresh(definition.concept, taken))
    return Dictionary({**nouns.definitions, **{it.concept: it for it in alike.values()}}, scales)


@contextmanager
def _at(line: int) -> Iterator[None]:
    try:
        yield
    except InvalidInputError as error:
        raise InvalidInputError(f"dictionary, line {line}: {error}") from None


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        if content := line.partition("#")[0].strip():
            yield number, content


def _entries(text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    for number, line in _lines(text):
        with _at(number):
            if found := _ENTRY.match(line):
                words, _, body = line[found.end() :].partition("=")
                entries.append(_Entry(number, found[1].lower(), _forms(words), [body]))
            elif entries and entries[-1].kind == Category.VERB and "=" not in line:
                read_event(re.sub(r"(?i)\binstrument\s+\S+", "", line))  # so that an error names this very line
                entries[-1].body.append(line)
            else:
                raise InvalidInputError(f"an entry starts with one of {', '.join(_KINDS)}, not {shown(line)}")
    return entries


def _forms(text: str) -> tuple[tuple[str, ...], ...]:
    words = _few(tuple(tuple(" ".join(form.split()) for form in word.split("/")) for word in text.split(",")))
    for word in (form for forms in words for form in forms):
        if not keys_of(word):
            raise InvalidInputError("a word is missing: list the words with commas between them, and then '='")
        if len(word) > MAX_NAME:
            raise LimitError("the length of a word in the dictionary", MAX_NAME)
        if ":" in word or ";" in word:
            raise InvalidInputError(f"{shown(word)} is not a word: commas part the words, and '=' follows them")
    return words


def _few(words: tuple[tuple[str, ...], ...]) -> tuple[tuple[str, ...], ...]:
    if sum(map(len, words)) > MAX_FORMS:
        raise LimitError("the number of words with one definition", MAX_FORMS)
    return tuple(dict.fromkeys(words))


def _concept(entry: _Entry) -> str:
    concept = checked(entry.words[0].replace(" ", "-"))
    if not is_symbol(concept):
        raise InvalidInputError(f"the first word names the concept, and {concept} is reserved; put another first")
    return concept


def _fresh(concept: str, taken: set[str]) -> str:
    """A second sense of `hit` is the concept `hit-2`."""
    name, number = concept, 1
    while name in taken:
        number += 1
        name = f"{concept}-{number}"
    taken.add(name)
    return name


def _scales(entries: list[_Entry]) -> dict[str, Scale]:
    scales: dict[str, Scale] = {}
    for entry in entries:
        with _at(entry.line):
            extent = read_range(entry.body[0].strip()) if entry.items else Range()
            for name in (checked(word).lower() for word in entry.words):
                if name in scales or name in (*RELATIONS, *CASES, IS):
                    raise InvalidInputError(f"{shown(name)} is {'already a scale' if name in scales else 'reserved'}")
                scales[name] = Scale(entry.words[0].lower(), extent)
    return scales


def _nouns(entries: list[_Entry]) -> dict[str, Definition]:
    named: dict[str, _Entry] = {}
    concepts: dict[Keys, str] = {}
    for entry in entries:
        with _at(entry.line):
            concept = _concept(entry)
            if keys_of(concept) in concepts:
                first = named[concepts[keys_of(concept)]]
                raise InvalidInputError(f"{shown(concept)} is already defined on line {first.line}")
            if is_act(concept) or concept[-1].isdigit():
                raise InvalidInputError(
                    f"events would take {shown(concept)} for an act or a numbered thing; put another word first"
                )
            named[concept] = entry
            concepts[keys_of(concept)] = concept
    concepts = {keys_of(word): concept for concept, entry in reversed(named.items()) for word in entry.words} | concepts
    kinds = _kinds({concept: _parents(entry, concepts, named) for concept, entry in named.items()}, named)
    return {name: Definition(name, Category(it.kind), it.forms, kinds[name]) for name, it in named.items()}


def _parents(entry: _Entry, concepts: dict[Keys, str], named: dict[str, _Entry]) -> list[str]:
    with _at(entry.line):
        if entry.kind == Category.INDIVIDUAL and not entry.items:
            raise InvalidInputError(f"an individual needs a class, as in 'individual {entry.words[0]} = boy'")
        for parent in entry.items:
            if keys_of(parent) not in concepts or named[concepts[keys_of(parent)]].kind != Category.CLASS:
                raise InvalidInputError(f"there is no class {shown(parent)}")
    return [concepts[keys_of(parent)] for parent in entry.items]


def _kinds(parents: dict[str, list[str]], named: dict[str, _Entry]) -> dict[str, frozenset[str]]:
    try:
        order = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        with _at(named[cycle[0]].line):
            raise InvalidInputError(f"a class is its own ancestor: {shown(' = '.join(cycle))}") from None
    kinds: dict[str, frozenset[str]] = {}
    for concept in order:
        kinds[concept] = frozenset({concept}).union(*(kinds[parent] for parent in parents[concept]))
        if len(kinds[concept]) > MAX_ANCESTORS + 1:
            raise LimitError(f"the number of classes above {shown(concept)}", MAX_ANCESTORS)
    return kinds


def _adjective(entry: _Entry, nouns: Dictionary) -> Definition:
    items = [item.split() for item in entry.items]
    if not items or any(len(item) != 2 for item in items):
        raise InvalidInputError("an adjective is a scale and a range, as in 'adjective scared = fear -7..-2'")
    ranges = dict(nouns.state(scale, read_range(value)) for scale, value in items)
    if len(ranges) < len(items):
        raise InvalidInputError("an adjective takes one range of each scale")
    return Definition(_concept(entry), Category.ADJECTIVE, entry.forms, ranges=tuple(sorted(ranges.items())))


def _verb(entry: _Entry, nouns: Dictionary) -> Definition:
    text = "\n".join(entry.body)
    template = read_event(text) if text.strip() else None
    if template is None or not template.acts:
        raise InvalidInputError("a verb needs an act, as in 'verb grab = GRASP: actor human1, object rock2'")
    scene = Scene(template, nouns)
    reached = {name for _, name in scene.paths(template.acts[0].name)}
    if apart := [thing for thing in template.things if thing not in reached]:
        raise InvalidInputError(f"{apart[0]} has no part in the act")
    return Definition(_concept(entry), Category.VERB, entry.forms, template=scene.event)
