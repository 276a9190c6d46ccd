from arcspeak.v1 import meaning_pb2 as _meaning_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Lesson(_message.Message):
    __slots__ = ("sentence", "meaning", "meaningless", "forced", "origin", "id", "generalized")
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    MEANINGLESS_FIELD_NUMBER: _ClassVar[int]
    FORCED_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    GENERALIZED_FIELD_NUMBER: _ClassVar[int]
    sentence: str
    meaning: _meaning_pb2.Meaning
    meaningless: bool
    forced: bool
    origin: str
    id: int
    generalized: bool
    def __init__(self, sentence: _Optional[str] = ..., meaning: _Optional[_Union[_meaning_pb2.Meaning, _Mapping]] = ..., meaningless: _Optional[bool] = ..., forced: _Optional[bool] = ..., origin: _Optional[str] = ..., id: _Optional[int] = ..., generalized: _Optional[bool] = ...) -> None: ...

class Change(_message.Message):
    __slots__ = ("kind", "description", "sentence")
    KIND_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    kind: str
    description: str
    sentence: str
    def __init__(self, kind: _Optional[str] = ..., description: _Optional[str] = ..., sentence: _Optional[str] = ...) -> None: ...

class Generalization(_message.Message):
    __slots__ = ("id", "kind", "description", "state", "lessons")
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    LESSONS_FIELD_NUMBER: _ClassVar[int]
    id: str
    kind: str
    description: str
    state: str
    lessons: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., kind: _Optional[str] = ..., description: _Optional[str] = ..., state: _Optional[str] = ..., lessons: _Optional[_Iterable[str]] = ...) -> None: ...

class Probe(_message.Message):
    __slots__ = ("id", "sentence", "meaning", "generalization", "wants_correction")
    ID_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    GENERALIZATION_FIELD_NUMBER: _ClassVar[int]
    WANTS_CORRECTION_FIELD_NUMBER: _ClassVar[int]
    id: str
    sentence: str
    meaning: _meaning_pb2.Meaning
    generalization: Generalization
    wants_correction: bool
    def __init__(self, id: _Optional[str] = ..., sentence: _Optional[str] = ..., meaning: _Optional[_Union[_meaning_pb2.Meaning, _Mapping]] = ..., generalization: _Optional[_Union[Generalization, _Mapping]] = ..., wants_correction: _Optional[bool] = ...) -> None: ...

class Verdict(_message.Message):
    __slots__ = ("sentence", "meaning", "correct", "correction", "id", "impossible")
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    CORRECT_FIELD_NUMBER: _ClassVar[int]
    CORRECTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    IMPOSSIBLE_FIELD_NUMBER: _ClassVar[int]
    sentence: str
    meaning: _meaning_pb2.Meaning
    correct: bool
    correction: str
    id: int
    impossible: bool
    def __init__(self, sentence: _Optional[str] = ..., meaning: _Optional[_Union[_meaning_pb2.Meaning, _Mapping]] = ..., correct: _Optional[bool] = ..., correction: _Optional[str] = ..., id: _Optional[int] = ..., impossible: _Optional[bool] = ...) -> None: ...

class Progress(_message.Message):
    __slots__ = ("stage", "done", "total")
    STAGE_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    stage: str
    done: int
    total: int
    def __init__(self, stage: _Optional[str] = ..., done: _Optional[int] = ..., total: _Optional[int] = ...) -> None: ...

class Overlap(_message.Message):
    __slots__ = ("lesson", "known")
    LESSON_FIELD_NUMBER: _ClassVar[int]
    KNOWN_FIELD_NUMBER: _ClassVar[int]
    lesson: Lesson
    known: Lesson
    def __init__(self, lesson: _Optional[_Union[Lesson, _Mapping]] = ..., known: _Optional[_Union[Lesson, _Mapping]] = ...) -> None: ...

class Update(_message.Message):
    __slots__ = ("grammar", "revision", "lessons_added", "verdicts_added", "changes", "probes", "contradictions", "lessons_removed", "lessons_repeated", "repeats", "lessons_ambiguous", "ambiguities", "trace", "outdated", "provisional")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    LESSONS_ADDED_FIELD_NUMBER: _ClassVar[int]
    VERDICTS_ADDED_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    PROBES_FIELD_NUMBER: _ClassVar[int]
    CONTRADICTIONS_FIELD_NUMBER: _ClassVar[int]
    LESSONS_REMOVED_FIELD_NUMBER: _ClassVar[int]
    LESSONS_REPEATED_FIELD_NUMBER: _ClassVar[int]
    REPEATS_FIELD_NUMBER: _ClassVar[int]
    LESSONS_AMBIGUOUS_FIELD_NUMBER: _ClassVar[int]
    AMBIGUITIES_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    OUTDATED_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    revision: int
    lessons_added: int
    verdicts_added: int
    changes: _containers.RepeatedCompositeFieldContainer[Change]
    probes: _containers.RepeatedCompositeFieldContainer[Probe]
    contradictions: _containers.RepeatedCompositeFieldContainer[Verdict]
    lessons_removed: int
    lessons_repeated: int
    repeats: _containers.RepeatedCompositeFieldContainer[Overlap]
    lessons_ambiguous: int
    ambiguities: _containers.RepeatedCompositeFieldContainer[Overlap]
    trace: str
    outdated: bool
    provisional: bool
    def __init__(self, grammar: _Optional[str] = ..., revision: _Optional[int] = ..., lessons_added: _Optional[int] = ..., verdicts_added: _Optional[int] = ..., changes: _Optional[_Iterable[_Union[Change, _Mapping]]] = ..., probes: _Optional[_Iterable[_Union[Probe, _Mapping]]] = ..., contradictions: _Optional[_Iterable[_Union[Verdict, _Mapping]]] = ..., lessons_removed: _Optional[int] = ..., lessons_repeated: _Optional[int] = ..., repeats: _Optional[_Iterable[_Union[Overlap, _Mapping]]] = ..., lessons_ambiguous: _Optional[int] = ..., ambiguities: _Optional[_Iterable[_Union[Overlap, _Mapping]]] = ..., trace: _Optional[str] = ..., outdated: _Optional[bool] = ..., provisional: _Optional[bool] = ...) -> None: ...
