from arcspeak.v1 import meaning_pb2 as _meaning_pb2
from arcspeak.v1 import teaching_pb2 as _teaching_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class FailureKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FAILURE_KIND_UNSPECIFIED: _ClassVar[FailureKind]
    FAILURE_KIND_UNKNOWN_WORDS: _ClassVar[FailureKind]
    FAILURE_KIND_UNGRAMMATICAL: _ClassVar[FailureKind]
    FAILURE_KIND_UNSAYABLE: _ClassVar[FailureKind]
    FAILURE_KIND_UNSURE: _ClassVar[FailureKind]
    FAILURE_KIND_REFUTED: _ClassVar[FailureKind]
FAILURE_KIND_UNSPECIFIED: FailureKind
FAILURE_KIND_UNKNOWN_WORDS: FailureKind
FAILURE_KIND_UNGRAMMATICAL: FailureKind
FAILURE_KIND_UNSAYABLE: FailureKind
FAILURE_KIND_UNSURE: FailureKind
FAILURE_KIND_REFUTED: FailureKind

class LearnRequest(_message.Message):
    __slots__ = ("grammar", "lessons", "learner", "dictionary", "options", "request_id", "probes", "schema", "language", "expected_revision", "replace", "forget", "trace")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    LESSONS_FIELD_NUMBER: _ClassVar[int]
    LEARNER_FIELD_NUMBER: _ClassVar[int]
    DICTIONARY_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    PROBES_FIELD_NUMBER: _ClassVar[int]
    SCHEMA_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    FORGET_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    lessons: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Lesson]
    learner: str
    dictionary: str
    options: _containers.RepeatedScalarFieldContainer[str]
    request_id: str
    probes: int
    schema: str
    language: str
    expected_revision: int
    replace: bool
    forget: _containers.RepeatedScalarFieldContainer[int]
    trace: str
    def __init__(self, grammar: _Optional[str] = ..., lessons: _Optional[_Iterable[_Union[_teaching_pb2.Lesson, _Mapping]]] = ..., learner: _Optional[str] = ..., dictionary: _Optional[str] = ..., options: _Optional[_Iterable[str]] = ..., request_id: _Optional[str] = ..., probes: _Optional[int] = ..., schema: _Optional[str] = ..., language: _Optional[str] = ..., expected_revision: _Optional[int] = ..., replace: _Optional[bool] = ..., forget: _Optional[_Iterable[int]] = ..., trace: _Optional[str] = ...) -> None: ...

class LearnResponse(_message.Message):
    __slots__ = ("update",)
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    update: _teaching_pb2.Update
    def __init__(self, update: _Optional[_Union[_teaching_pb2.Update, _Mapping]] = ...) -> None: ...

class StreamLearnRequest(_message.Message):
    __slots__ = ("chunk",)
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    chunk: LearnRequest
    def __init__(self, chunk: _Optional[_Union[LearnRequest, _Mapping]] = ...) -> None: ...

class StreamLearnResponse(_message.Message):
    __slots__ = ("progress", "update")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    progress: _teaching_pb2.Progress
    update: _teaching_pb2.Update
    def __init__(self, progress: _Optional[_Union[_teaching_pb2.Progress, _Mapping]] = ..., update: _Optional[_Union[_teaching_pb2.Update, _Mapping]] = ...) -> None: ...

class UnderstandRequest(_message.Message):
    __slots__ = ("grammar", "sentence", "revision", "limit", "notations", "explain", "lenient", "min_confidence", "names")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    NOTATIONS_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    LENIENT_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    sentence: str
    revision: int
    limit: int
    notations: _containers.RepeatedScalarFieldContainer[_meaning_pb2.Notation]
    explain: bool
    lenient: bool
    min_confidence: float
    names: str
    def __init__(self, grammar: _Optional[str] = ..., sentence: _Optional[str] = ..., revision: _Optional[int] = ..., limit: _Optional[int] = ..., notations: _Optional[_Iterable[_Union[_meaning_pb2.Notation, str]]] = ..., explain: _Optional[bool] = ..., lenient: _Optional[bool] = ..., min_confidence: _Optional[float] = ..., names: _Optional[str] = ...) -> None: ...

class UnderstandResponse(_message.Message):
    __slots__ = ("results", "ambiguous", "failure", "revision", "provisional")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    AMBIGUOUS_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Result]
    ambiguous: bool
    failure: Failure
    revision: int
    provisional: bool
    def __init__(self, results: _Optional[_Iterable[_Union[Result, _Mapping]]] = ..., ambiguous: _Optional[bool] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ..., revision: _Optional[int] = ..., provisional: _Optional[bool] = ...) -> None: ...

