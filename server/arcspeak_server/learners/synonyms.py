"""Words with one definition in a Conceptual Dependency dictionary paraphrase each other once both are taught.

No learner can be sure of that from lessons: "little girl" and "small rock" look just like agreement.
"""

from collections.abc import Iterator
from dataclasses import replace

from arcspeak_server.atn.networks import Atn, Word
from arcspeak_server.meaning.cd import Dictionary, is_dictionary, keys_of, read_dictionary

BEHIND = -0.1
"""Added to a synonym's weight: enough for the taught word to lead, and little enough for the synonym to come next."""


def with_synonyms(atn: Atn, dictionary_text: str) -> Atn:
    """The grammar with each taught synonym wherever its fellow can stand."""
    if not is_dictionary(dictionary_text):
        return atn
    dictionary = read_dictionary(dictionary_text)
    taught = {(keys_of(it.text), it.meaning) for words in atn.classes.values() for it in words if not it.guessed}
    classes = {}
    for name, words in atn.classes.items():
        present = {(keys_of(word.text), word.meaning, word.registers) for word in words}
        classes[name] = words + tuple(
            new
            for new in dict.fromkeys(_synonyms(words, dictionary))
            if (key := (keys_of(new.text), new.meaning)) in taught and (*key, new.registers) not in present
        )
    return atn if classes == atn.classes else replace(atn, classes=classes)


def _synonyms(words: tuple[Word, ...], dictionary: Dictionary) -> Iterator[Word]:
    for word in words:
        definition = dictionary.definitions.get(word.meaning)
        for text in definition.synonyms(word.text) if definition and not word.guessed else ():
            yield word._replace(text=text, weight=round(word.weight + BEHIND, 6), guessed=True)
