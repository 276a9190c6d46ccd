"""Lets the parser take the names that a sentence has. They join the columns of their first tokens, for it alone."""

from collections import defaultdict
from dataclasses import replace
from itertools import islice, product

from arcspeak_server.atn.compiled.directories import Listing
from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.moves import Column
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.compiled.tables import Tables
from arcspeak_server.atn.names import Name
from arcspeak_server.atn.networks import Word
from arcspeak_server.atn.results import Answer, Result
from arcspeak_server.meaning import Meaning, value_of

WEIGHT = -0.5
"""That of a word which lessons have for one value only."""


class Naming:
    """The columns for a sentence's tokens and for its end."""

    def __init__(self, tables: Tables, keys: list[str]) -> None:
        self._tables, self._keys = tables, keys
        self.columns = list(map(tables.columns.__getitem__, [*keys, ""]))
        self.covered: set[int] = set()
        """The positions of the tokens that are in some name."""
        self.is_familiar = True
        """Whether the names are all vocabulary, and made of words that lessons have."""
        self._names: dict[int, list[Name]] = {}
        """By the identity of a word that was made for them. Several are those that stand in for one concept."""
        found: dict[int, list[tuple[int, Listing, bool]]] = defaultdict(list)
        taken: set[tuple[int, int, str]] = set()
        for directory in tables.directories:
            own = [(start, end, it) for start, end, listings in directory.within(keys) for it in listings]
            for start, end, listing in own:
                if (start, end, listing.name.key) not in taken:
                    found[start].append((end, listing, directory.is_for_a_call))
                    self.covered.update(range(start, end))
                    self.is_familiar &= not directory.is_for_a_call and tables.lexicon.taught.issuperset(
                        keys[start:end]
                    )
            taken |= {(start, end, it.name.key) for start, end, it in own}
        for position in self.covered:
            plain = self.columns[position]
            self.columns[position] = plain if plain.known else Column(plain.table, plain.words, True)
        for start, listed in found.items():
            self.columns[start] = self._column(start, listed)

    def _column(self, start: int, listed: list[tuple[int, Listing, bool]]) -> Column:
        """A name takes the place of a guess with the same tokens, and a call's name that of a lesson's word too."""
        lexicon, first = self._tables.lexicon, self._keys[start]
        words = list(lexicon.beginning.get(first, ()))
        added: dict[tuple[int, int, Word], Entry] = {}
        copies: list[tuple[set[Rule], Entry]] = []
        category = lexicon.category(first)
        classes = category.classes
        for end, (name, text, model), is_for_a_call in listed:
            keys, place = self._keys[start:end], self._tables.places.of(name.key)
            assert place
            own = [(bit, Word(text, name.value, registers, weight=WEIGHT)) for bit, registers in place.registers]
            for bit, word in [model] if model else [it for it in own if (it[0], name.value) not in self._tables.barred]:
                rivals = [it for it in words if it[0] == bit and it[1].keys == keys]
                if is_for_a_call or all(it.word.guessed for _, it in rivals):
                    words = [it for it in words if it not in rivals]
                    entry = added.setdefault((bit, end, word), Entry(word._replace(), keys))
                    self._names.setdefault(id(entry.word), []).append(name)
                    classes |= bit
            if place.copies:
                copies.append((place.copies, Entry(Word(text, name.value, weight=WEIGHT), keys)))
                self._names[id(copies[-1][1].word)] = [name]
                for rule in place.copies:
                    classes |= rule.classes
        words += [(bit, entry) for (bit, _, _), entry in added.items()]
        category = category._replace(classes=classes, words=tuple([(bit, it.word.registers) for bit, it in words]))
        return Column(self._tables.columns.table(category), [it for _, it in words], True, tuple(copies))

    def is_used(self, answer: Answer) -> bool:
        """The answer has its steps."""
        results = answer.results or (answer.failure.unsure if answer.failure else ())
        return any(id(step.word) in self._names for result in results for step in result.steps)

    def finished(self, answer: Answer, limit: int, explain: bool) -> Answer:
        """With each name's own concept in place of its model's, and the steps only if they were asked for."""

        def named(results: tuple[Result, ...]) -> list[Result]:
            found = {it.meaning: it for result in results for it in self._with_concepts(result, limit + 1)}
            return [it if explain else it._replace(steps=()) for it in found.values()]

        if answer.failure:
            return answer._replace(failure=replace(answer.failure, unsure=tuple(named(answer.failure.unsure))))
        results = named(answer.results)
        return Answer(tuple(results[:limit]), answer.ambiguous or len(results) > 1)

    def _with_concepts(self, result: Result, most: int) -> list[Result]:
        """More than one if a wording is that of several names."""
        options = {
            step.node: list(dict.fromkeys(str(value_of(it.value)) for it in names))
            for step in result.steps
            if step.word and (names := self._names.get(id(step.word))) and step.word.meaning == names[0].key
        }
        if not options:
            return [result]
        found, meaning = [], result.meaning
        for chosen in islice(product(*options.values()), most):
            own = dict(zip(options, chosen, strict=True))
            concepts = tuple(own.get(node, it) for node, it in enumerate(meaning.concepts))
            found.append(result._replace(meaning=Meaning(concepts, meaning.edges, meaning.attributes)))
        return found