class SpeakRequest(_message.Message):
    __slots__ = ("grammar", "meaning", "revision", "limit", "notations", "explain", "mention", "lenient", "min_confidence", "names")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    NOTATIONS_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    MENTION_FIELD_NUMBER: _ClassVar[int]
    LENIENT_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    meaning: _meaning_pb2.Meaning
    revision: int
    limit: int
    notations: _containers.RepeatedScalarFieldContainer[_meaning_pb2.Notation]
    explain: bool
    mention: _containers.RepeatedScalarFieldContainer[int]
    lenient: bool
    min_confidence: float
    names: str
    def __init__(self, grammar: _Optional[str] = ..., meaning: _Optional[_Union[_meaning_pb2.Meaning, _Mapping]] = ..., revision: _Optional[int] = ..., limit: _Optional[int] = ..., notations: _Optional[_Iterable[_Union[_meaning_pb2.Notation, str]]] = ..., explain: _Optional[bool] = ..., mention: _Optional[_Iterable[int]] = ..., lenient: _Optional[bool] = ..., min_confidence: _Optional[float] = ..., names: _Optional[str] = ...) -> None: ...

class SpeakResponse(_message.Message):
    __slots__ = ("results", "failure", "revision", "provisional")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Result]
    failure: Failure
    revision: int
    provisional: bool
    def __init__(self, results: _Optional[_Iterable[_Union[Result, _Mapping]]] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ..., revision: _Optional[int] = ..., provisional: _Optional[bool] = ...) -> None: ...

class ParaphraseRequest(_message.Message):
    __slots__ = ("grammar", "sentence", "revision", "limit", "notations", "explain", "lenient", "min_confidence", "names")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    NOTATIONS_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    LENIENT_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    sentence: str
    revision: int
    limit: int
    notations: _containers.RepeatedScalarFieldContainer[_meaning_pb2.Notation]
    explain: bool
    lenient: bool
    min_confidence: float
    names: str
    def __init__(self, grammar: _Optional[str] = ..., sentence: _Optional[str] = ..., revision: _Optional[int] = ..., limit: _Optional[int] = ..., notations: _Optional[_Iterable[_Union[_meaning_pb2.Notation, str]]] = ..., explain: _Optional[bool] = ..., lenient: _Optional[bool] = ..., min_confidence: _Optional[float] = ..., names: _Optional[str] = ...) -> None: ...

class ParaphraseResponse(_message.Message):
    __slots__ = ("results", "ambiguous", "failure", "revision", "provisional")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    AMBIGUOUS_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Result]
    ambiguous: bool
    failure: Failure
    revision: int
    provisional: bool
    def __init__(self, results: _Optional[_Iterable[_Union[Result, _Mapping]]] = ..., ambiguous: _Optional[bool] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ..., revision: _Optional[int] = ..., provisional: _Optional[bool] = ...) -> None: ...

class TranslateRequest(_message.Message):
    __slots__ = ("source", "target", "sentence", "revision", "target_revision", "limit", "notations", "explain", "lenient", "round_trip", "min_confidence", "names")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    TARGET_REVISION_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    NOTATIONS_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    LENIENT_FIELD_NUMBER: _ClassVar[int]
    ROUND_TRIP_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    source: str
    target: str
    sentence: str
    revision: int
    target_revision: int
    limit: int
    notations: _containers.RepeatedScalarFieldContainer[_meaning_pb2.Notation]
    explain: bool
    lenient: bool
    round_trip: bool
    min_confidence: float
    names: str
    def __init__(self, source: _Optional[str] = ..., target: _Optional[str] = ..., sentence: _Optional[str] = ..., revision: _Optional[int] = ..., target_revision: _Optional[int] = ..., limit: _Optional[int] = ..., notations: _Optional[_Iterable[_Union[_meaning_pb2.Notation, str]]] = ..., explain: _Optional[bool] = ..., lenient: _Optional[bool] = ..., round_trip: _Optional[bool] = ..., min_confidence: _Optional[float] = ..., names: _Optional[str] = ...) -> None: ...

class TranslateResponse(_message.Message):
    __slots__ = ("results", "ambiguous", "failure", "revision", "target_revision", "provisional")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    AMBIGUOUS_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    TARGET_REVISION_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Result]
    ambiguous: bool
    failure: Failure
    revision: int
    target_revision: int
    provisional: bool
    def __init__(self, results: _Optional[_Iterable[_Union[Result, _Mapping]]] = ..., ambiguous: _Optional[bool] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ..., revision: _Optional[int] = ..., target_revision: _Optional[int] = ..., provisional: _Optional[bool] = ...) -> None: ...

