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
    __slots__ = ("text", "acts", "things", "facts", "display")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ACTS_FIELD_NUMBER: _ClassVar[int]
    THINGS_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_FIELD_NUMBER: _ClassVar[int]
    text: str
    acts: _containers.RepeatedCompositeFieldContainer[Act]
    things: _containers.RepeatedScalarFieldContainer[str]
    facts: _containers.RepeatedCompositeFieldContainer[Fact]
    display: str
    def __init__(self, text: _Optional[str] = ..., acts: _Optional[_Iterable[_Union[Act, _Mapping]]] = ..., things: _Optional[_Iterable[str]] = ..., facts: _Optional[_Iterable[_Union[Fact, _Mapping]]] = ..., display: _Optional[str] = ...) -> None: ...

class Act(_message.Message):
    __slots__ = ("name", "actor", "object", "goal", "source", "instrument", "time", "results")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    INSTRUMENT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    name: str
    actor: str
    object: str
    goal: str
    source: str
    instrument: str
    time: Range
    results: _containers.RepeatedCompositeFieldContainer[Fact]
    def __init__(self, name: _Optional[str] = ..., actor: _Optional[str] = ..., object: _Optional[str] = ..., goal: _Optional[str] = ..., source: _Optional[str] = ..., instrument: _Optional[str] = ..., time: _Optional[_Union[Range, _Mapping]] = ..., results: _Optional[_Iterable[_Union[Fact, _Mapping]]] = ...) -> None: ...

class Fact(_message.Message):
    __slots__ = ("thing", "name", "other", "value")
    THING_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    thing: str
    name: str
    other: str
    value: Range
    def __init__(self, thing: _Optional[str] = ..., name: _Optional[str] = ..., other: _Optional[str] = ..., value: _Optional[_Union[Range, _Mapping]] = ...) -> None: ...

class Range(_message.Message):
    __slots__ = ("low", "high")
    LOW_FIELD_NUMBER: _ClassVar[int]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    low: float
    high: float
    def __init__(self, low: _Optional[float] = ..., high: _Optional[float] = ...) -> None: ...
