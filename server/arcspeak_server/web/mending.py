"""For a sentence that was refused: the word to blame, and sentences close to it that the grammar does understand.

Each offer has been tried, so none is a dead end.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher

from arcspeak import Client, Failure
from arcspeak_server.web.snapshots import Reply, Snapshot

OFFERS = 6
WORDS_AFTER = 3
"""An offered phrase may replace this many words beyond the one to blame."""
MENDED_CHARACTERS = 500
"""A longer sentence gets no offers, since hundreds of changes to it would be parsed."""


def mending(client: Client, grammar: Snapshot, sentence: str, failure: Failure) -> Reply:
    """The sentence is cut round the word to blame, which is empty if the sentence ended too soon."""
    spelling = grammar.atn.spelling
    tokens = [it for it in spelling.tokens(sentence) if it.start >= failure.position]
    unknown = {key for word in failure.unknown_words for key in spelling.word_keys(word)}
    place = next((place for place, it in enumerate(tokens) if it.key in unknown), 0)
    start, end = (tokens[place].start, tokens[place].end) if tokens else (failure.position, failure.position)
    ends = [failure.position, *(it.end for it in tokens[: place + 1 + WORDS_AFTER])]
    tried = list(dict.fromkeys(_changed(grammar, sentence, failure, ends))) * (len(sentence) <= MENDED_CHARACTERS)
    answers = client.understand_batch(grammar.name, tried, revision=grammar.revision)
    offers = [it for it, answer in zip(tried, answers, strict=True) if answer.results]
    offers.sort(key=lambda it: -SequenceMatcher(None, sentence, it).ratio())
    return {
        "before": sentence[:start],
        "culprit": sentence[start:end],
        "after": sentence[end:],
        "offers": offers[:OFFERS],
    }


def _changed(grammar: Snapshot, sentence: str, failure: Failure, ends: list[int]) -> Iterator[str]:
    before = sentence[: failure.position].strip()
    for words in failure.expected:
        for end in ends:
            yield grammar.atn.spelling.join([it for it in (before, words, sentence[end:].strip(" .")) if it])
