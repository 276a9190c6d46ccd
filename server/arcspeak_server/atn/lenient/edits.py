"""Small changes to a sentence that may make it grammatical, each with a cost and a note for the user."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple
from unicodedata import combining, normalize

from arcspeak_server.atn.networks import Act, Atn, Kind
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import Token

# What each edit costs. The less it can change the meaning, the cheaper it is.
SKIP_MARK = 3
RESPELL = 5
"""And up to as much again, the less alike the spellings are."""
OTHER_FORM = 8
SUPPLY = 10
SKIP = 11
OTHER_FUNCTION_WORD = 12
SKIP_CONTENT = 25

LIKENESS = 0.7
"""The share of letters that a misspelling must keep. Lower mends more, and mistakes more new words for known ones."""
ALTERNATIVES = 6
FUNCTION_WORDS = 24
"""How many respellings or forms of one word, and how many function words, are tried. More take longer."""
LONGEST_WORD = 40


class Edit(NamedTuple):
    start: int
    end: int
    """The characters of the sentence that are replaced."""
    text: str
    cost: int

    @property
    def padded(self) -> str:
        return f" {self.text} "

    def note(self, sentence: str) -> str:
        old = shown(sentence[self.start : self.end])
        if self.start == self.end:
            return f"supplied {shown(self.text)}"
        return f"read {old} as {shown(self.text)}" if self.text else f"skipped {old}"


def edited(sentence: str, edits: Sequence[Edit]) -> str:
    """The edits are in order."""
    for edit in reversed(edits):
        sentence = sentence[: edit.start] + edit.padded + sentence[edit.end :]
    return sentence


def unedited(offset: int, edits: Sequence[Edit], is_end: bool = False) -> int:
    """Where an offset into the edited sentence was before."""
    for edit in edits:
        if offset <= edit.start:
            break
        if offset < edit.start + len(edit.padded):
            return edit.end if is_end else edit.start
        offset -= len(edit.padded) - (edit.end - edit.start)
    return offset


class Editor:
    """Proposes edits from the words of one ATN."""

    def __init__(self, atn: Atn) -> None:
        self._known: set[str] = set()
        self._content: set[str] = set()
        self._forms: dict[str, dict[str, None]] = defaultdict(dict)
        """By meaning, the texts that have it."""
        self._meanings: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        support: Counter[str] = Counter()
        heads = set()
        for arc in (arc for arcs in atn.networks.values() for arc in arcs if arc.kind is Kind.WORD):
            support[arc.label] += arc.support
            if arc.action.act is Act.CONCEPT:
                heads.add(arc.label)
        function_words: Counter[str] = Counter()
        for name, words in sorted(atn.classes.items()):
            for word in words:
                keys = atn.spelling.word_keys(word.text)
                self._known.update(keys)
                if keys and word.meaning:
                    self._forms[word.meaning][word.text] = None
                    self._meanings[tuple(keys)][word.meaning] = None
                if name in heads or word.meaning.startswith('"'):
                    self._content.update(keys)
                elif keys and word.spoken:
                    function_words[word.text] += support[name] + 1
        self._function_words = [text for text, _ in function_words.most_common(FUNCTION_WORDS)]
        self._content.difference_update(key for text in function_words for key in atn.spelling.word_keys(text))
        self._known.update(key for sentence, _ in atn.rote for key in atn.spelling.keys(sentence))
        self._having: dict[str, list[str]] = defaultdict(list)
        for key in sorted(self._known):
            for pair in _pairs(key):
                self._having[pair].append(key)

    def knows(self, token: Token) -> bool:
        return token.key in self._known

    def edits(self, tokens: Sequence[Token], place: int) -> Iterator[Edit]:
        """What may be put before the token at a place, which may be the end, and what may become of that token."""
        start = tokens[place].start if place < len(tokens) else tokens[-1].end
        yield from (Edit(start, start, text, SUPPLY) for text in self._function_words)
        if place == len(tokens):
            return
        key, _, _, end = token = tokens[place]
        yield Edit(start, end, "", SKIP_CONTENT if key in self._content else SKIP if key[0].isalnum() else SKIP_MARK)
        if not self.knows(token):
            yield from (Edit(start, end, text, cost) for cost, text in self._respellings(key))
            return
        keys: tuple[str, ...] = (key,)
        if place + 1 < len(tokens) and tokens[place + 1].key == "'":
            keys, end = (key, "'"), tokens[place + 1].end
        forms = [text for meaning in self._meanings.get(keys, ()) for text in self._forms[meaning]]
        yield from (Edit(start, end, text, OTHER_FORM) for text in forms[: 2 * ALTERNATIVES])
        if key not in self._content and key[0].isalpha():
            yield from (Edit(start, end, text, OTHER_FUNCTION_WORD) for text in self._function_words)

    def _respellings(self, key: str) -> list[tuple[int, str]]:
        if not key[0].isalpha() or len(key) > LONGEST_WORD:
            return []
        shared = Counter(other for pair in _pairs(key) for other in self._having.get(pair, ()))
        found = []
        for other, _ in shared.most_common(10 * ALTERNATIVES):
            likeness = _likeness(_bare(key), _bare(other))
            if likeness >= LIKENESS:
                found.append((RESPELL + round(RESPELL * (1 - likeness) / (1 - LIKENESS)), other))
        return sorted(found)[:ALTERNATIVES]


def _bare(key: str) -> str:
    return "".join(letter for letter in normalize("NFD", key) if not combining(letter))


def _pairs(key: str) -> list[str]:
    padded = f" {_bare(key)} "
    return list(dict.fromkeys(padded[start : start + 2] for start in range(len(padded) - 1)))


def _likeness(typed: str, known: str) -> float:
    """The right letters in a wrong order count for half each, so that "teh" is close enough to "the"."""
    matcher = SequenceMatcher(None, typed, known)
    return (matcher.ratio() + matcher.quick_ratio()) / 2
