"""Turns meanings into trees of shaped nodes, by following their schema.

The schema says what may be; the lessons say which of it is ever used. One object type whose `intent` decides its
other keys is parted into a shape for each intent, just as if the schema had said `oneOf`.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from arcspeak_server.learners.corpus.records.shapes import ITEM, SHIFT, WRAP, Key, Node, Shape, Shapes, Slot, Sort
from arcspeak_server.meaning import LIST, OBJECT, literal
from arcspeak_server.meaning.schema import (
    Anything,
    Choice,
    Field,
    ListOf,
    Number,
    Record,
    Ref,
    Schema,
    Text,
    Type,
    Union,
)
from arcspeak_server.meaning.schema.kinds import kinds_of

_FLAG = Shape("flag", Sort.CHOICE, Choice(("true",)))
_EMPTY = Shape("empty list", Sort.OBJECT, concept=LIST)


class Catalogue:
    """Gives each type one shape, and gathers the slots of the shapes that lessons use."""

    def __init__(self, schema: Schema, meanings: Sequence[Any]) -> None:
        self._schema = schema
        self._shapes: dict[tuple[Any, ...], Shape] = {}
        self._names = {_FLAG.name, _EMPTY.name}
        self._by_option: dict[tuple[Type, str], list[Shape]] = defaultdict(list)
        self._fields: dict[Shape, dict[Key, tuple[Field, str]]] = {}
        self._tags: dict[int, tuple[dict[str, str], set[str]]] = {}
        self.references: dict[Shape, set[str]] = defaultdict(set)
        """The keys that hold each scalar which the schema defines by name."""
        objects: dict[Record, list[Any]] = defaultdict(list)
        self._lists: dict[tuple[Text, str], set[str]] = defaultdict(set)
        """The literals that lessons have for each string which the schema leaves to vocabulary."""
        self._choices: dict[tuple[Text, str], Choice] = {}
        for meaning in meanings:
            self._gather(schema.root, "", meaning, objects)
        for record, found in objects.items():
            self._find_tags(record, found)
        self.trees = [self._node(schema.root, "", meaning) for meaning in meanings]

    def shape(self, name: str, sort: Sort, type: Type = Anything(), concept: str = "", fixed: Any = ()) -> Shape:  # noqa: B008
        identity = name, sort, type, concept, fixed
        if identity not in self._shapes:
            free = next(
                it for n in range(len(self._names) + 1) if (it := name + f" {n + 1}" * (n > 0)) not in self._names
            )
            self._names.add(free)
            self._shapes[identity] = Shape(free, sort, type, concept, fixed)
        return self._shapes[identity]

    def shapes(self, trees: Sequence[Node]) -> Shapes:
        """The trees may have been given parts that the schema does not name, such as the terms of a number."""
        slots = {shape: {key: self._slot(key, *it) for key, it in own.items()} for shape, own in self._fields.items()}
        slots[_EMPTY] = {}
        for owner, key, part in (it for tree in trees for it in tree.walk()):
            own = slots.setdefault(owner.shape, {})
            if key not in own:
                self._add_slot(slots, owner.shape, key, part.outer)
            if part.outer not in own[key].options:
                for other in slots.values():
                    if key in other and other[key].label == own[key].label:
                        other[key] = other[key]._replace(options=(*other[key].options, part.outer))
        tops = {*self._seen(self._schema.root, ""), *(tree.outer for tree in trees)}
        return Shapes(tuple(sorted(tops, key=repr)), {it: slots[it] for it in sorted(slots, key=repr)})

    def _add_slot(self, slots: dict[Shape, dict[Key, Slot]], owner: Shape, key: Key, option: Shape) -> None:
        if key.mark == SHIFT:
            label = slots[owner][Key(key.name)].label
            owners = [shape for shape, own in slots.items() if any(it.label == label for it in own.values())]
        elif key.mark == WRAP:
            wrapped = (own[Key(key.name)].options for own in slots.values() if list(own) == [Key(key.name)])
            owners = [it for options in wrapped if owner in options for it in options if _may_hold_flag(it, slots[it])]
        else:
            slots[owner][key] = Slot(key, f"{key} of {owner}", (option,), required=owner.concept[-1:] == "0")
            return
        for shape in (owner, *owners):
            slots[shape][key] = Slot(key, str(key), (option,))

    def _slot(self, key: Key, field: Field, name: str) -> Slot:
        options = [it for it in self._options(field.type, "") if it[0] != Choice(("null",))]
        families = {type(it).__name__ if isinstance(it, Choice | ListOf) or not by else by for it, by in options}
        label = f"{name}{' item' * (key == ITEM)}: {'/'.join(sorted(families)).lower()}"
        return Slot(key, label, tuple(self._seen(field.type, name)), field.required, field.default)

    def _seen(self, type: Type, key: str) -> Iterator[Shape]:
        for option, reference in self._options(type, ""):
            if isinstance(option, Choice | Number | Text):
                yield self._scalar(option, reference, key)
            else:
                yield from self._by_option[option, "" if isinstance(option, Record) else key]

    def _options(self, type: Type, reference: str) -> Iterator[tuple[Type, str]]:
        """With the name of the definition that each is reached through. A union of constants is one choice."""
        if isinstance(type, Ref):
            yield from self._options(self._schema.definitions[type.name], type.name)
        elif isinstance(type, Union):
            options = [it for option in type.options for it in self._options(option, reference)]
            constants = [it for it, _ in options if isinstance(it, Choice) and len(it.literals) == 1]
            if len(constants) > 1:
                yield Choice(tuple(it.literals[0] for it in constants)), reference
            yield from (it for it in options if len(constants) < 2 or it[0] not in constants)
        else:
            yield type, reference

    def _option(self, type: Type, value: Any) -> tuple[Type, str]:
        options = list(self._options(type, ""))
        if len(options) > 1:
            best = self._schema.option_for(Union(tuple(it for it, _ in options)), value)
            return next((it for it in options if it[0] is best), (Anything(), ""))
        return options[0]

    def _gather(self, type: Type, key: str, value: Any, objects: dict[Record, list[Any]]) -> None:
        option, reference = self._option(type, value)
        if isinstance(option, Text) and option.listed:
            self._lists[option, reference or key].add(literal(value))
        elif isinstance(option, Record) and isinstance(value, dict):
            objects[option].append(value)
            for field in option.fields:
                if field.name in value:
                    self._gather(field.type, field.name, value[field.name], objects)
        elif isinstance(option, ListOf):
            for item in value:
                self._gather(option.item, key, item, objects)

    def _find_tags(self, record: Record, objects: list[Any]) -> None:
        listed = {it.name for it in record.fields if all(type(x) is Choice for x in self._schema.options(it.type))}
        plain = [{key: it for key, it in found.items() if it is not None} for found in objects]
        originals = {id(copy): found for copy, found in zip(plain, objects, strict=True)}
        kinds = kinds_of(plain, {key for found in objects for key in found} - listed)
        for kind in kinds if len(kinds) > 1 and not self._constants(record) else ():
            tags = {key: literal(kind.objects[0][key]) for key in kind.constants if key in listed}
            found = [originals[id(it)] for it in kind.objects]
            self._tags |= dict.fromkeys(map(id, found), (tags, {key for it in found for key in it})) if tags else {}

    def _constants(self, record: Record) -> dict[str, str]:
        options = {it.name: self._schema.options(it.type) for it in record.fields if it.required or it.default}
        return {
            name: it[0].literals[0]
            for name, it in options.items()
            if len(it) == 1 and isinstance(it[0], Choice) and len(it[0].literals) == 1
        }

    def _scalar(self, option: Choice | Number | Text, reference: str, key: str) -> Shape:
        if isinstance(option, Text) and option.listed:
            if (option, reference or key) not in self._choices:
                self._choices[option, reference or key] = Choice(tuple(sorted(self._lists[option, reference or key])))
            option = self._choices[option, reference or key]
        numbers = [json.loads(it) for it in option.literals] if isinstance(option, Choice) else []
        if len(numbers) > 1 and all(type(it) in (int, float) for it in numbers):
            option = Number(all(type(it) is int for it in numbers), min(numbers), max(numbers))
        sort = Sort.CHOICE if isinstance(option, Choice) else Sort.NUMBER if isinstance(option, Number) else Sort.TEXT
        shape = self.shape(reference or key, sort, option)
        self.references[shape] |= {key} if reference else set()
        return shape

    def _node(self, type: Type, key: str, value: Any) -> Node:
        stated, reference = self._option(type, value)
        option = _type_of(value) if isinstance(stated, Anything) else stated
        if isinstance(option, Choice | Number | Text):
            return Node(self._scalar(option, reference, key), literal(value))
        code = json.dumps(value, sort_keys=True, ensure_ascii=False)
        if isinstance(option, ListOf):
            shape = self.shape(f"{key} list", Sort.LIST, option, LIST) if value else _EMPTY
            if value:
                self._fields.setdefault(shape, {ITEM: (Field(key, option.item, True), key)})
            node = Node(shape, code, tuple((ITEM, self._node(option.item, key, it)) for it in value))
        else:
            assert isinstance(option, Record)
            node = self._object(option, reference or key or "meaning", value, code)
            shape = node.shape
        known = self._by_option[stated, "" if isinstance(stated, Record) else key]
        known += [shape] * (shape not in known)
        return self._unwrapped(node)

    def _object(self, record: Record, name: str, value: dict[str, Any], code: str) -> Node:
        tags, keys = self._tags.get(id(value), ({}, None))
        fixed = tuple(sorted((key, it) for key, it in (self._constants(record) | tags).items() if key in value))
        said = [text if isinstance(text := json.loads(it), str) else key for key, it in fixed]
        same = (it for it in self._by_option[record, ""] if it.fixed == fixed)
        if not said and len(record.fields) == 1:
            name = record.fields[0].name
        shape = next(same, None) or self.shape(" ".join(said) or name, Sort.OBJECT, record, OBJECT, fixed)
        self._by_option[record, ""] += [shape] * (shape not in self._by_option[record, ""])
        fields = {key: Field(key, Anything()) for key in sorted(value)} | {it.name: it for it in record.fields}
        own = self._fields.setdefault(shape, {})
        for key, field in sorted(fields.items()):
            if key not in dict(fixed) and (keys is None or key in keys):
                own.setdefault(Key(key), (field, key))
        parts = [(Key(key), self._node(fields[key].type, key, value[key])) for key in sorted(value) if Key(key) in own]
        return Node(shape, code, tuple(parts))

    def _unwrapped(self, node: Node) -> Node:
        """An object that only wraps another of its own family may be said within it, so it becomes a flag there."""
        fields = self._fields.get(node.shape, {})
        if node.shape.fixed or node.shape.sort != Sort.OBJECT or not len(fields) == len(node.parts) == 1:
            return node
        [(key, inner)] = node.parts
        is_recursive = node.shape.type in self._schema.options(fields[key][0].type)
        if (
            not is_recursive
            or not _may_hold_flag(inner.shape, dict(inner.parts))
            or any(k.mark for k, _ in inner.parts)
        ):
            return node
        return Node(inner.shape, node.code, (*inner.parts, (Key(key.name, WRAP), Node(_FLAG, "true"))), node.shape)


def _may_hold_flag(shape: Shape, keys: Any) -> bool:
    return shape.sort == Sort.OBJECT and len(keys) + len(shape.fixed) > 1


def _type_of(value: Any) -> Type:
    """Of a value that the schema says nothing about."""
    if isinstance(value, dict):
        return Record(tuple(Field(key, Anything(), True) for key in sorted(value)))
    if isinstance(value, list):
        return ListOf(Anything())
    if value is None or isinstance(value, bool):
        return Choice(("null",) if value is None else ("false", "true"))
    return Text() if isinstance(value, str) else Number()
