"""The calls that use a grammar: understand, speak, paraphrase and translate, singly and in batches; complete."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict, Unpack

from arcspeak._calls import Caller, call
from arcspeak._wire import chunks, decode, encode_meaning, encode_names, encode_notations
from arcspeak.errors import InvalidRequestError
from arcspeak.values import Answer, Completion, MeaningLike, Notation


class Options(TypedDict, total=False):
    revision: int
    """Pins a revision. Default: the latest."""
    limit: int
    """The most results. Default: 1, or 10 for a paraphrase."""
    notations: Sequence[Notation]
    """Notations wanted beside PENMAN."""
    explain: bool
    """Asks for each result's alignment, arcs and generalizations."""
    lenient: bool
    """Allows results that skip or guess, and say so in their `guesses`."""
    min_confidence: float
    """From 0 to 1. An answer with no result as confident as this fails as `unsure`."""
    names: Mapping[str, Mapping[str, Any]] | str
    """Wordings and their values for each key, for this call alone: `{"room": {"boot room": "r17"}}`, or its JSON."""
    timeout: float | None
    """Seconds. Default: the client's."""


class SpeakOptions(Options, total=False):
    mention: Sequence[int]
    """A `Result.mention`, to name things in that order."""


class TranslateOptions(Options, total=False):
    target_revision: int
    round_trip: bool
    """Also translates each result back."""


class LanguageCalls(Caller):
    @call
    async def understand(self, grammar: str, sentence: str, **options: Unpack[Options]) -> Answer:
        """The meanings of a sentence."""
        return await self._one("Understand", grammar=grammar, sentence=sentence, **options)

    @call
    async def speak(self, grammar: str, meaning: MeaningLike, **options: Unpack[SpeakOptions]) -> Answer:
        """Sentences that say all of a meaning, or that are true of a `Cd` event."""
        return await self._one("Speak", grammar=grammar, meaning=encode_meaning(meaning), **options)

    @call
    async def paraphrase(self, grammar: str, sentence: str, **options: Unpack[Options]) -> Answer:
        """Other sentences with the same meaning, and then the sentence's own wording."""
        return await self._one("Paraphrase", grammar=grammar, sentence=sentence, **options)

    @call
    async def translate(self, source: str, target: str, sentence: str, **options: Unpack[TranslateOptions]) -> Answer:
        """The sentence in the target grammar's language."""
        return await self._one("Translate", source=source, target=target, sentence=sentence, **options)

    @call
    async def complete(
        self,
        grammar: str,
        prefix: str = "",
        *,
        limit: int = 10,
        revision: int = 0,
        names: Mapping[str, Mapping[str, Any]] | str = "",
        timeout: float | None = None,
    ) -> Completion:
        """The words that can follow a half-typed sentence, and still lead to one that is understood."""
        fields = {"prefix": prefix, "limit": limit, "revision": revision, "names": encode_names(names)}
        return decode(Completion, await self._unary("Complete", timeout, grammar=grammar, **fields))

    @call
    async def understand_batch(
        self, grammar: str, sentences: Iterable[str], **options: Unpack[Options]
    ) -> list[Answer]:
        """An answer for each of any number of inputs, all from one revision. A bad input has an `Answer.error`."""
        return await self._many("BatchUnderstand", "sentences", sentences, grammar=grammar, **options)

    @call
    async def speak_batch(
        self, grammar: str, meanings: Iterable[MeaningLike], **options: Unpack[Options]
    ) -> list[Answer]:
        """`speak`, as `understand_batch` is `understand`."""
        return await self._many("BatchSpeak", "meanings", meanings, grammar=grammar, **options)

    @call
    async def paraphrase_batch(
        self, grammar: str, sentences: Iterable[str], **options: Unpack[Options]
    ) -> list[Answer]:
        """`paraphrase`, as `understand_batch` is `understand`."""
        return await self._many("BatchParaphrase", "sentences", sentences, grammar=grammar, **options)

    @call
    async def translate_batch(
        self, source: str, target: str, sentences: Iterable[str], **options: Unpack[TranslateOptions]
    ) -> list[Answer]:
        """`translate`, as `understand_batch` is `understand`."""
        return await self._many("BatchTranslate", "sentences", sentences, source=source, target=target, **options)

    async def _one(self, name: str, timeout: float | None = None, **fields: Any) -> Answer:
        return decode(Answer, await self._unary(name, timeout, **_encoded(fields)))

    async def _many(
        self, name: str, key: str, inputs: Iterable[Any], timeout: float | None = None, **common: Any
    ) -> list[Answer]:
        if isinstance(inputs, str):
            raise InvalidRequestError(f"a batch takes a list of {key}, not one string")
        common = _encoded(common)
        answers: list[Answer] = []
        for chunk in chunks(map(encode_meaning, inputs) if key == "meanings" else inputs):
            reply = await self._unary(name, timeout, common=common, **{key: chunk})
            revisions = {field.name: number for field, number in reply.ListFields() if field.name != "items"}
            common.update(revisions)
            answers += [decode(Answer, item, **revisions) for item in reply.items]
        return answers


def _encoded(fields: dict[str, Any]) -> dict[str, Any]:
    if "notations" in fields:
        fields["notations"] = encode_notations(fields["notations"])
    if "names" in fields:
        fields["names"] = encode_names(fields["names"])
    return fields
