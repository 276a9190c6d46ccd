"""For a sentence that was refused: the word to blame, and sentences close to it that the grammar does understand.

Each offer has been tried, so none is a dead end.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from arcspeak import Client, Failure
from arcspeak_server.atn import Atn
from arcspeak_server.web.snapshots import Reply, snapshot

OFFERS = 4
TRIED = 24
"""Of the changed sentences, only those most like the user's are parsed."""
WORDS_AFTER = 3
"""An offered phrase may replace this many words beyond the one to blame."""
MENDED_CHARACTERS = 500


class Blame(NamedTuple):
    """A sentence, cut round the word to blame. That is empty if the sentence ended too soon."""

    before: str
    culprit: str
    after: str


def blame(atn: Atn, sentence: str, failure: Failure) -> Blame | None:
    if failure.kind not in ("unknown_words", "ungrammatical"):
        return None
    tokens = [it for it in atn.spelling.tokens(sentence) if it.start >= failure.position]
    unknown = {key for word in failure.unknown_words for key in atn.spelling.word_keys(word)}
    spans = [(it.start, it.end) for it in sorted(tokens, key=lambda it: it.key not in unknown)]
    start, end = spans[0] if spans else (failure.position, failure.position)
    return Blame(sentence[:start], sentence[start:end], sentence[end:])


def mend(client: Client, grammar: str, revision: int, sentence: str) -> Reply:
    atn = snapshot(client, grammar, revision).atn
    failure = client.understand(grammar, sentence, revision=revision).failure
    if not failure or len(sentence) > MENDED_CHARACTERS or not (blamed := blame(atn, sentence, failure)):
        return {"offers": []}
    changed = {
        atn.spelling.join([it.strip() for it in parts if it.strip(" .")]): None
        for parts in _changes(atn, blamed, failure)
        if "".join(parts).strip(" .")
    }
    tried = sorted(changed, key=lambda it: -SequenceMatcher(None, sentence, it, autojunk=False).ratio())[:TRIED]
    answers = client.understand_batch(grammar, tried, revision=revision)
    offers = [it for it, answer in zip(tried, answers, strict=True) if answer.results]
    untaught = _words(atn, guessed=True) - _words(atn, guessed=False)  # forms made by analogy may be no words at all
    return {"offers": ([it for it in offers if untaught.isdisjoint(atn.spelling.keys(it))] or offers)[:OFFERS]}


def _words(atn: Atn, *, guessed: bool) -> set[str]:
    texts = {word.text for words in atn.classes.values() for word in words if word.guessed == guessed}
    return {key for text in texts for key in atn.spelling.word_keys(text)}


def _changes(atn: Atn, blamed: Blame, failure: Failure) -> Iterator[tuple[str, str, str]]:
    """What stays before, the words put in, and what stays after."""
    known = sorted({part for words in atn.classes.values() for word in words for part in word.text.split()})
    for word in ["", *get_close_matches(blamed.culprit, known)]:
        yield blamed.before, word, blamed.after
    sentence, passed = "".join(blamed), len(blamed.before + blamed.culprit)
    ends = [failure.position, passed, *(passed + it.end for it in atn.spelling.tokens(blamed.after)[:WORDS_AFTER])]
    for words in failure.expected:
        if any(map(str.isalnum, words)):
            yield from ((sentence[: failure.position], words, sentence[end:]) for end in ends)
