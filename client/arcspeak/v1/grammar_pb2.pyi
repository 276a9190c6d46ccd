from arcspeak.v1 import teaching_pb2 as _teaching_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Elsewhere(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ELSEWHERE_UNSPECIFIED: _ClassVar[Elsewhere]
    ELSEWHERE_REFUSE: _ClassVar[Elsewhere]
    ELSEWHERE_KEEP: _ClassVar[Elsewhere]
    ELSEWHERE_DROP: _ClassVar[Elsewhere]
ELSEWHERE_UNSPECIFIED: Elsewhere
ELSEWHERE_REFUSE: Elsewhere
ELSEWHERE_KEEP: Elsewhere
ELSEWHERE_DROP: Elsewhere

class Grammar(_message.Message):
    __slots__ = ("name", "revision", "learner", "description", "options", "bundled", "lesson_count", "dictionary", "networks", "schema", "language", "digest", "outdated")
    NAME_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    LEARNER_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    BUNDLED_FIELD_NUMBER: _ClassVar[int]
    LESSON_COUNT_FIELD_NUMBER: _ClassVar[int]
    DICTIONARY_FIELD_NUMBER: _ClassVar[int]
    NETWORKS_FIELD_NUMBER: _ClassVar[int]
    SCHEMA_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    OUTDATED_FIELD_NUMBER: _ClassVar[int]
    name: str
    revision: int
    learner: str
    description: str
    options: _containers.RepeatedScalarFieldContainer[str]
    bundled: bool
    lesson_count: int
    dictionary: str
    networks: str
    schema: str
    language: str
    digest: str
    outdated: bool
    def __init__(self, name: _Optional[str] = ..., revision: _Optional[int] = ..., learner: _Optional[str] = ..., description: _Optional[str] = ..., options: _Optional[_Iterable[str]] = ..., bundled: _Optional[bool] = ..., lesson_count: _Optional[int] = ..., dictionary: _Optional[str] = ..., networks: _Optional[str] = ..., schema: _Optional[str] = ..., language: _Optional[str] = ..., digest: _Optional[str] = ..., outdated: _Optional[bool] = ...) -> None: ...

class CreateGrammarRequest(_message.Message):
    __slots__ = ("grammar", "learner", "dictionary", "options", "description", "schema", "language", "request_id")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    LEARNER_FIELD_NUMBER: _ClassVar[int]
    DICTIONARY_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    SCHEMA_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    learner: str
    dictionary: str
    options: _containers.RepeatedScalarFieldContainer[str]
    description: str
    schema: str
    language: str
    request_id: str
    def __init__(self, grammar: _Optional[str] = ..., learner: _Optional[str] = ..., dictionary: _Optional[str] = ..., options: _Optional[_Iterable[str]] = ..., description: _Optional[str] = ..., schema: _Optional[str] = ..., language: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class CreateGrammarResponse(_message.Message):
    __slots__ = ("grammar",)
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    grammar: Grammar
    def __init__(self, grammar: _Optional[_Union[Grammar, _Mapping]] = ...) -> None: ...

class GetGrammarRequest(_message.Message):
    __slots__ = ("grammar", "revision", "networks", "digest")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    NETWORKS_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    revision: int
    networks: bool
    digest: bool
    def __init__(self, grammar: _Optional[str] = ..., revision: _Optional[int] = ..., networks: _Optional[bool] = ..., digest: _Optional[bool] = ...) -> None: ...

class GetGrammarResponse(_message.Message):
    __slots__ = ("grammar",)
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    grammar: Grammar
    def __init__(self, grammar: _Optional[_Union[Grammar, _Mapping]] = ...) -> None: ...

class ListGrammarsRequest(_message.Message):
    __slots__ = ("page_size", "page_token")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListGrammarsResponse(_message.Message):
    __slots__ = ("grammars", "next_page_token")
    GRAMMARS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    grammars: _containers.RepeatedCompositeFieldContainer[Grammar]
    next_page_token: str
    def __init__(self, grammars: _Optional[_Iterable[_Union[Grammar, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class DeleteGrammarRequest(_message.Message):
    __slots__ = ("grammar", "request_id", "expected_revision")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    request_id: str
    expected_revision: int
    def __init__(self, grammar: _Optional[str] = ..., request_id: _Optional[str] = ..., expected_revision: _Optional[int] = ...) -> None: ...

class DeleteGrammarResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CopyGrammarRequest(_message.Message):
    __slots__ = ("source", "target", "request_id")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    source: str
    target: str
    request_id: str
    def __init__(self, source: _Optional[str] = ..., target: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class CopyGrammarResponse(_message.Message):
    __slots__ = ("grammar",)
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    grammar: Grammar
    def __init__(self, grammar: _Optional[_Union[Grammar, _Mapping]] = ...) -> None: ...

class ExportGrammarRequest(_message.Message):
    __slots__ = ("grammar",)
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    def __init__(self, grammar: _Optional[str] = ...) -> None: ...

class ExportGrammarResponse(_message.Message):
    __slots__ = ("data",)
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class ImportGrammarRequest(_message.Message):
    __slots__ = ("grammar", "data", "request_id")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    data: bytes
    request_id: str
    def __init__(self, grammar: _Optional[str] = ..., data: _Optional[bytes] = ..., request_id: _Optional[str] = ...) -> None: ...

class ImportGrammarResponse(_message.Message):
    __slots__ = ("grammar",)
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    grammar: Grammar
    def __init__(self, grammar: _Optional[_Union[Grammar, _Mapping]] = ...) -> None: ...

class SyncGrammarRequest(_message.Message):
    __slots__ = ("grammar", "lessons", "verdicts", "learner", "dictionary", "options", "description", "schema", "language", "dumped", "elsewhere", "dry_run", "request_id", "expected_revision")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    LESSONS_FIELD_NUMBER: _ClassVar[int]
    VERDICTS_FIELD_NUMBER: _ClassVar[int]
    LEARNER_FIELD_NUMBER: _ClassVar[int]
    DICTIONARY_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    SCHEMA_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    DUMPED_FIELD_NUMBER: _ClassVar[int]
    ELSEWHERE_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    lessons: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Lesson]
    verdicts: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Verdict]
    learner: str
    dictionary: str
    options: _containers.RepeatedScalarFieldContainer[str]
    description: str
    schema: str
    language: str
    dumped: str
    elsewhere: Elsewhere
    dry_run: bool
    request_id: str
    expected_revision: int
    def __init__(self, grammar: _Optional[str] = ..., lessons: _Optional[_Iterable[_Union[_teaching_pb2.Lesson, _Mapping]]] = ..., verdicts: _Optional[_Iterable[_Union[_teaching_pb2.Verdict, _Mapping]]] = ..., learner: _Optional[str] = ..., dictionary: _Optional[str] = ..., options: _Optional[_Iterable[str]] = ..., description: _Optional[str] = ..., schema: _Optional[str] = ..., language: _Optional[str] = ..., dumped: _Optional[str] = ..., elsewhere: _Optional[_Union[Elsewhere, str]] = ..., dry_run: _Optional[bool] = ..., request_id: _Optional[str] = ..., expected_revision: _Optional[int] = ...) -> None: ...

class SyncGrammarResponse(_message.Message):
    __slots__ = ("progress", "sync")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    SYNC_FIELD_NUMBER: _ClassVar[int]
    progress: _teaching_pb2.Progress
    sync: Sync
    def __init__(self, progress: _Optional[_Union[_teaching_pb2.Progress, _Mapping]] = ..., sync: _Optional[_Union[Sync, _Mapping]] = ...) -> None: ...

class Sync(_message.Message):
    __slots__ = ("update", "changed", "added", "removed", "elsewhere", "edits")
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    ADDED_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    ELSEWHERE_FIELD_NUMBER: _ClassVar[int]
    EDITS_FIELD_NUMBER: _ClassVar[int]
    update: _teaching_pb2.Update
    changed: bool
    added: Contents
    removed: Contents
    elsewhere: Contents
    edits: Contents
    def __init__(self, update: _Optional[_Union[_teaching_pb2.Update, _Mapping]] = ..., changed: _Optional[bool] = ..., added: _Optional[_Union[Contents, _Mapping]] = ..., removed: _Optional[_Union[Contents, _Mapping]] = ..., elsewhere: _Optional[_Union[Contents, _Mapping]] = ..., edits: _Optional[_Union[Contents, _Mapping]] = ...) -> None: ...

class Contents(_message.Message):
    __slots__ = ("lessons", "lesson_count", "verdicts", "verdict_count", "settings")
    LESSONS_FIELD_NUMBER: _ClassVar[int]
    LESSON_COUNT_FIELD_NUMBER: _ClassVar[int]
    VERDICTS_FIELD_NUMBER: _ClassVar[int]
    VERDICT_COUNT_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    lessons: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Lesson]
    lesson_count: int
    verdicts: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Verdict]
    verdict_count: int
    settings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, lessons: _Optional[_Iterable[_Union[_teaching_pb2.Lesson, _Mapping]]] = ..., lesson_count: _Optional[int] = ..., verdicts: _Optional[_Iterable[_Union[_teaching_pb2.Verdict, _Mapping]]] = ..., verdict_count: _Optional[int] = ..., settings: _Optional[_Iterable[str]] = ...) -> None: ...

class ListLessonsRequest(_message.Message):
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

class ListLessonsResponse(_message.Message):
    __slots__ = ("lessons", "revision", "next_page_token")
    LESSONS_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    lessons: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Lesson]
    revision: int
    next_page_token: str
    def __init__(self, lessons: _Optional[_Iterable[_Union[_teaching_pb2.Lesson, _Mapping]]] = ..., revision: _Optional[int] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ForgetLessonsRequest(_message.Message):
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

class ForgetLessonsResponse(_message.Message):
    __slots__ = ("update",)
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    update: _teaching_pb2.Update
    def __init__(self, update: _Optional[_Union[_teaching_pb2.Update, _Mapping]] = ...) -> None: ...

class EraseLessonsRequest(_message.Message):
    __slots__ = ("grammar", "sentences", "request_id", "expected_revision")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    sentences: _containers.RepeatedScalarFieldContainer[str]
    request_id: str
    expected_revision: int
    def __init__(self, grammar: _Optional[str] = ..., sentences: _Optional[_Iterable[str]] = ..., request_id: _Optional[str] = ..., expected_revision: _Optional[int] = ...) -> None: ...

class EraseLessonsResponse(_message.Message):
    __slots__ = ("erasure",)
    ERASURE_FIELD_NUMBER: _ClassVar[int]
    erasure: Erasure
    def __init__(self, erasure: _Optional[_Union[Erasure, _Mapping]] = ...) -> None: ...

class Erasure(_message.Message):
    __slots__ = ("grammar", "revision", "lessons", "verdicts")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    LESSONS_FIELD_NUMBER: _ClassVar[int]
    VERDICTS_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    revision: int
    lessons: int
    verdicts: int
    def __init__(self, grammar: _Optional[str] = ..., revision: _Optional[int] = ..., lessons: _Optional[int] = ..., verdicts: _Optional[int] = ...) -> None: ...

class GeneralizeRequest(_message.Message):
    __slots__ = ("grammar", "request_id", "expected_revision")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    request_id: str
    expected_revision: int
    def __init__(self, grammar: _Optional[str] = ..., request_id: _Optional[str] = ..., expected_revision: _Optional[int] = ...) -> None: ...

class GeneralizeResponse(_message.Message):
    __slots__ = ("update",)
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    update: _teaching_pb2.Update
    def __init__(self, update: _Optional[_Union[_teaching_pb2.Update, _Mapping]] = ...) -> None: ...

class Revision(_message.Message):
    __slots__ = ("number", "created", "summary", "lesson_count")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    CREATED_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    LESSON_COUNT_FIELD_NUMBER: _ClassVar[int]
    number: int
    created: str
    summary: str
    lesson_count: int
    def __init__(self, number: _Optional[int] = ..., created: _Optional[str] = ..., summary: _Optional[str] = ..., lesson_count: _Optional[int] = ...) -> None: ...

class ListRevisionsRequest(_message.Message):
    __slots__ = ("grammar", "page_size", "page_token")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    page_size: int
    page_token: str
    def __init__(self, grammar: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListRevisionsResponse(_message.Message):
    __slots__ = ("revisions", "next_page_token")
    REVISIONS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    revisions: _containers.RepeatedCompositeFieldContainer[Revision]
    next_page_token: str
    def __init__(self, revisions: _Optional[_Iterable[_Union[Revision, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class CompareRevisionsRequest(_message.Message):
    __slots__ = ("grammar", "before", "after")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    before: int
    after: int
    def __init__(self, grammar: _Optional[str] = ..., before: _Optional[int] = ..., after: _Optional[int] = ...) -> None: ...

class CompareRevisionsResponse(_message.Message):
    __slots__ = ("before", "after", "lessons_added", "lessons_removed", "verdicts_added", "verdicts_removed", "changes")
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    LESSONS_ADDED_FIELD_NUMBER: _ClassVar[int]
    LESSONS_REMOVED_FIELD_NUMBER: _ClassVar[int]
    VERDICTS_ADDED_FIELD_NUMBER: _ClassVar[int]
    VERDICTS_REMOVED_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    before: int
    after: int
    lessons_added: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Lesson]
    lessons_removed: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Lesson]
    verdicts_added: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Verdict]
    verdicts_removed: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Verdict]
    changes: _containers.RepeatedCompositeFieldContainer[_teaching_pb2.Change]
    def __init__(self, before: _Optional[int] = ..., after: _Optional[int] = ..., lessons_added: _Optional[_Iterable[_Union[_teaching_pb2.Lesson, _Mapping]]] = ..., lessons_removed: _Optional[_Iterable[_Union[_teaching_pb2.Lesson, _Mapping]]] = ..., verdicts_added: _Optional[_Iterable[_Union[_teaching_pb2.Verdict, _Mapping]]] = ..., verdicts_removed: _Optional[_Iterable[_Union[_teaching_pb2.Verdict, _Mapping]]] = ..., changes: _Optional[_Iterable[_Union[_teaching_pb2.Change, _Mapping]]] = ...) -> None: ...

class RestoreRevisionRequest(_message.Message):
    __slots__ = ("grammar", "revision", "request_id", "expected_revision")
    GRAMMAR_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_REVISION_FIELD_NUMBER: _ClassVar[int]
    grammar: str
    revision: int
    request_id: str
    expected_revision: int
    def __init__(self, grammar: _Optional[str] = ..., revision: _Optional[int] = ..., request_id: _Optional[str] = ..., expected_revision: _Optional[int] = ...) -> None: ...

class RestoreRevisionResponse(_message.Message):
    __slots__ = ("update",)
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    update: _teaching_pb2.Update
    def __init__(self, update: _Optional[_Union[_teaching_pb2.Update, _Mapping]] = ...) -> None: ...
