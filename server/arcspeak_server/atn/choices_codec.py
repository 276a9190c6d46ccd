"""An ATN's tests as JSON values, and back. Each question is stored once, and trees name it by its position."""

from collections.abc import Callable, Mapping
from typing import Any

from arcspeak_server.atn.choices import (
    Branch,
    Choices,
    Condition,
    Contrast,
    Leaf,
    Option,
    Question,
    Register,
    Test,
    Tree,
)
from arcspeak_server.atn.json_types import of, text, texts, weight

MAX_TREE_DEPTH = 200


class ChoicesWriter:
    def __init__(self) -> None:
        self._questions: dict[Question, int] = {}

    def questions(self) -> list[Any]:
        """Call it after all the tests have been written."""
        return [[_register_data(it), sorted(values), dict(perhaps)] for it, values, perhaps in self._questions]

    def choices(self, choices: Choices) -> dict[str, Any]:
        """Lists keep the order in which the tests are asked."""
        return {
            "attributes": [[role, self.test(test)] for role, test in choices.attributes.items()],
            "placing": choices.placing and self.test(choices.placing),
            "presence": [[slot, self.test(test)] for slot, test in choices.presence.items()],
            "order": [[*slots, self.test(test)] for slots, test in choices.order.items()],
            "words": [[slot, self.test(test)] for slot, test in choices.words.items()],
            "roles": [[role, self.test(test)] for role, test in choices.roles.items()],
            "frames": {concept: dict(row) for concept, row in choices.frames.items()},
            "places": {concept: dict(row) for concept, row in choices.places.items()},
            "fillers": {concept: dict(row) for concept, row in choices.fillers.items()},
            "not_in_modifiers": sorted(choices.not_in_modifiers),
            "silences": {concept: sorted(map(list, row)) for concept, row in choices.silences.items()},
        }

    def test(self, test: Test) -> dict[str, Any]:
        tables = [
            {key: {value: list(option) for value, option in row.items()} for key, row in table.items()}
            for table in test.tables
        ]
        data = {"trees": [[vote, self._tree(tree)] for vote, tree in test.trees], "tables": tables}
        data |= {"rulings": [self._tree(it) for it in test.rulings]} if test.rulings else {}
        return data | ({"key": _register_data(test.key)} if test.key else {})

    def _tree(self, tree: Tree) -> Any:
        if isinstance(tree, Branch):
            return [self._number(tree.question), self._tree(tree.yes), self._tree(tree.no)]
        if not tree.conditions:
            return tree.table
        return {"table": tree.table, "if": [[self._number(it), answer, risk] for it, answer, risk in tree.conditions]}

    def _number(self, question: Question) -> int:
        return self._questions.setdefault(question, len(self._questions))


def _register_data(register: Register) -> list[str]:
    return [*register.route, register.name]


class ChoicesReader:
    """Raises `KeyError`, `TypeError` or `ValueError` for what `ChoicesWriter` could not have written."""

    def __init__(self, questions: Any) -> None:
        self._questions = {
            number: Question(_register(register), texts(values), tuple(_mapping(perhaps, _share).items()))
            for number, (register, values, perhaps) in enumerate(of(list, questions))
        }

    def choices(self, data: Any) -> Choices:
        def by_name(field: str) -> dict[str, Test]:
            return {_name(name): self.test(test) for name, test in of(list, data[field])}

        def habits(field: str) -> dict[str, dict[str, float]]:
            return _mapping(data[field], lambda row: _mapping(row, _habit))

        order = {(_name(one), _name(other)): self.test(test) for one, other, test in of(list, of(dict, data)["order"])}
        placing = None if data["placing"] is None else self.test(data["placing"])
        if placing and not all(it in ("", "unsaid", "top") or it in _LEVELS for it in _values(placing)):
            raise ValueError("a placing is neither a number of levels nor a known word")
        tests = by_name("attributes"), placing, by_name("presence"), order, by_name("words")
        if any(it.isspace() for test in tests[-1].values() for it in _values(test)):
            raise ValueError("a word is blank")
        usage = habits("frames"), habits("places"), habits("fillers")
        silences = _mapping(data["silences"], lambda row: frozenset(map(_contrast, of(list, row))))
        return Choices(*tests, *usage, texts(data["not_in_modifiers"]), by_name("roles"), silences)

    def test(self, data: Any) -> Test:
        tables = [_mapping(it, lambda row: _mapping(row, _option)) for it in of(list, of(dict, data)["tables"])]
        trees = [(_share(vote), self._tree(tree, len(tables), 0)) for vote, tree in of(list, data["trees"])]
        rulings = [self._leaf(it, len(tables)) for it in of(list, data.get("rulings", []))]
        return Test(tuple(trees), tuple(tables), _register(data["key"]) if "key" in data else None, tuple(rulings))

    def _tree(self, data: Any, tables: int, depth: int) -> Tree:
        if depth > MAX_TREE_DEPTH:
            raise ValueError(f"a tree is more than {MAX_TREE_DEPTH} questions deep")
        if type(data) is list:
            number, yes, no = data
            return Branch(
                self._questions[number], self._tree(yes, tables, depth + 1), self._tree(no, tables, depth + 1)
            )
        return self._leaf(data, tables)

    def _leaf(self, data: Any, tables: int) -> Leaf:
        table, conditions = (data["table"], of(list, data["if"])) if type(data) is dict else (data, [])
        if not 0 <= of(int, table) < tables:
            raise ValueError("a leaf has no table")
        read = [Condition(self._questions[it], of(bool, answer), _share(risk)) for it, answer, risk in conditions]
        return Leaf(table, tuple(read))


_LEVELS = frozenset(map(str, range(1, 100)))


def _values(test: Test) -> list[str]:
    return [value for table in test.tables for row in table.values() for value in row]


def _name(data: Any) -> str:
    if not text(data):
        raise ValueError("a name is empty")
    return text(data)


def _register(data: Any) -> Register:
    *route, name = map(_name, of(list, data))
    return Register(tuple(route), name)


def _contrast(data: Any) -> Contrast:
    role, value, rival = map(text, of(list, data))
    return role, value, rival


def _mapping(data: Any, read: Callable[[Any], Any]) -> dict[str, Any]:
    given: Mapping[Any, Any] = of(dict, data)
    return {text(key): read(value) for key, value in given.items()}


def _share(data: Any) -> float:
    if not 0 <= (share := weight(data)) <= 1:
        raise ValueError("a share is not between 0 and 1")
    return share


def _habit(data: Any) -> float:
    if not -100 <= (found := weight(data)) <= 100:
        raise ValueError("a habit's weight is not within ±100")
    return found


def _option(data: Any) -> Option:
    belief, frequency = of(list, data)
    return Option(_share(belief), _share(frequency))
