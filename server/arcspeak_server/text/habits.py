"""Learns a `Spelling` from sentences. Every choice is a vote, so their order does not matter."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from arcspeak_server.text.numerals import learn_numerals
from arcspeak_server.text.spacing import learn_spacing
from arcspeak_server.text.spelling import Spelling
from arcspeak_server.text.tokens import FULL_STOPS, TERMINALS, composed, fold, is_word, token_pattern

MOST_SPACED = 0.05
"""The share of sentences that may hold a space (in a name, say) in a language that is written without them."""

SHORTEST_UNSPACED = 4
"""The mean length below which sentences without spaces are taken for single words."""

LEAST_DOTLESS = 0.05
"""The share of sentences with ı or İ that shows Turkish casing, and not just a Turkish name."""


def learn_spelling(sentences: Iterable[str]) -> Spelling:
    written = {sentence.strip() for sentence in sentences} - {""}
    texts = sorted(set(map(composed, written)))
    if not texts:
        return Spelling()
    unspaced = _is_unspaced(texts)
    dotless_i = sum("ı" in text or "İ" in text for text in texts) >= LEAST_DOTLESS * len(texts)
    spelling = Spelling(unspaced=unspaced, dotless_i=dotless_i)
    # A lesson of one word is vocabulary, and says nothing of how sentences start and end.
    whole = [text for text in texts if len(spelling.word_keys(text)) > 1] or texts
    return replace(
        spelling,
        capital=_starts_with_capital(whole),
        full_stop=_full_stop(whole),
        dotted_words=_dotted_words(spelling, texts) if dotless_i and not unspaced else (),
        numerals=learn_numerals(texts),
        spacing=learn_spacing(texts, unspaced),
        unnormalized=_unnormalized(written, unspaced),
    )


def _is_unspaced(texts: list[str]) -> bool:
    if sum(len(text.split()) > 1 for text in texts) > MOST_SPACED * len(texts):
        return False
    letters = Counter(letter for text in texts for letter in text if letter.isalpha())
    spaced_script = sum(count for letter, count in letters.items() if is_word(letter))
    return 2 * spaced_script > letters.total() and spaced_script >= SHORTEST_UNSPACED * len(texts)


def _starts_with_capital(texts: list[str]) -> bool:
    firsts = [next(filter(str.isalnum, text), "") for text in texts]
    return sum(map(str.istitle, firsts)) > sum(map(str.islower, firsts))


def _full_stop(texts: list[str]) -> str:
    endings = Counter(
        text[-1] if fold(text[-1]) in FULL_STOPS else ""
        for text in texts
        if fold(text[-1]) not in TERMINALS - FULL_STOPS
    )
    return max(sorted(endings), key=endings.__getitem__, default="")


def _dotted_words(spelling: Spelling, texts: list[str]) -> tuple[str, ...]:
    """The keys with an i that no other key equals when dots are ignored."""
    keys = {key for text in texts for key in spelling.word_keys(text)}
    undotted = Counter(key.replace("i", "ı") for key in keys)
    return tuple(sorted(key for key in keys if "i" in key and undotted[key.replace("i", "ı")] == 1))


def _unnormalized(texts: set[str], unspaced: bool) -> tuple[str, ...]:
    if all(composed(text) == text for text in texts):
        return ()
    counts = Counter(token for text in texts for token in token_pattern(text, unspaced).findall(text))
    commonest = {composed(token): token for token in sorted(counts, key=lambda token: (counts[token], token))}
    return tuple(
        sorted(token for key, token in commonest.items() if token not in (key, unicodedata.normalize("NFD", key)))
    )
