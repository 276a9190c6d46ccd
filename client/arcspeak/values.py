"""The plain values that the client takes and gives.

Each mirrors the message of the same name in proto/arcspeak/v1, whose comments describe the fields.
tests/client/test_values.py checks their names, types and defaults against the protos.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from arcspeak.errors import ArcspeakError

Notation = Literal["penman", "json", "graph", "ham", "cd"]


@dataclass(frozen=True)
class Edge:
    source: int = 0
    role: str = ""
    target: int = 0


@dataclass(frozen=True)
class Attribute:
    node: int = 0
    role: str = ""
    literal: str = ""


@dataclass(frozen=True)
class Graph:
    concepts: tuple[str, ...] = ()
    edges: tuple[Edge, ...] = ()
    attributes: tuple[Attribute, ...] = ()


@dataclass(frozen=True)
class Proposition:
    name: str = ""
    origin: str = ""
    subject: str = ""
    word: str = ""
    object: str = ""


@dataclass(frozen=True)
class Ham:
    text: str = ""
    propositions: tuple[Proposition, ...] = ()
    main: str = ""


@dataclass(frozen=True)
class Range:
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Fact:
    thing: str = ""
    name: str = ""
    other: str = ""
    value: Range | None = None


@dataclass(frozen=True)
class Act:
    name: str = ""
    actor: str = ""
    object: str = ""
    goal: str = ""
    source: str = ""
    instrument: str = ""
    time: Range | None = None
    results: tuple[Fact, ...] = ()


@dataclass(frozen=True)
class Cd:
    text: str = ""
    acts: tuple[Act, ...] = ()
    things: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    display: str = ""


@dataclass(frozen=True)
class Meaning:
    """A meaning in PENMAN, which is its `str()`, in JSON if it is a record, and in each notation that was asked for."""

    penman: str = ""
    json: dict[str, Any] | None = field(default=None, hash=False)
    graph: Graph | None = None
    ham: Ham | None = None
    cd: Cd | None = None

    def __str__(self) -> str:
        return self.penman


MeaningLike = str | Mapping[str, Any] | Meaning | Graph | Ham | Cd
"""A string is PENMAN, or JSON if it starts with a brace. A mapping is a JSON object."""


@dataclass(frozen=True)
class Lesson:
    sentence: str = ""
    meaning: MeaningLike | None = ""
    """None teaches that the sentence means nothing here."""
    forced: bool = False
    origin: str = ""
    id: int = 0
    generalized: bool = False


LessonLike = Lesson | tuple[str, MeaningLike | None]


@dataclass(frozen=True)
class Change:
    kind: str = ""
    description: str = ""
    sentence: str = ""


@dataclass(frozen=True)
class Generalization:
    id: str = ""
    kind: str = ""
    description: str = ""
    state: str = ""
    lessons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verdict:
    sentence: str = ""
    meaning: MeaningLike = ""
    correct: bool | None = None
    correction: str = ""
    id: int = 0
    impossible: bool = False


@dataclass(frozen=True)
class Probe:
    id: str = ""
    sentence: str = ""
    meaning: Meaning = Meaning()
    generalization: Generalization = Generalization()
    wants_correction: bool = False

    def verdict(self, correct: bool | None, correction: str = "") -> Verdict:
        """The answer to this probe: None abstains, and `correction` is the right wording.

        If the probe has no sentence, there is nothing to be right or wrong, and only the correction counts.
        """
        return Verdict(self.sentence, self.meaning, correct if self.sentence else None, correction)

    def impossible(self) -> Verdict:
        """The answer that the meaning itself cannot be, however it is worded."""
        return Verdict("", self.meaning, False, impossible=True)


@dataclass(frozen=True)
class Progress:
    stage: str = ""
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class Overlap:
    lesson: Lesson = Lesson()
    known: Lesson = Lesson()


@dataclass(frozen=True)
class Update:
    grammar: str = ""
    revision: int = 0
    lessons_added: int = 0
    verdicts_added: int = 0
    changes: tuple[Change, ...] = ()
    probes: tuple[Probe, ...] = ()
    contradictions: tuple[Verdict, ...] = ()
    lessons_removed: int = 0
    lessons_repeated: int = 0
    repeats: tuple[Overlap, ...] = ()
    lessons_ambiguous: int = 0
    ambiguities: tuple[Overlap, ...] = ()
    trace: str = ""
    outdated: bool = False
    provisional: bool = False


@dataclass(frozen=True)
class RoundTrip:
    sentence: str = ""
    survived: bool = False


@dataclass(frozen=True)
class Alignment:
    text: str = ""
    start: int = 0
    end: int = 0
    node: int = 0
    role: str = ""
    pointer: str = ""


@dataclass(frozen=True)
class Step:
    network: str = ""
    arc: int = 0
    node: int = 0
    start: int = 0
    end: int = 0


@dataclass(frozen=True)
class Result:
    sentence: str = ""
    meaning: Meaning = Meaning()
    score: float = 0.0
    mention: tuple[int, ...] = ()
    untested: bool | None = None
    guesses: tuple[str, ...] = ()
    confidence: float = 0.0
    omitted: tuple[str, ...] = ()
    round_trip: RoundTrip | None = None
    alignment: tuple[Alignment, ...] = ()
    steps: tuple[Step, ...] = ()
    generalizations: tuple[Generalization, ...] = ()


@dataclass(frozen=True)
class Failure:
    kind: str = ""
    """`unknown_words`, `ungrammatical`, `unsayable`, `unsure` or `refuted`."""
    message: str = ""
    grammar: str = ""
    unknown_words: tuple[str, ...] = ()
    position: int = 0
    expected: tuple[str, ...] = ()
    unsayable: tuple[str, ...] = ()
    probe: Probe | None = None
    suggestions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Offer:
    sentence: str = ""
    text: str = ""


@dataclass(frozen=True)
class OpenValue:
    kind: str = ""
    key: str = ""


@dataclass(frozen=True)
class Completion:
    """The reply to Complete. It has a failure only if the prefix begins no sentence."""

    results: tuple[Offer, ...] = ()
    open_values: tuple[OpenValue, ...] = ()
    failure: Failure | None = None
    revision: int = 0
    whole: bool = False
    more: bool = False
    provisional: bool = False


@dataclass(frozen=True)
class Answer:
    """The reply to Understand, Speak, Paraphrase or Translate: results, best first, or else a failure."""

    results: tuple[Result, ...] = ()
    ambiguous: bool = False
    failure: Failure | None = None
    revision: int = 0
    target_revision: int = 0
    error: ArcspeakError | None = None
    """In a batch only: what the single call would have raised."""
    provisional: bool = False


@dataclass(frozen=True)
class Finding:
    kind: str = ""
    description: str = ""
    sentence: str = ""
    meaning: Meaning = Meaning()


@dataclass(frozen=True)
class Grammar:
    name: str = ""
    revision: int = 0
    learner: str = ""
    description: str = ""
    options: tuple[str, ...] = ()
    bundled: bool = False
    lesson_count: int = 0
    dictionary: str = ""
    networks: str = ""
    schema: str = ""
    language: str = ""
    digest: str = ""
    outdated: bool = False


@dataclass(frozen=True)
class Revision:
    number: int = 0
    created: str = ""
    summary: str = ""
    lesson_count: int = 0


@dataclass(frozen=True)
class Comparison:
    """The reply to CompareRevisions."""

    before: int = 0
    after: int = 0
    lessons_added: tuple[Lesson, ...] = ()
    lessons_removed: tuple[Lesson, ...] = ()
    verdicts_added: tuple[Verdict, ...] = ()
    verdicts_removed: tuple[Verdict, ...] = ()
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Erasure:
    grammar: str = ""
    revision: int = 0
    lessons: int = 0
    verdicts: int = 0


@dataclass(frozen=True)
class Contents:
    lessons: tuple[Lesson, ...] = ()
    lesson_count: int = 0
    verdicts: tuple[Verdict, ...] = ()
    verdict_count: int = 0
    settings: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.lesson_count or self.verdict_count or self.settings)


@dataclass(frozen=True)
class Sync:
    update: Update = Update()
    changed: bool = False
    added: Contents = Contents()
    removed: Contents = Contents()
    elsewhere: Contents = Contents()
    edits: Contents = Contents()
