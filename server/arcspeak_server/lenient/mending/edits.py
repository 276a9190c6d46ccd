"""Small changes to a sentence that may make it grammatical, each with a cost and a note for the user."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple
from unicodedata import combining, normalize

from arcspeak_server.atn.networks import Act, Atn, Kind
from arcspeak_server.lenient.sentences import LONGEST_WORD, is_sign
from arcspeak_server.meaning.literals import is_symbol, shown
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
COMPARED = 40
FORMS = 12
FUNCTION_WORDS = 24
"""How many words a misspelling is compared with, and how many forms and function words are tried. More take longer."""
SHORT_WORD = 3
"""An unknown word of so few letters may be meant as a function word. Longer ones would seldom be."""


class Edit(NamedTuple):
    """One replacement in a sentence. With no text it skips, and with no characters to replace it supplies."""

    start: int
    end: int
    """The characters of the sentence that are replaced."""
    text: str
    cost: int
    risky: bool = False
    """Whether it loses what may have been a "not": a word, a word's affix or a number's sign."""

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
        keys = {word.text: tuple(atn.spelling.word_keys(word.text)) for own in atn.classes.values() for word in own}
        words = [word for name in sorted(atn.classes) for word in atn.classes[name] if keys[word.text]]
        function_words = [text for text in _function_words(atn) if keys[text]]
        self._function_words = function_words[:FUNCTION_WORDS]
        self._known = {key for own in keys.values() for key in own}
        self._known.update(key for name in atn.vocabulary for key in atn.spelling.word_keys(name.text))
        self._content = self._known - {key for text in function_words for key in keys[text]}
        self._known.update(key for sentence, _ in atn.rote for key in atn.spelling.keys(sentence))
        self._forms: dict[str, dict[str, None]] = defaultdict(dict)
        """By meaning, the texts that have it."""
        self._meanings: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        self._phrases: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
        """By first key."""
        for text, meaning, *_ in words:
            if meaning:
                self._forms[meaning][text] = self._meanings[keys[text]][meaning] = None
            if len(keys[text]) > 1:
                self._phrases[keys[text][0]][keys[text]] = text
        self._senses: dict[tuple[str, ...], set[str]] = defaultdict(set)
        """By a word's keys, its meanings, or else the classes that it is in."""
        for name, own in atn.classes.items():
            for word in own:
                self._senses[keys[word.text]].add(word.meaning or name)
        self._having: dict[str, list[str]] = defaultdict(list)
        """By pair of letters, the keys that have it."""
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
        if key[0].isalnum() or is_sign(tokens, place):
            yield Edit(start, end, "", SKIP_CONTENT if key in self._content else SKIP, risky=True)
        else:
            yield Edit(start, end, "", SKIP_MARK)
        yield from self._phrasings(tokens, place)
        if not self.knows(token):
            yield from (
                Edit(start, end, text, cost, _may_be_affixed(key, text)) for cost, text in self._respellings(key)
            )
        keys: tuple[str, ...] = (key,)
        if place + 1 < len(tokens) and tokens[place + 1].key == "'":
            keys, end = (key, "'"), tokens[place + 1].end
        forms = [text for meaning in self._meanings.get(keys, ()) for text in self._forms[meaning]]
        yield from (Edit(start, end, text, OTHER_FORM, risky=not _respelling(key, text)) for text in forms[:FORMS])
        if key.isalpha() and key not in self._content and (self.knows(token) or len(key) <= SHORT_WORD):
            others = [text for text in self._function_words if text[0].isalnum()]
            yield from (Edit(start, end, text, OTHER_FUNCTION_WORD, risky=True) for text in others)

    def least_cost(self, token: Token) -> int:
        """About what the cheapest way to get past a token costs."""
        if self.knows(token) or token.key.isdecimal():
            return 0
        return min([SKIP if token.key[0].isalnum() else SKIP_MARK, *[cost for cost, _ in self._respellings(token.key)]])

    def _respellings(self, key: str) -> list[tuple[int, str]]:
        if not key[0].isalpha() or len(key) > LONGEST_WORD:
            return []
        shared = Counter(other for pair in _pairs(key) for other in self._having.get(pair, ()))
        return sorted((cost, it) for it, _ in shared.most_common(COMPARED) if (cost := _respelling(key, it)))[:FORMS]

    def _phrasings(self, tokens: Sequence[Token], place: int) -> Iterator[Edit]:
        """Words of several tokens, such as "to the left of", that start here and have a part wrong or missing."""
        for keys, text in list(self._phrases.get(tokens[place].key, {}).items())[:FORMS]:
            wanted = [key for key in keys if key != "-"]
            for last in range(place + max(0, len(keys) - 3), min(place + len(keys), len(tokens))):
                typed = [token.key[:LONGEST_WORD] for token in tokens[place : last + 1] if token.key != "-"]
                if cost := _respelling("".join(typed), "".join(wanted)):
                    said, risky = self._compared(typed, wanted)
                    if self._identify(said, keys):
                        yield Edit(tokens[place].start, tokens[last].end, text, cost, risky)

    def _compared(self, typed: list[str], wanted: list[str]) -> tuple[set[str], bool]:
        """The tokens of a phrase that were typed, if only misspelt, and whether anything typed is lost."""
        said, risky = set(), False
        for _, start, end, own_start, own_end in SequenceMatcher(None, typed, wanted).get_opcodes():
            old, new = "".join(typed[start:end]), "".join(wanted[own_start:own_end])
            if old == new or (old not in self._known and old and _respelling(old, new)):
                said.update(wanted[own_start:own_end])
                risky |= _may_be_affixed(old, new)
            else:
                risky |= bool(old)
        return said, risky

    def _identify(self, said: set[str], keys: tuple[str, ...]) -> bool:
        """Whether some tokens of a phrase tell it from those of other senses, as "the" does not tell "the fan"."""
        senses = self._senses[keys]
        rivals = (other for other, own in self._senses.items() if said.issubset(other) and senses.isdisjoint(own))
        return said.issuperset(set(keys) - {"-"}) or not any(rivals)


