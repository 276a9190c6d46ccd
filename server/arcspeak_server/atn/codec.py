"""An ATN as JSON values, and back. Fields at their defaults are left out, and arcs share their tables of biases."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from arcspeak_server.atn.networks import Act, Action, Arc, Atn, Kind, Lookahead, OpenValue, Pair, Registers, Word
from arcspeak_server.atn.validation import validate
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning import Link, read_penman
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import Spelling

FORMAT = 1

_T = TypeVar("_T")
_Biases = dict[tuple[tuple[str, float], ...], int]


def to_data(atn: Atn) -> dict[str, Any]:
    biases: _Biases = {}
    networks = {name: [_arc_data(arc, biases) for arc in arcs] for name, arcs in atn.networks.items()}
    return {
        "format": FORMAT,
        "start": atn.start,
        "networks": networks,
        "classes": {name: [_word_data(word) for word in words] for name, words in atn.classes.items()},
        "biases": [{meaning: float(bias) for meaning, bias in table} for table in biases],
        "spelling": atn.spelling.to_data(),
        "rote": [[sentence, str(meaning.canonical())] for sentence, meaning in atn.rote],
        "refuted": [[sentence, str(meaning.canonical())] for sentence, meaning in atn.refuted],
        "cues": dict(atn.cues),
    }


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _registers_data(registers: Registers) -> list[list[str]]:
    return [[name, *sorted(values)] for name, values in registers]


def _word_data(word: Word) -> dict[str, Any]:
    return {"text": word.text} | _given(
        meaning=word.meaning,
        registers=_registers_data(word.registers),
        lookaheads=[[wanted, *sorted(beginnings)] for beginnings, wanted in word.lookaheads],
        weight=float(word.weight),
        guessed=word.guessed,
        unspoken=not word.spoken,
    )


def _arc_data(arc: Arc, biases: _Biases) -> dict[str, Any]:
    action, value = arc.action, arc.open_value
    data = {"source": arc.source, "kind": arc.kind.value} | _given(
        target=arc.target,
        label=arc.label,
        act=action.act is not Act.NONE and action.act.value,
        role=action.link.role,
        inverse=action.link.inverse,
        value=action.value,
        route=[list(link) for link in action.route],
        open_value=value and [value.kind, value.casing, sorted(value.barred), float(value.token_weight)],
        registers=_registers_data(arc.registers),
        sends=_registers_data(arc.sends),
        agrees=[list(pair) for pair in arc.agrees],
        weight=float(arc.weight),
        support=arc.support,
        lessons=list(arc.lessons),
    )
    if arc.biases:
        data["biases"] = biases.setdefault(tuple(sorted(arc.biases.items())), len(biases))
    return data


def from_data(data: Any) -> Atn:
    """Raise `InvalidInputError` for anything that `to_data` could not have written of a valid ATN."""
    if not isinstance(data, dict) or "format" not in data:
        raise InvalidInputError("this is not an ATN: it has no format version")
    if data["format"] != FORMAT:
        raise InvalidInputError(f"the ATN is in format {shown(str(data['format']))}, and this version reads {FORMAT}")

    def part(name: str, read: Callable[[Any], _T]) -> _T:
        return _read(name, lambda data: read(data[name]), data)

    biases = part("biases", lambda tables: dict(enumerate(map(_biases, _of(list, tables)))))
    atn = Atn(
        part("start", _text),
        part("networks", lambda named: _named("network", named, lambda arc: _arc(arc, biases))),
        part("classes", lambda named: _named("word class", named, _word)),
        part("spelling", Spelling.from_data),
        part("rote", _pairs),
        part("refuted", _pairs),
        part("cues", lambda cues: _of(dict, cues)),
    )
    validate(atn)
    return atn


def _read(place: str, read: Callable[[Any], _T], data: Any) -> _T:
    try:
        return read(data)
    except KeyError as error:
        raise InvalidInputError(f"the ATN is malformed at {place}: {shown(str(error.args[0]))} is missing") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidInputError(f"the ATN is malformed at {place}: {str(error)[:100]}") from None


def _named(what: str, data: Any, read: Callable[[Any], _T]) -> dict[str, tuple[_T, ...]]:
    def members(listed: Any) -> tuple[_T, ...]:
        return tuple([read(_of(dict, member)) for member in _of(list, listed)])

    return {name: _read(f"the {what} {shown(_text(name))}", members, it) for name, it in _of(dict, data).items()}


def _of(kind: type[_T], value: Any) -> _T:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}, found {type(value).__name__}")
    return value


def _text(value: Any) -> str:
    text = _of(str, value)
    if not text.isascii():
        text.encode()
    return text


def _texts(values: Any) -> frozenset[str]:
    return frozenset(map(_text, _of(list, values)))


def _weight(value: Any) -> float:
    return float(value) if type(value) is int else _of(float, value)


def _biases(data: Any) -> dict[str, float]:
    return {_text(meaning): _weight(bias) for meaning, bias in _of(dict, data).items()}


def _rows(data: dict[str, Any], name: str) -> list[list[Any]]:
    return [_of(list, row) for row in _of(list, data[name])] if name in data else []


def _registers(data: dict[str, Any], field: str) -> Registers:
    return tuple([(_text(name), _texts(values)) for name, *values in _rows(data, field)])


def _pairs(data: Any) -> tuple[Pair, ...]:
    return tuple([Pair(_text(sentence), read_penman(_text(meaning))) for sentence, meaning in _of(list, data)])


def _word(data: dict[str, Any]) -> Word:
    return Word(
        _text(data["text"]),
        _text(data.get("meaning", "")),
        _registers(data, "registers"),
        tuple([Lookahead(_texts(beginnings), _of(bool, wanted)) for wanted, *beginnings in _rows(data, "lookaheads")]),
        _weight(data.get("weight", 0.0)),
        _of(bool, data.get("guessed", False)),
        not _of(bool, data.get("unspoken", False)),
    )


def _open_value(data: Any) -> OpenValue:
    kind, casing, barred, weight = _of(list, data)
    return OpenValue(_text(kind), _text(casing), _texts(barred), _weight(weight))


def _arc(data: dict[str, Any], biases: Mapping[int, dict[str, float]]) -> Arc:
    action = Action(
        Act(data.get("act", "none")),
        Link(_text(data.get("role", "")), _of(bool, data.get("inverse", False))),
        _text(data.get("value", "")),
        tuple([Link(_text(role), _of(bool, inverse)) for role, inverse in _rows(data, "route")]),
    )
    return Arc(
        _of(int, data["source"]),
        Kind(data["kind"]),
        _of(int, data.get("target", 0)),
        _text(data.get("label", "")),
        action,
        _open_value(data["open_value"]) if "open_value" in data else None,
        _registers(data, "registers"),
        _registers(data, "sends"),
        tuple([(_text(mine), _text(theirs)) for mine, theirs in _rows(data, "agrees")]),
        _weight(data.get("weight", 0.0)),
        biases[data["biases"]] if "biases" in data else {},
        _of(int, data.get("support", 0)),
        tuple([_of(int, lesson) for lesson in _of(list, data.get("lessons", []))]),
    )
