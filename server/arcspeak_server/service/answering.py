"""Understand, Speak, Paraphrase and Translate, singly and in batches.

Each is a task: it reads its grammars once, and then answers one input or many from those revisions.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from arcspeak.v1 import language_pb2 as pb
from arcspeak.v1 import meaning_pb2
from arcspeak_server.atn import Answer, Result, speak, understand
from arcspeak_server.atn.complete.blame import Blamer
from arcspeak_server.atn.mentions import Mentions
from arcspeak_server.errors import ConflictError, InvalidInputError, LimitError
from arcspeak_server.meaning import Link, Meaning, unfold
from arcspeak_server.service import limits
from arcspeak_server.service.calls import Call, refusal_for
from arcspeak_server.service.confidence import Standard
from arcspeak_server.service.guards import generalization_message, guard_of
from arcspeak_server.service.models import read_leniently
from arcspeak_server.service.names import with_call_names
from arcspeak_server.service.notations import given, read_meaning
from arcspeak_server.service.provisional import Sources
from arcspeak_server.service.results import add_failure, add_result
from arcspeak_server.store import Revision, Store

if TYPE_CHECKING:
    from arcspeak_server.meaning.cd import Dictionary

PARAPHRASES = 10
"""The default number of results for Paraphrase."""

SPARE_READINGS = 3
"""The further readings that are sought where a CD dictionary may find the first ones inconceivable."""


class _Task(ABC):
    """One call. `input` is the field of the request that holds its sentence or meaning."""

    input: ClassVar[str] = "sentence"
    response: ClassVar[Any]
    batch_response: ClassVar[Any]
    default_limit: ClassVar[int] = 1

    def __init__(self, store: Store, request: Any, call: Call, sources: Sources) -> None:
        self.store, self.sources = store, sources
        self.request = request
        self.check = call.check
        self.blamer = Blamer(call.check)
        self.limit = limits.within(request.limit or self.default_limit, limits.RESULTS, "the number of results")
        self.explain: bool = request.explain
        self.standard = Standard(request.lenient, request.min_confidence).checked()
        self.notations = tuple(request.notations)
        self.source, self.target = self._stored = self.grammars()
        if request.names:
            self.source, self.target = with_call_names(*self._stored, request.names)
        if meaning_pb2.NOTATION_CD in self.notations:
            _need_cd(self.target)

    def grammars(self) -> tuple[Revision, Revision]:
        """The one that understands and the one that speaks."""
        grammar = self.sources.read(self.request.grammar, self.request.revision)
        return grammar, grammar

    def start(self, response_type: Any) -> Any:
        return response_type(revision=self.source.number)

    @abstractmethod
    def answer(self, item: Any, reply: Any) -> None: ...

    @classmethod
    def single(cls, store: Store, request: Any, call: Call) -> Any:
        return Sources(store, call).answer(lambda sources: cls(store, request, call, sources)._single())

    def _single(self) -> Any:
        response = self.start(self.response)
        self.answer(getattr(self.request, self.input), response)
        response.provisional = self.sources.is_provisional
        return response

    @classmethod
    def batch(cls, store: Store, request: Any, call: Call) -> Any:
        items = getattr(request, f"{cls.input}s")
        limits.within(len(items), limits.BATCH_ITEMS, "the number of items in the batch")
        return Sources(store, call).answer(lambda sources: cls(store, request.common, call, sources)._batch(items))

    def _batch(self, items: Sequence[Any]) -> Any:
        response = self.start(self.batch_response)
        results = 0
        for item in items:
            self.check()
            reply = response.items.add()
            try:
                self.answer(item, reply)
            except (InvalidInputError, LimitError) as error:
                code, message = refusal_for(error).args
                reply.CopyFrom(pb.BatchItem(status=pb.Status(code=code.value[0], message=message)))
            results += len(reply.results)
            if results > limits.BATCH_RESULTS:
                raise LimitError("the number of results in the batch", limits.BATCH_RESULTS)
        for reply in response.items if self.sources.is_provisional else ():
            reply.provisional = True
        return response

    def readings(self, sentence: str, reply: Any, limit: int) -> tuple[Result, ...]:
        """Understand with the source, and note in the reply any failure or ambiguity."""
        dictionary = _cd_dictionary(self.source) if self.source.atn.edition else None
        wanted = limit + SPARE_READINGS * bool(dictionary)
        if self.request.lenient:
            model = partial(self.sources.model, self.source, sentence)
            answer = read_leniently(self.source, sentence, model, wanted, self.explain, self.check)
        else:
            answer = understand(self.source.atn, sentence, limit=wanted, explain=self.explain, check=self.check)
        if answer.failure:
            answer = answer._replace(failure=self.blamer.blamed(self.source.atn, sentence, answer.failure))
        if dictionary:
            from arcspeak_server.atn.events import conceivable

            answer = conceivable(answer, dictionary)
            answer = answer._replace(results=answer.results[:limit])
        answer = self.standard.applied(answer, limit)
        self.wait_unless_sound(sentence, answer)
        reply.ambiguous = answer.ambiguous
        add_failure(reply, answer.failure, self.source.name, speaking=False)
        return answer.results

    def wait_unless_sound(self, given: str | Meaning | None, answer: Answer) -> None:
        """If it came from a draft, checks the source's answer to a sentence, or the target's to a meaning or an
        event."""
        speaking = not isinstance(given, str)
        grammar, is_plain = self.target if speaking else self.source, self.limit == 1 and not self.explain
        self.sources.wait_unless_sound(grammar, given if is_plain else None, answer, speaking=speaking)

    def add(self, reply: Any, result: Result, reading: Result | None = None) -> Any:
        """`reading` is what a spoken result was made from, whose generalizations it inherits."""
        message = add_result(reply, result, self.notations, self.target.dictionary)
        if self.explain:
            source, target = self._stored  # a guard is kept, so it must not see the call's names
            untested = guard_of(self.store, target).untested(result, self.check)
            if reading:
                untested = [*guard_of(self.store, source).untested(reading, self.check), *untested]
            message.untested = bool(untested)
            message.generalizations.extend({it.id: generalization_message(it) for it in untested}.values())
        return message


class Understanding(_Task):
    response, batch_response = pb.UnderstandResponse, pb.BatchUnderstandResponse

    def answer(self, item: str, reply: Any) -> None:
        for reading in self.readings(item, reply, self.limit):
            self.add(reply, reading)


class Speaking(_Task):
    input = "meaning"
    response, batch_response = pb.SpeakResponse, pb.BatchSpeakResponse

    def answer(self, item: meaning_pb2.Meaning, reply: Any) -> None:
        notation, value = given(item)
        if notation == "cd":
            answer = self._describe(value, reply)
            self.wait_unless_sound(None, answer)
        else:
            meaning = read_meaning(notation, value)
            mention = self._mention(meaning)
            answer = speak(
                self.target.atn, meaning, limit=self.limit, mention=mention, explain=self.explain, check=self.check
            )
            answer = self.standard.applied(answer, self.limit)
            self.wait_unless_sound(meaning, answer)
            for result in answer.results:
                self.add(reply, result)
        add_failure(reply, answer.failure, self.target.name, speaking=True)

    def _mention(self, meaning: Meaning) -> Sequence[int]:
        mention = self.request.mention
        if mention and max(mention) >= len(meaning.concepts):
            last = len(meaning.concepts) - 1
            raise InvalidInputError(f"the order of mention has node {max(mention)}, but the nodes are 0 to {last}")
        return tuple(dict.fromkeys(mention)) if mention else ()

    def _describe(self, event: meaning_pb2.Cd, reply: Any) -> Answer:
        from arcspeak_server.atn.events import speak_event
        from arcspeak_server.service.events import read_event

        dictionary = _need_cd(self.target)
        told = speak_event(
            self.target.atn, read_event(event), dictionary, limit=self.limit, explain=self.explain, check=self.check
        )
        omitted = {it.sentence: parts for it, parts in zip(told.answer.results, told.omitted, strict=True)}
        answer = self.standard.applied(told.answer, self.limit)
        for result in answer.results:
            self.add(reply, result).omitted.extend(omitted.get(result.sentence, ()))
        return answer


class Paraphrasing(_Task):
    response, batch_response = pb.ParaphraseResponse, pb.BatchParaphraseResponse
    default_limit = PARAPHRASES

    def answer(self, item: str, reply: Any) -> None:
        for reading in self.readings(item, reply, 1):
            atn = self.target.atn
            answer = speak(atn, reading.meaning, limit=self.limit + 1, explain=self.explain, check=self.check)
            answer = self.standard.applied(answer, self.limit + 1, reading)
            self.wait_unless_sound(None, answer)
            own = atn.spelling.keys(item)
            for result in sorted(answer.results, key=lambda it: atn.spelling.keys(it.sentence) == own)[: self.limit]:
                self.add(reply, result, reading)
            add_failure(reply, answer.failure, self.target.name, speaking=True)


class Translating(_Task):
    response, batch_response = pb.TranslateResponse, pb.BatchTranslateResponse

    def grammars(self) -> tuple[Revision, Revision]:
        read, request = self.sources.read, self.request
        return read(request.source, request.revision), read(request.target, request.target_revision)

    def start(self, response_type: Any) -> Any:
        return response_type(revision=self.source.number, target_revision=self.target.number)

    def answer(self, item: str, reply: Any) -> None:
        """The best reading's wordings come first; those of other readings follow if more are wanted."""
        found: dict[str, tuple[Result, Result]] = {}
        for reading in self.readings(item, reply, self.limit):
            answer = self._carry(reading, self.source, self.target, self.limit, self.explain)
            answer = self.standard.applied(answer, self.limit, reading)
            self.wait_unless_sound(reading.meaning, answer)
            if answer.failure and not found:
                add_failure(reply, answer.failure, self.target.name, speaking=True)
                return
            for result in _in_one_order(answer.results):
                found.setdefault(result.sentence, (result, reading))
            if len(found) >= self.limit:
                break
        for result, reading in list(found.values())[: self.limit]:
            message = self.add(reply, result, reading)
            if self.request.round_trip:
                message.round_trip.CopyFrom(self._round_trip(result.sentence, reading.meaning))

    def _carry(self, reading: Result, source: Revision, target: Revision, limit: int, explain: bool) -> Answer:
        """Say a reading in another grammar: through its event, if both have Conceptual Dependency dictionaries."""
        options: dict[str, Any] = {"limit": limit, "mention": reading.mention, "explain": explain, "check": self.check}
        if (theirs := _cd_dictionary(source)) and (ours := _cd_dictionary(target)):
            from arcspeak_server.atn.events import translate

            return translate(target.atn, reading.meaning, theirs, ours, **options)
        return speak(target.atn, reading.meaning, **options)

    def _round_trip(self, translation: str, sent: Meaning) -> pb.RoundTrip:
        self.sources.wait_for_drafts()
        standard = self.standard._replace(min_confidence=0)
        for reading in standard.applied(understand(self.target.atn, translation, check=self.check), 1).results:
            for back in standard.applied(self._carry(reading, self.target, self.source, 1, False), 1).results:
                return pb.RoundTrip(sentence=back.sentence, survived=back.meaning == sent)
        return pb.RoundTrip()


def _in_one_order(wordings: tuple[Result, ...]) -> Sequence[Result]:
    """The generator puts first the order of mention nearest to the source's. Other orders would be paraphrases."""
    if len(wordings) < 2:
        return wordings
    orders = [_order_of_roles(wording) if wording.mention else None for wording in wordings]
    kept = next(filter(None, orders), None)
    return [wording for wording, order in zip(wordings, orders, strict=True) if order in (kept, None)]


def _order_of_roles(wording: Result) -> list[list[Link]]:
    """For each node, the roles of its children as the sentence names them. Where its own word stands is no part."""
    tree = unfold(wording.meaning)
    ranks = Mentions(tree, wording.mention).ranks
    return [[link for link, _ in sorted(children, key=lambda it: ranks[it[1]])] for children in tree.children]


def _cd_dictionary(grammar: Revision) -> "Dictionary | None":
    if not grammar.dictionary:
        return None
    from arcspeak_server.service.events import dictionary_in

    return dictionary_in(grammar.dictionary)


def _need_cd(grammar: Revision) -> "Dictionary":
    if dictionary := _cd_dictionary(grammar):
        return dictionary
    raise ConflictError(f"the grammar {grammar.name!r} has no Conceptual Dependency dictionary")
