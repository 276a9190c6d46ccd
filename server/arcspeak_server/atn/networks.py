"""The augmented transition network: plain data that every learner writes and one parser and one generator run.

A call of a network builds (or says) one node of the meaning, from state 0 to a pop arc.

Registers carry agreement. Each call has its own. A register starts out able to take any value; every arc and word on
the path narrows it to the values that it lists, and the path fails when none is left. Setting and testing are thus one
operation, whose order does not matter, so it works the same in both directions. An arc may also ask
whether anything has narrowed a register yet, which lets slots come in any order and yet only once.

A grammar may instead leave agreement and order to tests, which `choices` describes.

Weights are natural logarithms. A reading's score is the sum over its arcs and words; higher is better.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import blake2b
from typing import NamedTuple

from arcspeak_server.atn.caution import Caution
from arcspeak_server.atn.choices import Choices, Test
from arcspeak_server.atn.compounds import Compound
from arcspeak_server.atn.concord import Form
from arcspeak_server.atn.names import Name
from arcspeak_server.atn.turns import Turns
from arcspeak_server.atn.value_rules import NumberRule, TextRule
from arcspeak_server.meaning import Link, Meaning
from arcspeak_server.text import Spelling

Registers = tuple[tuple[str, frozenset[str]], ...]
"""Register names, in order, each with the values that it may still take."""

ATTEMPT, ATTEMPTS = "attempt", ("first", "second", "third")
"""A register by which a start network keeps some of its arcs for sentences that the others cannot parse."""


class Lookahead(NamedTuple):
    """A test on the next token of the sentence, as for a/an: whether its key starts with one of `beginnings`."""

    beginnings: frozenset[str]
    wanted: bool


class Word(NamedTuple):
    """One member of a word class."""

    text: str
    """As it is written inside a sentence: one token, several, or none."""
    meaning: str = ""
    """The concept or literal that the arc's action uses; empty for a function word."""
    registers: Registers = ()
    lookaheads: tuple[Lookahead, ...] = ()
    weight: float = 0.0
    guessed: bool = False
    """Formed by analogy: no lesson has this form in this use."""
    spoken: bool = True
    """False for a form that is understood but never said."""
    doubt: str = ""
    """The choice that the lessons leave open here, in the user's words. A result that uses the word is unsure."""


class OpenValue(NamedTuple):
    """Stands in for a word class where a literal is copied between sentence and meaning."""

    kind: str
    """`integer` (whole numbers only), `number` (as written: 3 or 3.5), `float` (3 means 3.0) or `text` (a string)."""
    casing: str = ""
    """How text is recased on its way into the meaning: `lower`, `title`, or empty to keep it as written."""
    barred: frozenset[str] = frozenset()
    """Token keys that the text may not contain, or literals that the number may not be."""
    token_weight: float = 0.0
    """Added for each token of the text."""
    rule: NumberRule | TextRule | None = None
    traits: tuple[tuple[str, str], ...] = ()
    """With a rule: registers, each with the trait of the value that narrows it, such as its plural category."""


class Kind(StrEnum):
    WORD = "word"
    """Takes a member of the word class `label`, or an open value."""
    PUSH = "push"
    """Calls the network `label`."""
    JUMP = "jump"
    POP = "pop"


class Act(StrEnum):
    NONE = "none"
    """On a push arc, the called network goes on with the caller's node."""
    CONCEPT = "concept"
    """Word or jump: gives the node its concept, which is the word's meaning or else `value`."""
    ATTRIBUTE = "attribute"
    """Word or jump: sets the attribute `link.role` to the word's meaning, the open value, or else `value`."""
    ATTACH = "attach"
    """Push: the called network builds a new node, joined to this one by `link`."""
    HOLD = "hold"
    """Push: the called network builds a displaced node, held under the name `value` for the whole of this call."""
    GAP = "gap"
    """Jump: joins by `link` the node that this call or the nearest caller holds under `value`. It is taken once."""
    SHARE = "share"
    """Jump: joins by `link` the node found by following `route` from this one, as in control and reflexives."""
    IMPLY = "imply"
    """Jump: joins by `link` an unsaid node with the concept `value`, which must pass the tests of network `label`."""


