"""How one language is written: the way from a sentence to the keys that a grammar matches, and from words back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.text.numbers import NumberReader
from arcspeak_server.text.numerals import Numerals
from arcspeak_server.text.spacing import GAPS, QUOTE, QUOTES, Table, ends, following, gap
from arcspeak_server.text.tokens import ASCII_TOKEN, FULL_STOPS, TERMINALS, Token, composed, fold, token_pattern

_Rewrites = Mapping[str, list[tuple[list[str], str]]]
"""By first key: a run of keys and the text that replaces it, longest first."""


class Layout(NamedTuple):
    sentence: str
    spans: list[tuple[int, int]]
    """Where each text is. Two texts that are contracted both cover the contraction."""


@dataclass(frozen=True)
class Spelling:
    capital: bool = False
    """Whether a sentence starts with one."""
    full_stop: str = ""
    unspaced: bool = False
    """Even scripts that usually have spaces are split into grapheme clusters."""
    dotless_i: bool = False
    """As in Turkish, I is the capital of ı, and İ of i."""
    dotted_words: tuple[str, ...] = ()
    """With `dotless_i`: keys with an i, which are recognized even when it is typed as I."""
    numerals: Numerals = Numerals()
    spacing: tuple[tuple[str, str, str], ...] = ()
    contractions: tuple[tuple[str, str], ...] = ()
    """Pairs such as `de le` and `du`. Grammars see the first, and people the second."""
    unnormalized: tuple[str, ...] = ()
    """Tokens that the lessons write in neither of Unicode's normal forms, as Hindi often is. They are written so."""
    language: str = ""
    """The BCP 47 tag, if one was declared."""

    def keys(self, sentence: str) -> list[str]:
        """The keys of `tokens(sentence)`."""
        if self.contractions:
            return [token.key for token in self.tokens(sentence)]
        keys = self.word_keys(sentence)
        if len(keys) > 1 and keys[-1] in FULL_STOPS and keys[-2] != keys[-1]:
            keys.pop()
        return keys

    def word_keys(self, text: str) -> list[str]:
        """The keys of a part of a sentence: no full stop is dropped, and no contraction undone."""
        if text.isascii() and not (self.unspaced or self.dotless_i):
            return ASCII_TOKEN.findall(text.lower())
        return list(
            map(self._fold_dotless if self.dotless_i else fold, token_pattern(text, self.unspaced).findall(text))
        )

    def tokens(self, sentence: str) -> list[Token]:
        """Without the final full stop, and with contractions undone."""
        tokens = self.word_tokens(sentence)
        if len(tokens) > 1 and tokens[-1].key in FULL_STOPS and tokens[-2].key != tokens[-1].key:
            tokens.pop()
        if self.contractions:
            for first, last, text in reversed(list(_matches(tokens, self._expansions))):
                start, end = tokens[first].start, tokens[last].end
                tokens[first : last + 1] = [Token(key, part, start, end) for key, part, _, _ in self.word_tokens(text)]
        return tokens

    def join(self, texts: Sequence[str]) -> str:
        """Write the texts of words as a sentence."""
        sentence = " ".join(texts)
        plain = sentence.isascii() and "".join(texts).isalpha() and "" not in texts
        if not plain or self.unspaced or self.contractions or self.dotless_i:
            return self.layout(texts).sentence
        if self.capital and texts[0].islower():
            sentence = sentence[0].upper() + sentence[1:]
        return sentence + self.full_stop

    def layout(self, texts: Sequence[str]) -> Layout:
        """`join`, with the place of each text. One that begins with a space gets it, whatever is usual there."""
        layout = self._spaced(list(map(self._as_taught, texts)) if self.unnormalized else texts)
        if self.contractions:
            tokens = self.word_tokens(layout.sentence)
            for first, last, text in reversed(list(_matches(tokens, self._contractions))):
                layout = _replaced(layout, tokens[first].start, tokens[last].end, text)
        if self.capital:
            layout = self._capitalized(layout)
        if not layout.sentence or layout.sentence[-1] in TERMINALS:
            return layout
        return Layout(layout.sentence + self.full_stop, layout.spans)

    def spaced(self, texts: Sequence[str]) -> str:
        """Write the texts of words as a part of a sentence."""
        return self._spaced(texts).sentence

    def read_number(self, text: str) -> str | None:
        """The literal for a number written as the lessons write them, or None."""
        return self.numerals.read(text)

    def write_number(self, literal: str) -> str:
        return self.numerals.write(literal)

    @cached_property
    def numbers(self) -> NumberReader:
        """Reads numbers in all the ways of the language, where `read_number` reads only digits."""
        return NumberReader(self.numerals.decimal_mark, self.numerals.thousands_mark, self.language)

    @cached_property
    def unstopped(self) -> "Spelling":
        """The same, for a sentence that takes no full stop."""
        return replace(self, full_stop="")

    def to_data(self) -> dict[str, Any]:
        return {
            "capital": self.capital,
            "full_stop": self.full_stop,
            "unspaced": self.unspaced,
            "dotless_i": self.dotless_i,
            "dotted_words": list(self.dotted_words),
            "numerals": list(self.numerals),
            "spacing": [list(entry) for entry in self.spacing],
            "contractions": [list(pair) for pair in self.contractions],
            "unnormalized": list(self.unnormalized),
        } | ({"language": self.language} if self.language else {})

    @classmethod
    def from_data(cls, data: Any) -> "Spelling":
        match data:
            case {
                "capital": bool(capital),
                "full_stop": str(stop),
                "unspaced": bool(unspaced),
                "dotless_i": bool(dotless_i),
                "dotted_words": list(dotted),
                "numerals": ["" | "." | "," | "٫" as decimal, "" | "." | "," as thousands, str(zero)],
                "spacing": list(spacing),
                "contractions": list(contractions),
                "unnormalized": list(unnormalized),
            } if (
                (not stop or fold(stop) in FULL_STOPS)
                and isinstance(data.get("language", ""), str)
                and len(zero) == 1
                and Numerals().read(zero) == "0"
                and all(isinstance(text, str) for text in dotted + unnormalized)
                and all(_are_texts(entry, 3) and entry[2] in GAPS for entry in spacing)
                and all(_are_texts(pair, 2) and all(ends(text, False) for text in pair) for pair in contractions)
            ):
                numerals = Numerals(decimal, thousands, zero)
                tables = tuple(map(tuple, spacing)), tuple(map(tuple, contractions)), tuple(unnormalized)
                return cls(
                    capital, stop, unspaced, dotless_i, tuple(dotted), numerals, *tables, data.get("language", "")
                )
        raise InvalidInputError("the grammar's spelling is malformed")

    def word_tokens(self, text: str) -> list[Token]:
        """Those of a part of a sentence, as for `word_keys`."""
        key = self._fold_dotless if self.dotless_i else fold
        found = token_pattern(text, self.unspaced).finditer(text)
        return [Token(key(token[0]), composed(token[0]), token.start(), token.end()) for token in found]

    def _fold_dotless(self, token: str) -> str:
        token = composed(token)
        if "I" not in token:
            return fold(token)
        key = fold(token.replace("I", "ı"))
        return self._dotted.get(key.replace("i", "ı"), key)

    def _as_taught(self, text: str) -> str:
        return token_pattern(text, self.unspaced).sub(lambda token: self._taught.get(token[0], token[0]), text)

    def _spaced(self, texts: Sequence[str]) -> Layout:
        pieces = []
        spans = []
        left, length, quotes, is_apart = None, 0, 0, False
        for text in texts:
            if text[:1] == " ":
                text, is_apart = text[1:], True
            sides = ends(text, self.unspaced)
            if sides is None:
                spans.append((length, length))
                continue
            first, last, more_quotes = sides
            if left is not None:
                pieces.append(gap(self._table, left, QUOTES[quotes % 2] if first == QUOTE else first) or " " * is_apart)
                length += len(pieces[-1])
            pieces.append(text)
            spans.append((length, length + len(text)))
            length += len(text)
            quotes, is_apart = quotes + more_quotes, False
            left = QUOTES[(quotes - 1) % 2] if last == QUOTE else following(left, last) if first == last else last
        return Layout("".join(pieces), spans)

    def _capitalized(self, layout: Layout) -> Layout:
        """A first word with a capital of its own, such as iPhone, is left alone."""
        for token in token_pattern(layout.sentence, self.unspaced).finditer(layout.sentence):
            letter = token[0][0]
            if letter.isalnum():
                capital = "İ" if self.dotless_i and letter == "i" else letter.title()
                if token[0].islower() and self.word_keys(capital) == self.word_keys(letter):
                    return _replaced(layout, token.start(), token.start() + 1, capital)
                break
        return layout

    @cached_property
    def _table(self) -> Table:
        return {(left, right): between for left, right, between in self.spacing}

    @cached_property
    def _taught(self) -> dict[str, str]:
        return {composed(token): token for token in self.unnormalized}

    @cached_property
    def _dotted(self) -> dict[str, str]:
        return {key.replace("i", "ı"): key for key in self.dotted_words}

    @cached_property
    def _contractions(self) -> _Rewrites:
        return self._rewrites(self.contractions)

    @cached_property
    def _expansions(self) -> _Rewrites:
        return self._rewrites([(short, full) for full, short in self.contractions])

    def _rewrites(self, pairs: Sequence[tuple[str, str]]) -> _Rewrites:
        rewrites: dict[str, list[tuple[list[str], str]]] = {}
        for keys, text in sorted([(self.word_keys(old), new) for old, new in pairs], key=lambda pair: -len(pair[0])):
            rewrites.setdefault(keys[0], []).append((keys, text))
        return rewrites


def _matches(tokens: list[Token], rewrites: _Rewrites) -> Iterator[tuple[int, int, str]]:
    """The first and last token of each run to be replaced, and its replacement."""
    free = 0
    for first, token in enumerate(tokens):
        for keys, text in rewrites.get(token.key, ()):
            if first >= free and [other.key for other in tokens[first : first + len(keys)]] == keys:
                free = first + len(keys)
                yield first, free - 1, text


def _replaced(layout: Layout, start: int, end: int, text: str) -> Layout:
    shift = len(text) - (end - start)
    spans = [
        (
            first + shift if first >= end else min(first, start),
            last if last <= start else max(last, end) + shift,
        )
        for first, last in layout.spans
    ]
    return Layout(layout.sentence[:start] + text + layout.sentence[end:], spans)


def _are_texts(value: object, count: int) -> bool:
    return isinstance(value, list) and len(value) == count and all(isinstance(item, str) for item in value)
