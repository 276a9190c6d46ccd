from arcspeak.v1 import language_pb2 as _language_pb2
from arcspeak.v1 import meaning_pb2 as _meaning_pb2
from arcspeak.v1 import teaching_pb2 as _teaching_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ListProbesRequest(_message.Message):
    __slots__ = ("grammar", "revision", "limit", "meanings")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    MEANINGS_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    revision: int
    limit: int
    meanings: _containers.RepeatedCompositeFieldContainer[_meaning_pb2.Meaning]
    def __init__(self, grammar: _Optional[str] = ..., revision: _Optional[int] = ..., limit: _Optional[int] = ..., meanings: _Optional[_Iterable[_Union[_meaning_pb2.Meaning, _Mapping]]] = ...) -> None: ...

class ListProbesResponse(_message.Message):
    __slots__ = ("probes", "revision")
    PROBES_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    probes: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Probe]
    revision: int
    def __init__(self, probes: _Optional[_Iterable[_Union[_teaching_pb2.Probe, _Mapping]]] = ..., revision: _Optional[int] = ...) -> None: ...

class JudgeProbesRequest(_message.Message):
    __slots__ = ("grammar", "verdicts", "request_id", "expected_revision")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    VERDICTS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    verdicts: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Verdict]
    request_id: str
    expected_revision: int
    def __init__(self, grammar: _Optional[str] = ..., verdicts: _Optional[_Iterable[_Union[_teaching_pb2.Verdict, _Mapping]]] = ..., request_id: _Optional[str] = ..., expected_revision: _Optional[int] = ...) -> None: ...

class JudgeProbesResponse(_message.Message):
    __slots__ = ("update",)
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    update: _teaching_pb2.Update
    def __init__(self, update: _Optional[_Union[_teaching_pb2.Update, _Mapping]] = ...) -> None: ...

class TeachRequest(_message.Message):
    __slots__ = ("chunk", "more", "budget", "verdicts", "stop", "oracle", "meanings")
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    VERDICTS_FIELD_NUMBER: _ClassVar[int]
    STOP_FIELD_NUMBER: _ClassVar[int]
    ORACLE_FIELD_NUMBER: _ClassVar[int]
    MEANINGS_FIELD_NUMBER: _ClassVar[int]
    chunk: _language_pb2.LearnRequest
    more: bool
    budget: int
    verdicts: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Verdict]
    stop: bool
    oracle: str
    meanings: _containers.RepeatedCompositeFieldContainer[_meaning_pb2.Meaning]
    def __init__(self, chunk: _Optional[_Union[_language_pb2.LearnRequest, _Mapping]] = ..., more: _Optional[bool] = ..., budget: _Optional[int] = ..., verdicts: _Optional[_Iterable[_Union[_teaching_pb2.Verdict, _Mapping]]] = ..., stop: _Optional[bool] = ..., oracle: _Optional[str] = ..., meanings: _Optional[_Iterable[_Union[_meaning_pb2.Meaning, _Mapping]]] = ...) -> None: ...

class TeachResponse(_message.Message):
    __slots__ = ("progress", "questions", "update")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    QUESTIONS_FIELD_NUMBER: _ClassVar[int]
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    progress: _teaching_pb2.Progress
    questions: Questions
    update: _teaching_pb2.Update
    def __init__(self, progress: _Optional[_Union[_teaching_pb2.Progress, _Mapping]] = ..., questions: _Optional[_Union[Questions, _Mapping]] = ..., update: _Optional[_Union[_teaching_pb2.Update, _Mapping]] = ...) -> None: ...

class Questions(_message.Message):
    __slots__ = ("probes", "changes")
    PROBES_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    probes: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Probe]
    changes: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Change]
    def __init__(self, probes: _Optional[_Iterable[_Union[_teaching_pb2.Probe, _Mapping]]] = ..., changes: _Optional[_Iterable[_Union[_teaching_pb2.Change, _Mapping]]] = ...) -> None: ...

class ListVerdictsRequest(_message.Message):
    __slots__ = ("grammar", "revision", "page_size", "page_token")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    revision: int
    page_size: int
    page_token: str
    def __init__(self, grammar: _Optional[str] = ..., revision: _Optional[int] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListVerdictsResponse(_message.Message):
    __slots__ = ("verdicts", "revision", "next_page_token")
    VERDICTS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    verdicts: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Verdict]
    revision: int
    next_page_token: str
    def __init__(self, verdicts: _Optional[_Iterable[_Union[_teaching_pb2.Verdict, _Mapping]]] = ..., revision: _Optional[int] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class WithdrawVerdictsRequest(_message.Message):
    __slots__ = ("grammar", "ids", "request_id", "expected_revision")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    ids: _containers.RepeatedScalarFieldContainer[int]
    request_id: str
    expected_revision: int
    def __init__(self, grammar: _Optional[str] = ..., ids: _Optional[_Iterable[int]] = ..., request_id: _Optional[str] = ..., expected_revision: _Optional[int] = ...) -> None: ...

class WithdrawVerdictsResponse(_message.Message):
    __slots__ = ("update",)
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    update: _teaching_pb2.Update
    def __init__(self, update: _Optional[_Union[_teaching_pb2.Update, _Mapping]] = ...) -> None: ...

class ListGeneralizationsRequest(_message.Message):
    __slots__ = ("grammar", "revision", "page_size", "page_token")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    revision: int
    page_size: int
    page_token: str
    def __init__(self, grammar: _Optional[str] = ..., revision: _Optional[int] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListGeneralizationsResponse(_message.Message):
    __slots__ = ("generalizations", "revision", "next_page_token")
    GENERALIZATIONS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    generalizations: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Generalization]
    revision: int
    next_page_token: str
    def __init__(self, generalizations: _Optional[_Iterable[_Union[_teaching_pb2.Generalization, _Mapping]]] = ..., revision: _Optional[int] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class SelfCheckRequest(_message.Message):
    __slots__ = ("grammar", "other", "limit")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    other: str
    limit: int
    def __init__(self, grammar: _Optional[str] = ..., other: _Optional[str] = ..., limit: _Optional[int] = ...) -> None: ...

class SelfCheckResponse(_message.Message):
    __slots__ = ("findings", "revision", "other_revision")
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    OTHER_REVISION_FIELD_NUMBER: _ClassVar[int]
    findings: _containers.RepeatedCompositeFieldContainer[Finding]
    revision: int
    other_revision: int
    def __init__(self, findings: _Optional[_Iterable[_Union[Finding, _Mapping]]] = ..., revision: _Optional[int] = ..., other_revision: _Optional[int] = ...) -> None: ...

class Finding(_message.Message):
    __slots__ = ("kind", "description", "sentence", "meaning")
    KIND_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    kind: str
    description: str
    sentence: str
    meaning: _meaning_pb2.Meaning
    def __init__(self, kind: _Optional[str] = ..., description: _Optional[str] = ..., sentence: _Optional[str] = ..., meaning: _Optional[_Union[_meaning_pb2.Meaning, _Mapping]] = ...) -> None: ...
