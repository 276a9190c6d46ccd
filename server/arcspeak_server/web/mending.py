"""Help with wording: what may come next, and for a refusal, the word to blame and nearby sentences that are understood.

Each offer has been tried, so none is a dead end.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from arcspeak import Client, Completion, Failure, LimitError
from arcspeak_server.atn import Atn
from arcspeak_server.web.snapshots import Reply, snapshot

OFFERS = 4
TRIED = 24
"""Of the changed sentences, only those most like the user's are parsed."""
WORDS_AFTER = 3
"""An offered phrase may replace this many words beyond the one to blame."""
WORDS_ADDED = 8
NEXT_WORDS = 8
MENDED_CHARACTERS = 500


class Blame(NamedTuple):
    """A sentence, cut round the word to blame. That is empty if the sentence ended too soon."""

    before: str
    culprit: str
    after: str


def blame(atn: Atn, sentence: str, failure: Failure) -> Blame | None:
    if failure.kind not in ("unknown_words", "ungrammatical"):
        return None
    start = failure.position
    ends = [start + len(it) for it in failure.unknown_words if sentence.startswith(it, start)]
    end = next(iter(ends or [it.end for it in atn.spelling.tokens(sentence) if it.start == start]), start)
    return Blame(sentence[:start], sentence[start:end], sentence[end:])


def complete(client: Client, grammar: str, revision: int, prefix: str) -> Reply:
    """What may come next, as the user types. It is only a help, so a prefix that is too much for it gets none."""
    try:
        found = client.complete(grammar, prefix, revision=revision, limit=NEXT_WORDS)
    except LimitError:
        found = Completion()
    values = [f"{'a number' if it.kind == 'number' else 'any text'} for {it.key}" for it in found.open_values]
    return {"offers": [vars(it) for it in found.results], "values": values, "whole": found.whole, "more": found.more}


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
    offers = offers or list(_carried_on(client, grammar, revision, blamed.before))
    untaught = _words(atn, guessed=True) - _words(atn, guessed=False)  # forms made by analogy may be no words at all
    return {"offers": ([it for it in offers if untaught.isdisjoint(atn.spelling.keys(it))] or offers)[:OFFERS]}


def _carried_on(client: Client, grammar: str, revision: int, prefix: str) -> Iterator[str]:
    """Where no small change mends a sentence: its sound beginning, with the best next word until it is whole."""
    for _ in range(WORDS_ADDED if prefix.strip() else 0):
        found = complete(client, grammar, revision, prefix.rstrip() + " ")
        if found["whole"]:
            yield prefix.rstrip()
        if found["whole"] or not found["offers"]:
            return
        prefix = found["offers"][0]["sentence"]


def _words(atn: Atn, *, guessed: bool) -> set[str]:
    texts = {word.text for words in atn.classes.values() for word in words if word.guessed == guessed}
    return {key for text in texts for key in atn.spelling.word_keys(text)}


def _changes(atn: Atn, blamed: Blame, failure: Failure) -> Iterator[tuple[str, str, str]]:
    """What stays before, the words put in, and what stays after."""
    for word in ["", *failure.suggestions]:
        yield blamed.before, word, blamed.after
    sentence, passed = "".join(blamed), len(blamed.before + blamed.culprit)
    ends = [failure.position, passed, *(passed + it.end for it in atn.spelling.tokens(blamed.after)[:WORDS_AFTER])]
    for words in failure.expected:
        if any(map(str.isalnum, words)) and not words.startswith("("):
            yield from ((sentence[: failure.position], words, sentence[end:]) for end in ends)
