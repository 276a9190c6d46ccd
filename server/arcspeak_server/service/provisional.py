"""Which answers may be given before a revision is wholly learned, and which wait for it.

What was taught is answered at once. So, on a server, is whatever a draft can answer, unless there is reason to think
that the settled revision will answer otherwise. Every such reply is marked `provisional`. A call that pins a revision
always waits, so it always gets the same answer.
"""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from arcspeak_server.atn import Answer
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning import Meaning
from arcspeak_server.service.calls import Call
from arcspeak_server.service.drafts import read_settled, settled
from arcspeak_server.service.models import earlier_model, model_of
from arcspeak_server.store import Meaningless, Revision, Store
from arcspeak_server.text import tidy

if TYPE_CHECKING:
    from arcspeak_server.lenient.model import Model

T = TypeVar("T")

MOST_UNLEARNED = 0.2
"""Networks or a model that lack more than this share of the lessons answer only for what was taught."""
PATIENCE = 0.5
"""The share of its time that a call spends waiting, before it takes a provisional answer after all."""


class _UnsettledError(Exception):
    """A draft cannot give the answer."""


class Sources:
    """The revisions that one call answers from.

    The call first tries with any drafts as they are. To wait is to raise `_UnsettledError`, at which `answer` has the
    drafts settled and does the work again.
    """

    __slots__ = ("_call", "_drafts", "_pinned", "_settled", "_store", "_until", "_used_earlier_model", "is_provisional")

    def __init__(self, store: Store, call: Call) -> None:
        self._store, self._call = store, call
        self._drafts: list[Revision] = []
        self._settled: dict[str, Revision] = {}
        self._pinned: set[str] = set()
        self._until: float | None = None
        self._used_earlier_model = self.is_provisional = False

    def answer(self, work: Callable[["Sources"], T]) -> T:
        """Does the work, and does it again if it has to wait."""
        try:
            return work(self)
        except (_UnsettledError, InvalidInputError):
            if not self._drafts:
                raise
        for draft in self._drafts:
            self._settled[draft.name] = self._waited_for(draft)
        self._drafts, self.is_provisional = [], False
        return work(self)

    def read(self, name: str, number: int) -> Revision:
        """Number 0 is the latest revision, which may be a draft."""
        if number:
            revision = read_settled(self._store, name, number, self._call)
            self._pinned.add(revision.stamp)
            return revision
        revision = self._settled.get(name) or self._store.read(name, number)
        if revision.draft:
            self.is_provisional = True
            self._drafts += [revision] * (name not in self._settled)
            if self._call.background:
                self._call.background.notice(revision)
        return revision

    def wait_unless_sound(
        self, grammar: Revision, given: str | Meaning | None, answer: Answer, *, speaking: bool
    ) -> None:
        """Has the call wait, unless a draft's answer will do.

        `given` is the sentence or meaning, if only its best result matters. It is None if the caller wants more, for
        which a lesson or a verdict cannot vouch.
        """
        used_earlier_model, self._used_earlier_model = self._used_earlier_model, False
        if not (grammar.draft and self._drafts):
            return
        is_found = used_earlier_model or bool(answer.results and not answer.results[0].guesses)
        is_amiss = grammar.draft.missaid if speaking else grammar.draft.misread
        if is_found and self._call.background and not is_amiss and _is_few(grammar.draft.writes, grammar):
            return
        if given is None or not self._is_as_taught(grammar, given, answer, is_found):
            raise _UnsettledError

    def wait_for_drafts(self) -> None:
        """Has the call wait for any draft that it has read."""
        if self._drafts:
            raise _UnsettledError

    def model(self, grammar: Revision, sentence: str) -> "Model | None":
        """The revision's lenient model, or while that is being learned, an earlier one's. None is to read strictly."""
        background, own = self._call.background, partial(model_of, self._store, grammar)
        earlier = None if grammar.stamp in self._pinned else earlier_model(self._store, grammar)
        if earlier is None and not grammar.draft:
            return own(self._call.check)
        is_enough = earlier and background and _is_few(earlier.added, grammar) and not earlier.lacks_a_word_of(sentence)
        if not (is_enough or list(self._taught(grammar, sentence))):
            self.wait_for_drafts()
            if not grammar.draft and (model := self._in_time(own)):
                return model
        if background:
            background.notice(grammar)
        self.is_provisional, self._used_earlier_model = True, earlier is not None
        return earlier.model if earlier else None

    def _is_as_taught(self, grammar: Revision, given: str | Meaning, answer: Answer, is_found: bool) -> bool:
        """Whether a lesson or a verdict has this very input, and so settles the answer. A refusal needs one that
        denies."""
        kinds = set(self._taught(grammar, given))
        is_refused = answer.failure is not None and (isinstance(given, str) or answer.failure.refuted)
        return bool(kinds) if is_found else is_refused and False in kinds

    def _taught(self, grammar: Revision, given: str | Meaning) -> Iterator[bool]:
        """For each lesson or verdict with this sentence or meaning, whether it affirms it."""
        taught, wanted = self._store.taught(grammar), tidy(given).casefold() if isinstance(given, str) else None
        lessons = taught.lessons_saying(given) if isinstance(given, str) else taught.lessons
        for it in (*lessons.values(), *taught.verdicts.values()):
            if isinstance(it, Meaningless):
                yield from [False] * (tidy(it.sentence).casefold() == wanted)
            elif it.meaning == given if wanted is None else tidy(it.sentence).casefold() == wanted:
                yield getattr(it, "correct", True)

    def _waited_for(self, draft: Revision) -> Revision:
        if background := self._call.background:
            return background.wait_for_latest(draft, self._call.check, self._deadline()) or draft
        return settled(self._store, draft, self._call.progress())

    def _in_time(self, load: Callable[[Callable[[], None]], T]) -> T | None:
        """None if the call runs out of `PATIENCE` first."""

        def check() -> None:
            self._call.check()
            if time.monotonic() >= self._deadline():
                raise _UnsettledError

        try:
            return load(check)
        except _UnsettledError:
            return None

    def _deadline(self) -> float:
        if self._until is None:
            seconds = self._call.remaining()
            self._until = time.monotonic() + PATIENCE * (math.inf if seconds is None else seconds)
        return self._until


def _is_few(writes: int, grammar: Revision) -> bool:
    """Whether so many lessons that are not yet learned leave a grammar fit to answer for others."""
    return writes <= MOST_UNLEARNED * (grammar.lesson_count - len(grammar.atn.vocabulary))