class CompleteRequest(_message.Message):
    __slots__ = ("grammar", "prefix", "revision", "limit", "names")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    prefix: str
    revision: int
    limit: int
    names: str
    def __init__(self, grammar: _Optional[str] = ..., prefix: _Optional[str] = ..., revision: _Optional[int] = ..., limit: _Optional[int] = ..., names: _Optional[str] = ...) -> None: ...

class CompleteResponse(_message.Message):
    __slots__ = ("results", "open_values", "failure", "revision", "whole", "more", "provisional")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    OPEN_VALUES_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    WHOLE_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Offer]
    open_values: _containers.RepeatedCompositeFieldContainer[OpenValue]
    failure: Failure
    revision: int
    whole: bool
    more: bool
    provisional: bool
    def __init__(self, results: _Optional[_Iterable[_Union[Offer, _Mapping]]] = ..., open_values: _Optional[_Iterable[_Union[OpenValue, _Mapping]]] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ..., revision: _Optional[int] = ..., whole: _Optional[bool] = ..., more: _Optional[bool] = ..., provisional: _Optional[bool] = ...) -> None: ...

class Offer(_message.Message):
    __slots__ = ("sentence", "text")
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    sentence: str
    text: str
    def __init__(self, sentence: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class OpenValue(_message.Message):
    __slots__ = ("kind", "key")
    KIND_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    kind: str
    key: str
    def __init__(self, kind: _Optional[str] = ..., key: _Optional[str] = ...) -> None: ...

class BatchUnderstandRequest(_message.Message):
    __slots__ = ("common", "sentences")
    COMMON_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    common: UnderstandRequest
    sentences: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, common: _Optional[_Union[UnderstandRequest, _Mapping]] = ..., sentences: _Optional[_Iterable[str]] = ...) -> None: ...

class BatchUnderstandResponse(_message.Message):
    __slots__ = ("items", "revision")
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedCompositeFieldContainer[BatchItem]
    revision: int
    def __init__(self, items: _Optional[_Iterable[_Union[BatchItem, _Mapping]]] = ..., revision: _Optional[int] = ...) -> None: ...

class BatchSpeakRequest(_message.Message):
    __slots__ = ("common", "meanings")
    COMMON_FIELD_NUMBER: _ClassVar[int]
    MEANINGS_FIELD_NUMBER: _ClassVar[int]
    common: SpeakRequest
    meanings: _containers.RepeatedCompositeFieldContainer[_meaning_pb2.Meaning]
    def __init__(self, common: _Optional[_Union[SpeakRequest, _Mapping]] = ..., meanings: _Optional[_Iterable[_Union[_meaning_pb2.Meaning, _Mapping]]] = ...) -> None: ...

class BatchSpeakResponse(_message.Message):
    __slots__ = ("items", "revision")
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedCompositeFieldContainer[BatchItem]
    revision: int
    def __init__(self, items: _Optional[_Iterable[_Union[BatchItem, _Mapping]]] = ..., revision: _Optional[int] = ...) -> None: ...

class BatchParaphraseRequest(_message.Message):
    __slots__ = ("common", "sentences")
    COMMON_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    common: ParaphraseRequest
    sentences: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, common: _Optional[_Union[ParaphraseRequest, _Mapping]] = ..., sentences: _Optional[_Iterable[str]] = ...) -> None: ...

class BatchParaphraseResponse(_message.Message):
    __slots__ = ("items", "revision")
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedCompositeFieldContainer[BatchItem]
    revision: int
    def __init__(self, items: _Optional[_Iterable[_Union[BatchItem, _Mapping]]] = ..., revision: _Optional[int] = ...) -> None: ...

class BatchTranslateRequest(_message.Message):
    __slots__ = ("common", "sentences")
    COMMON_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    common: TranslateRequest
    sentences: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, common: _Optional[_Union[TranslateRequest, _Mapping]] = ..., sentences: _Optional[_Iterable[str]] = ...) -> None: ...

class BatchTranslateResponse(_message.Message):
    __slots__ = ("items", "revision", "target_revision")
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    TARGET_REVISION_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedCompositeFieldContainer[BatchItem]
    revision: int
    target_revision: int
    def __init__(self, items: _Optional[_Iterable[_Union[BatchItem, _Mapping]]] = ..., revision: _Optional[int] = ..., target_revision: _Optional[int] = ...) -> None: ...

class BatchItem(_message.Message):
    __slots__ = ("results", "ambiguous", "failure", "status", "provisional")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    AMBIGUOUS_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Result]
    ambiguous: bool
    failure: Failure
    status: Status
    provisional: bool
    def __init__(self, results: _Optional[_Iterable[_Union[Result, _Mapping]]] = ..., ambiguous: _Optional[bool] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ..., status: _Optional[_Union[Status, _Mapping]] = ..., provisional: _Optional[bool] = ...) -> None: ...

