"""Splits sentences into words and gives each its meaning, from the word list or else from the lessons."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from arcspeak_server.learners.bracket import Sense, Term
from arcspeak_server.learners.las.word_list import WordList
from arcspeak_server.learners.protocol import Lesson
from arcspeak_server.meaning import Meaning
from arcspeak_server.text import Spelling, Token

Keys = tuple[str, ...]


class Lexicon:
    def __init__(self, words: WordList, spelling: Spelling, lessons: Sequence[Lesson]) -> None:
        self.spelling = spelling
        self.entries: dict[Keys, Term] = {}
        for text, senses in words.senses.items():
            known = self.entries.get(self.keys(text), Term(text))
            self.entries[self.keys(text)] = Term(known.text, tuple(dict.fromkeys([*known.senses, *senses])))
        self.longest = max(map(len, self.entries), default=1)
        self.guessed = not any(words.senses.values())
        sentences = [self.terms(lesson.sentence) for lesson in lessons]
        self._enter(sentences, [lesson.meaning for lesson in lessons])

    def keys(self, text: str) -> Keys:
        return tuple(self.spelling.word_keys(text))

    def terms(self, sentence: str) -> list[Term]:
        """The longest entry wins. Other words end at a space, an apostrophe or punctuation, but not at a hyphen."""
        tokens = self.spelling.tokens(sentence)
        terms = []
        position = 0
        while position < len(tokens):
            size = self._entry_size(tokens, position) or self._word_size(tokens, position)
            word = tokens[position : position + size]
            terms.append(self.entries.get(tuple(token.key for token in word)) or Term("".join(t.text for t in word)))
            position += size
        return terms

    def _entry_size(self, tokens: list[Token], position: int) -> int:
        keys = tuple(token.key for token in tokens[position : position + self.longest])
        size = next((size for size in range(len(keys), 0, -1) if keys[:size] in self.entries), 0)
        return size if size >= self._word_size(tokens, position) else 0

    @staticmethod
    def _word_size(tokens: list[Token], position: int) -> int:
        end = position + 1
        while end + 1 < len(tokens) and tokens[end].key == "-":
            before, hyphen, after = tokens[end - 1 : end + 2]
            if before.end != hyphen.start or hyphen.end != after.start:
                break
            end += 2
        return end - position

    def _enter(self, sentences: list[list[Term]], scenes: list[Meaning]) -> None:
        """Give every word an entry, written as it is inside a sentence."""
        inside = {self.keys(term.text): term.text for terms in reversed(sentences) for term in terms[1:]}
        words = [Counter(self.keys(term.text) for term in terms) for terms in sentences]
        senses = meanings_by_intersection(words, scenes) if self.guessed else {}
        for term in [term for terms in sentences for term in terms]:
            keys = self.keys(term.text)
            sense = (senses[keys],) if keys in senses else ()
            if keys in self.entries:
                term = self.entries[keys]
            elif keys in inside:
                term = Term(inside[keys])
            elif self.spelling.capital and not (sense and sense[0].value == term.text):
                term = Term(keys[0][0] + term.text[1:] if term.text[0].isupper() else term.text)
            self.entries[keys] = Term(term.text, term.senses or sense)


def meanings_by_intersection(sentences: Sequence[Mapping[Keys, int]], scenes: Sequence[Meaning]) -> dict[Keys, Sense]:
    """The paper's suggestion: a word names what is in every scene that it is used of.

    Several things usually are, so the commonest words choose first, and each part of a scene is named only once.
    """
    unnamed = [
        Counter([*map(Sense, scene.concepts), *[Sense(value, role) for _, role, value in scene.attributes]])
        for scene in scenes
    ]
    totals = Counter(sense for parts in unnamed for sense in parts.elements())
    uses: dict[Keys, dict[int, int]] = defaultdict(dict)
    for lesson, words in enumerate(sentences):
        for word, count in words.items():
            uses[word][lesson] = count

    def fits(word: Keys, sense: Sense) -> bool:
        return all(unnamed[lesson][sense] >= count for lesson, count in uses[word].items())

    def rank(pair: tuple[Keys, Sense]) -> tuple[int, bool, int]:
        word, sense = pair
        return -sum(uses[word].values()), "".join(word) != sense.value.casefold(), totals[sense]

    pairs = [(word, sense) for word in uses for sense in sorted(unnamed[min(uses[word])], key=str) if fits(word, sense)]
    senses: dict[Keys, Sense] = {}
    for word, sense in sorted(pairs, key=rank):
        if word not in senses and fits(word, sense):
            senses[word] = sense
            for lesson, count in uses[word].items():
                unnamed[lesson][sense] -= count
    return senses