class Action(NamedTuple):
    """What an arc adds to the meaning when parsing, and uses up when generating."""

    act: Act = Act.NONE
    link: Link = Link("")
    value: str = ""
    route: tuple[Link, ...] = ()


@dataclass(frozen=True, slots=True)
class Arc:
    source: int
    kind: Kind
    target: int = 0
    """Unused on a pop arc."""
    label: str = ""
    action: Action = Action()
    open_value: OpenValue | None = None
    registers: Registers = ()
    sends: Registers = ()
    """Push: narrows the called network's registers."""
    agrees: tuple[tuple[str, str], ...] = ()
    """Push: pairs of a register here and one of the called network, which must take the same value."""
    weight: float = 0.0
    biases: Mapping[str, float] = field(default_factory=dict)
    """Word: added to the weight, by the word's meaning."""
    support: int = 0
    """How many times the lessons take this arc."""
    lessons: tuple[int, ...] = ()
    """The first few of those lessons, by position in the learner's own order of them."""
    slot: str = ""
    """In a network with tests: the name by which they know what this arc takes."""
    given: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    """Registers that must have been narrowed before this arc, and those that must not have been."""
    spoken: bool = True
    """False for an arc that only the parser takes."""
    guessed: bool = False
    doubt: str = ""
    """As for a word."""


class Pair(NamedTuple):
    sentence: str
    meaning: Meaning


@dataclass(frozen=True, eq=False)
class Atn:
    """A whole grammar. It is never changed once built: the engine keeps tables compiled from it."""

    start: str
    networks: Mapping[str, tuple[Arc, ...]]
    classes: Mapping[str, tuple[Word, ...]]
    spelling: Spelling = field(default_factory=Spelling)
    rote: tuple[Pair, ...] = ()
    """Lessons that the networks do not cover, understood and spoken whole, ahead of any other result."""
    refuted: tuple[Pair, ...] = ()
    """Pairs that are never understood or spoken, whatever the networks allow. With `IMPOSSIBLE`, whole meanings."""
    choices: Mapping[str, Choices] = field(default_factory=dict)
    """The tests of each network that builds a node; empty in a grammar that uses registers."""
    features: Mapping[str, Test] = field(default_factory=dict)
    """Registers that are worked out from a phrase's others, such as the gender that nouns and pronouns share."""
    taught: Mapping[str, str] = field(default_factory=dict)
    """By `digest_of` a lesson's meaning, its sentence, where the networks would rank another right wording first."""
    schema: str = ""
    """The JSON Schema, given or induced, that every result keeps to. With one, a reading must also be clearly best."""
    compounds: Mapping[str, tuple[Compound, ...]] = field(default_factory=dict)
    """By key, the ways in which its values are said in several terms."""
    caution: Caution = field(default_factory=Caution)
    outlines: tuple[tuple[str, ...], ...] = ()
    """Where a meaning has many wordings: the tokens of the lessons, by which Speak revises and judges them."""
    turns: Turns = field(default_factory=dict)
    reads_back: bool = False
    """Whether Speak must parse each sentence to be sure that it is understood as it is meant."""
    edition: int = 0
    """Which edition of the default learner wrote it; 0 for the first, and for any other learner."""
    vocabulary: tuple[Name, ...] = ()
    """Words that were taught alone, and stand beside the networks. Of several for one value, the first is said."""
    barred: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """By word class, the values of vocabulary that verdicts keep out of it."""
    induced: bool = False
    """Whether the schema was made from the lessons, so that names may add to its lists of values."""
    forms: Mapping[str, Form] = field(default_factory=dict)
    """With `outlines`: the kinds and the other forms of tokens."""
    confirmed: tuple[tuple[str, ...], ...] = ()
    """Like `outlines`, of the sentences that had a yes. They are precedents too, but no fair sample."""


IMPOSSIBLE = ""
"""The sentence of a refuted pair whose meaning cannot be, in any wording."""


def digest_of(meaning: Meaning) -> str:
    return blake2b(meaning.key.encode(), digest_size=10).hexdigest()
