from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Notation(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    NOTATION_UNSPECIFIED: _ClassVar[Notation]
    NOTATION_PENMAN: _ClassVar[Notation]
    NOTATION_JSON: _ClassVar[Notation]
    NOTATION_GRAPH: _ClassVar[Notation]
    NOTATION_HAM: _ClassVar[Notation]
    NOTATION_CD: _ClassVar[Notation]
NOTATION_UNSPECIFIED: Notation
NOTATION_PENMAN: Notation
NOTATION_JSON: Notation
NOTATION_GRAPH: Notation
NOTATION_HAM: Notation
NOTATION_CD: Notation

class Meaning(_message.Message):
    __slots__ = ("penman", "json", "graph", "ham", "cd")
    PENMAN_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    GRAPH_FIELD_NUMBER: _ClassVar[int]
    HAM_FIELD_NUMBER: _ClassVar[int]
    CD_FIELD_NUMBER: _ClassVar[int]
    penman: str
    json: str
    graph: Graph
    ham: Ham
    cd: Cd
    def __init__(self, penman: _Optional[str] = ..., json: _Optional[str] = ..., graph: _Optional[_Union[Graph, _Mapping]] = ..., ham: _Optional[_Union[Ham, _Mapping]] = ..., cd: _Optional[_Union[Cd, _Mapping]] = ...) -> None: ...

class Graph(_message.Message):
    __slots__ = ("concepts", "edges", "attributes")
    CONCEPTS_FIELD_NUMBER: _ClassVar[int]
    EDGES_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    concepts: _containers.RepeatedScalarFieldContainer[str]
    edges: _containers.RepeatedCompositeFieldContainer[Edge]
    attributes: _containers.RepeatedCompositeFieldContainer[Attribute]
    def __init__(self, concepts: _Optional[_Iterable[str]] = ..., edges: _Optional[_Iterable[_Union[Edge, _Mapping]]] = ..., attributes: _Optional[_Iterable[_Union[Attribute, _Mapping]]] = ...) -> None: ...

class Edge(_message.Message):
    __slots__ = ("source", "role", "target")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    source: int
    role: str
    target: int
    def __init__(self, source: _Optional[int] = ..., role: _Optional[str] = ..., target: _Optional[int] = ...) -> None: ...

class Attribute(_message.Message):
    __slots__ = ("node", "role", "literal")
    NODE_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    LITERAL_FIELD_NUMBER: _ClassVar[int]
    node: int
    role: str
    literal: str
    def __init__(self, node: _Optional[int] = ..., role: _Optional[str] = ..., literal: _Optional[str] = ...) -> None: ...

class Ham(_message.Message):
    __slots__ = ("text", "propositions", "main")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    PROPOSITIONS_FIELD_NUMBER: _ClassVar[int]
    MAIN_FIELD_NUMBER: _ClassVar[int]
    text: str
    propositions: _containers.RepeatedCompositeFieldContainer[Proposition]
    main: str
    def __init__(self, text: _Optional[str] = ..., propositions: _Optional[_Iterable[_Union[Proposition, _Mapping]]] = ..., main: _Optional[str] = ...) -> None: ...

class Proposition(_message.Message):
    __slots__ = ("name", "origin", "subject", "word", "object")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    name: str
    origin: str
    subject: str
    word: str
    object: str
    def __init__(self, name: _Optional[str] = ..., origin: _Optional[str] = ..., subject: _Optional[str] = ..., word: _Optional[str] = ..., object: _Optional[str] = ...) -> None: ...

class Cd(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...
