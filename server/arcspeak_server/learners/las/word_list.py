"""LAS's word list: what the paper gives the program before its first lesson.

above, below = above        words, or units of several words, and the concept that they name
the = :definite +           a word that names an attribute
nouns: square, circle       the concepts that serve as nouns
units: qui est              function words to be taken as one
spelling: de le = du        undone before parsing and applied after generation
"""

import re
from dataclasses import dataclass, field

from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.learners.bracket import Sense
from arcspeak_server.meaning.cd import STATE, Dictionary, is_dictionary, read_dictionary
from arcspeak_server.meaning.literals import normalized, shown, unquoted
from arcspeak_server.meaning.penman_writer import read_role
from arcspeak_server.text import Spelling
from arcspeak_server.text.tokens import composed

MAX_UNIT_LENGTH = 100
"""Characters in one entry."""

_HEADING = re.compile(r"(noun|unit|spelling)s?\s*:(.*)", re.IGNORECASE)
_ATTRIBUTE = re.compile(r":(\S+)\s+(.+)")


@dataclass
class WordList:
    senses: dict[str, list[Sense]] = field(default_factory=dict)
    """By the text of a word or unit; a unit of function words has none."""
    nouns: set[str] = field(default_factory=set)
    contractions: list[tuple[str, str]] = field(default_factory=list)


def read_word_list(text: str) -> WordList:
    if is_dictionary(text):
        return _from_dictionary(read_dictionary(text))
    words = WordList()
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        try:
            _read_line(words, re.split(r"(?:^|\s)#", line, maxsplit=1)[0].strip())
        except InvalidInputError as error:
            raise InvalidInputError(f"word list, line {number}: {error}") from None
    concepts = {sense.value for senses in words.senses.values() for sense in senses if sense.role is None}
    if concepts and (unnamed := words.nouns - concepts):
        raise InvalidInputError(f"word list: no word names the noun concept {shown(min(unnamed))}")
    return words


def _from_dictionary(dictionary: Dictionary) -> WordList:
    """A Conceptual Dependency dictionary says all that a word list does."""
    words = WordList()
    for definition in dictionary.definitions.values():
        senses = [Sense(definition.concept)] + [Sense(definition.concept, STATE)] * bool(definition.ranges)
        for word in definition.words:
            words.senses.setdefault(word, []).extend(senses)
        if definition.kinds:
            words.nouns.add(definition.concept)
    return words


def _read_line(words: WordList, line: str) -> None:
    heading = _HEADING.fullmatch(line)
    kind, rest = (heading[1].lower(), heading[2]) if heading else ("", line)
    if kind == "noun":
        words.nouns.update(_concept(name.strip()) for name in rest.split(",") if name.strip())
    elif kind == "unit":
        for unit in rest.split(","):
            words.senses.setdefault(_unit(unit), [])
    elif line:
        left, equals, right = rest.partition("=")
        if not equals or not right.strip():
            raise InvalidInputError(f"expected 'word = concept', 'nouns:', 'units:' or 'spelling:', not {shown(line)}")
        if kind == "spelling":
            words.contractions.append((_unit(left), _unit(right)))
        else:
            for unit in left.split(","):
                words.senses.setdefault(_unit(unit), []).append(_sense(right.strip()))


def _unit(text: str) -> str:
    text = composed(" ".join(text.split()))
    if len(text) > MAX_UNIT_LENGTH:
        raise LimitError("the length of an entry in the word list", MAX_UNIT_LENGTH)
    if not Spelling().word_keys(text):
        raise InvalidInputError("a word is missing")
    return text


def _sense(text: str) -> Sense:
    if attribute := _ATTRIBUTE.fullmatch(text):
        return Sense(normalized(attribute[2]), read_role(attribute[1]))
    return Sense(_concept(text))


def _concept(text: str) -> str:
    if text.startswith('"') and text != '""':
        return unquoted(text)
    if re.search(r'[\s,=:;"]', text):
        raise InvalidInputError(f"{shown(text)} is not one concept; part several with commas, or quote one with spaces")
    return text