class Status(_message.Message):
    __slots__ = ("code", "message")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: int
    message: str
    def __init__(self, code: _Optional[int] = ..., message: _Optional[str] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("sentence", "meaning", "score", "mention", "untested", "guesses", "confidence", "omitted", "round_trip", "alignment", "steps", "generalizations")
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    MENTION_FIELD_NUMBER: _ClassVar[int]
    UNTESTED_FIELD_NUMBER: _ClassVar[int]
    GUESSES_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    OMITTED_FIELD_NUMBER: _ClassVar[int]
    ROUND_TRIP_FIELD_NUMBER: _ClassVar[int]
    ALIGNMENT_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    GENERALIZATIONS_FIELD_NUMBER: _ClassVar[int]
    sentence: str
    meaning: _meaning_pb2.Meaning
    score: float
    mention: _containers.RepeatedScalarFieldContainer[int]
    untested: bool
    guesses: _containers.RepeatedScalarFieldContainer[str]
    confidence: float
    omitted: _containers.RepeatedScalarFieldContainer[str]
    round_trip: RoundTrip
    alignment: _containers.RepeatedCompositeFieldContainer[Alignment]
    steps: _containers.RepeatedCompositeFieldContainer[Step]
    generalizations: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Generalization]
    def __init__(self, sentence: _Optional[str] = ..., meaning: _Optional[_Union[_meaning_pb2.Meaning, _Mapping]] = ..., score: _Optional[float] = ..., mention: _Optional[_Iterable[int]] = ..., untested: _Optional[bool] = ..., guesses: _Optional[_Iterable[str]] = ..., confidence: _Optional[float] = ..., omitted: _Optional[_Iterable[str]] = ..., round_trip: _Optional[_Union[RoundTrip, _Mapping]] = ..., alignment: _Optional[_Iterable[_Union[Alignment, _Mapping]]] = ..., steps: _Optional[_Iterable[_Union[Step, _Mapping]]] = ..., generalizations: _Optional[_Iterable[_Union[_teaching_pb2.Generalization, _Mapping]]] = ...) -> None: ...

class RoundTrip(_message.Message):
    __slots__ = ("sentence", "survived")
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    SURVIVED_FIELD_NUMBER: _ClassVar[int]
    sentence: str
    survived: bool
    def __init__(self, sentence: _Optional[str] = ..., survived: _Optional[bool] = ...) -> None: ...

class Alignment(_message.Message):
    __slots__ = ("text", "start", "end", "node", "role", "pointer")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    POINTER_FIELD_NUMBER: _ClassVar[int]
    text: str
    start: int
    end: int
    node: int
    role: str
    pointer: str
    def __init__(self, text: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., node: _Optional[int] = ..., role: _Optional[str] = ..., pointer: _Optional[str] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("network", "arc", "node", "start", "end")
    NETWORK_FIELD_NUMBER: _ClassVar[int]
    ARC_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    network: str
    arc: int
    node: int
    start: int
    end: int
    def __init__(self, network: _Optional[str] = ..., arc: _Optional[int] = ..., node: _Optional[int] = ..., start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...

class Failure(_message.Message):
    __slots__ = ("kind", "message", "grammar", "unknown_words", "position", "expected", "unsayable", "probe", "suggestions")
    KIND_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_WORDS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FIELD_NUMBER: _ClassVar[int]
    UNSAYABLE_FIELD_NUMBER: _ClassVar[int]
    PROBE_FIELD_NUMBER: _ClassVar[int]
    SUGGESTIONS_FIELD_NUMBER: _ClassVar[int]
    kind: FailureKind
    message: str
    grammar: str
    unknown_words: _containers.RepeatedScalarFieldContainer[str]
    position: int
    expected: _containers.RepeatedScalarFieldContainer[str]
    unsayable: _containers.RepeatedScalarFieldContainer[str]
    probe: _teaching_pb2.Probe
    suggestions: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, kind: _Optional[_Union[FailureKind, str]] = ..., message: _Optional[str] = ..., grammar: _Optional[str] = ..., unknown_words: _Optional[_Iterable[str]] = ..., position: _Optional[int] = ..., expected: _Optional[_Iterable[str]] = ..., unsayable: _Optional[_Iterable[str]] = ..., probe: _Optional[_Union[_teaching_pb2.Probe, _Mapping]] = ..., suggestions: _Optional[_Iterable[str]] = ...) -> None: ...