def _function_words(atn: Atn) -> list[str]:
    """The words that give no concept, name or number, most used first. An article may still give an attribute."""
    support: Counter[str] = Counter()
    for name in sorted(atn.networks):
        for arc in atn.networks[name]:
            if arc.kind is Kind.WORD and arc.action.act is not Act.CONCEPT:
                for word in atn.classes.get(arc.label, ()):
                    if word.spoken and (not word.meaning or is_symbol(word.meaning)):
                        support[word.text] += arc.support + 1
    return [text for text, _ in support.most_common()]


def _unaccented(key: str) -> str:
    return "".join(letter for letter in normalize("NFD", key) if not combining(letter))


def _pairs(key: str) -> list[str]:
    """Its pairs of neighbouring letters, by which misspellings are matched."""
    padded = f" {_unaccented(key)} "
    return list(dict.fromkeys(padded[start : start + 2] for start in range(len(padded) - 1)))


def _may_be_affixed(typed: str, known: str) -> bool:
    """As "unlock" is to "lock", and "kein" to "ein". A slip seldom adds two letters, or one at the start."""
    typed, known = _unaccented(typed), _unaccented(known)
    return len(typed) > len(known) + 1 or (len(typed) > len(known) and typed[:1] != known[:1])


def _respelling(typed: str, known: str) -> int | None:
    """Its cost, unless they are too unlike. Letters in a wrong order count for half, so "teh" is close to "the"."""
    matcher = SequenceMatcher(None, _unaccented(typed), _unaccented(known))
    if matcher.quick_ratio() < LIKENESS:
        return None
    likeness = (matcher.ratio() + matcher.quick_ratio()) / 2
    return RESPELL + round(RESPELL * (1 - likeness) / (1 - LIKENESS)) if likeness >= LIKENESS else None
