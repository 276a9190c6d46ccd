"""The parts that the words of commands play in agreement, and the ties between them.

In "stell den roten Stuhl", "Stuhl" is a head, "roten" a modifier and "den" a leader. The head is tied to both, and to
"stell", which governs them. A lesson is kept as its outline: its tokens, with a stand-in for each value that is copied.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from arcspeak_server.atn.value_rules import DIGITS, PLURAL, trait_of
from arcspeak_server.text import Spelling
from arcspeak_server.text.number_words import COUNT, ORDINAL

START, END = "^", "$"
NUMBER, TEXT = "<number>", "<text>"
"""How the kinds of counts and of free text begin. The key follows."""

_LONGEST_RUN = 5


class Part(StrEnum):
    PLAIN = "plain"
    HEAD = "head"
    """Says a value, which others may have to agree with."""
    MODIFIER = "modifier"
    """Says a value beside a head, and takes its ending from the words around it."""
    LEADER = "leader"
    """Has other forms, and comes before heads, as an article does."""
    TRAILER = "trailer"
    """Has other forms, and comes at any distance after a head, as a pronoun does."""


class Form(NamedTuple):
    """What is known of one token."""

    part: Part = Part.PLAIN
    kind: str = ""
    """Of the values that it says, such as `color`; empty for any other word."""
    ending: str = ""
    """With a hyphen before it, if its kind inflects. A count has its plural category here."""
    family: str = ""
    """A name that it shares with its other forms, if it has any."""
    others: tuple[str, ...] = ()
    """The forms that may take its place, as they are written. It has none if the meaning decides its form."""

    @property
    def is_count(self) -> bool:
        return self.kind.startswith(NUMBER)


class Tie(NamedTuple):
    """A head with one token that it may agree with, or with two that stand side by side."""

    head: str
    others: tuple[str, ...]
    follows: bool = False
    """Whether they come after the head."""


class Recent(NamedTuple):
    """What a sentence so far leaves for its next token to agree with."""

    run: tuple[str, ...] = (START,)
    """The last token that agrees with nothing, and those since."""
    head: str = ""
    before: str = ""
    """The last token but one."""


def category_of(number: Decimal, spelling: Spelling) -> str:
    language = spelling.numbers.language
    return "-" + trait_of(PLURAL if language else DIGITS, number, language)


def stand_ins(text: str, literal: str, key: str, spelling: Spelling) -> list[str]:
    """For a value that is copied: its kind, its ending and its style, as in `<number>hour:-few:digits 3`.

    The style ends as the value does, which a suffix may depend on. The words for one and two stand for themselves,
    since they agree with others.
    """
    readings = [] if literal.startswith('"') else spelling.numbers.read(text)
    if not readings:
        return [f"{TEXT}{key}::{''.join(filter(str.isalpha, text[-2:]))}"]
    number, kind = readings[0]
    style = "digits" if any(map(str.isdecimal, text)) else "words"
    if kind != COUNT:
        return [f"<{kind}>:{f'-{text[-1]}' * (kind == ORDINAL and style == 'words')}:{style}"]
    if style == "words" and literal in ("1", "2"):
        return spelling.word_keys(text)
    return [
        f"{NUMBER}{key}:{category_of(number, spelling)}:{style} {literal[-2:] if literal[-1] == '0' else literal[-1]}"
    ]


def unelided(keys: Sequence[str]) -> list[str]:
    """An apostrophe must not hide the two tokens that it joins from each other."""
    return [it for it in keys if it != "'"]


def form_of(key: str, forms: Mapping[str, Form]) -> Form:
    """Of a token or a stand-in."""
    if key in forms or key.count(":") < 2:
        return forms.get(key, Form())
    kind, ending, _ = key.rsplit(":", 2)
    return Form(Part.MODIFIER if ending and not kind.startswith(NUMBER) else Part.PLAIN, kind, ending)


def ties_of(recent: Recent, key: str, forms: Mapping[str, Form]) -> Iterator[Tie]:
    """Those that the next token makes."""
    part = form_of(key, forms).part
    if part is Part.HEAD:
        yield from (Tie(key, (it,)) for it in recent.run)
        yield from (Tie(key, it) for it in pairwise(recent.run) if form_of(it[0], forms).part is not Part.MODIFIER)
    elif part is Part.TRAILER and form_of(recent.run[-1], forms).is_count:
        yield Tie(recent.run[-1], (key,), follows=True)
    elif recent.head and (part is Part.TRAILER or (part is Part.MODIFIER and recent.head in recent.run)):
        yield Tie(recent.head, (key,), follows=True)


def with_token(recent: Recent, key: str, forms: Mapping[str, Form]) -> Recent:
    """A count or a leader is still in force after a value with no ending, as in "two large pizzas"."""
    form, run = form_of(key, forms), recent.run
    last = form_of(run[-1], forms)
    if form.part is Part.MODIFIER or (form.part is Part.LEADER and last.part not in (Part.MODIFIER, Part.HEAD)):
        return Recent((*run[1 - _LONGEST_RUN :], key), recent.head, run[-1])
    is_passed = form.part is Part.HEAD and not form.ending and (last.is_count or last.part is Part.LEADER)
    is_head = form.part is Part.HEAD or form.kind.startswith(TEXT)
    return Recent((run[-1], key) if is_passed else (key,), key if is_head else recent.head, run[-1])
