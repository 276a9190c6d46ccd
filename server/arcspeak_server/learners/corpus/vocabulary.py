"""Lessons that teach a word and no grammar: "shark" for `(x / shark)`, or "attic" for `{"room": "attic"}`."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from arcspeak_server.learners.corpus.examples import Example, Part
from arcspeak_server.learners.corpus.phrases import value_group, value_role
from arcspeak_server.learners.corpus.trees import leaves
from arcspeak_server.learners.corpus.wording import Wordings
from arcspeak_server.meaning import OBJECT

OPEN_CLASS = 0.15
"""A new concept may join each class that has this share of the members of the largest."""


def split_vocabulary(
    examples: Sequence[Example], governing: frozenset[str]
) -> tuple[list[Example], dict[Part, list[str]]]:
    """The whole sentences, and the wordings of single parts."""
    parts = {example: part for example in examples if (part := only_part(example)) and part.role not in governing}
    whole = [example for example in examples if example not in parts]
    roles = {part.role for example in whole for _, part in example.places()}
    company: dict[str, Counter[Part]] = defaultdict(Counter)
    counts = Counter(word for example in whole for word in set(example.words))
    for example in whole if any(len(example.words) > 1 for example in parts) else ():
        for word in set(example.words):
            company[word].update({part for _, part in example.places()})
    given: dict[Part, list[str]] = defaultdict(list)
    sentences = []
    for example in examples:
        part, words = parts.get(example), example.words
        # "a shark" is a phrase, since its first word is common where there are no sharks.
        if part and part.role in roles and (len(words) == 1 or counts[words[0]] <= 2 * company[words[0]][part] + 1):
            given[part].append(example.text(0, len(words)))
        else:
            sentences.append(example)
    return sentences, given


def only_part(example: Example) -> Part | None:
    concepts, attributes = example.meaning.concepts, example.meaning.attributes
    if len(concepts) > 1 or example.meaning.edges or len(attributes) != (concepts[0] == OBJECT) or not example.words:
        return None
    return Part(*attributes[0][1:]) if attributes else Part(None, concepts[0])


def distribute(given: dict[Part, list[str]], wordings: Wordings) -> dict[str, dict[str, list[str]]]:
    """A known concept stays in its classes. Nothing tells the class of a new one, so it joins every open class."""
    members = {
        name: {case.key for leaf in leaves(choice) for case in leaf.cases}
        for name, choice in wordings.forms.items()
        if value_role(name) is None
    }
    largest = max(map(len, members.values()), default=0)
    open_classes = [name for name, found in members.items() if len(found) >= max(min(2, largest), OPEN_CLASS * largest)]
    homes: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for (role, value), texts in given.items():
        own = [name for name, found in members.items() if value in found] if role is None else [value_group(role)]
        for name in own or open_classes:
            homes[name][value] = texts
    return homes
