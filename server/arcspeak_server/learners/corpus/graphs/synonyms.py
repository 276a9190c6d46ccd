"""Words with one definition in a Conceptual Dependency dictionary paraphrase each other once both are taught."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from arcspeak_server.atn.choices import Option, Test
from arcspeak_server.atn.networks import Atn
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.meaning.cd import is_dictionary, keys_of, read_dictionary


def with_synonyms(atn: Atn, dictionary_text: str) -> Atn:
    if not dictionary_text or not is_dictionary(dictionary_text):
        return atn
    dictionary = read_dictionary(dictionary_text)
    taught = {keys_of(it.text): it.text for words in atn.classes.values() for it in words if it.text and not it.guessed}
    fellows: dict[str, set[str]] = defaultdict(set)
    for definition in dictionary.definitions.values():
        for text in taught.values():
            fellows[text].update(taught[keys_of(it)] for it in definition.synonyms(text) if keys_of(it) in taught)
    choices = {
        name: replace(own, words={slot: _widened(test, fellows) for slot, test in own.words.items()})
        for name, own in atn.choices.items()
    }
    return replace(atn, choices=choices)


def _widened(test: Test, fellows: Mapping[str, set[str]]) -> Test:
    """Where the lessons have one of two synonyms, or could not choose between them, both are right."""
    known = {(key, text) for table in test.tables for key, row in table.items() for text in row}

    def widened(key: str, row: Mapping[str, Option]) -> dict[str, Option]:
        found = dict(row)
        for text, option in row.items():
            others = sorted(it for it in fellows.get(text, ()) if (key, it) in known and it != text)
            belief = min(1.0, option.belief + sum(row[it].belief for it in others if it in row))
            if others and belief > 0.5:
                found[text] = option._replace(belief=belief)
                found |= {
                    it: Option(belief, round(option.frequency * SETTINGS.synonym_share, 3))
                    for it in others
                    if it not in row
                }
        return found

    return replace(test, tables=tuple({key: widened(key, row) for key, row in it.items()} for it in test.tables))
