"""An ATN as JSON values, and back. Fields at their defaults are left out, and arcs share large parts."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from arcspeak_server.atn.choices_codec import ChoicesReader, ChoicesWriter
from arcspeak_server.atn.concord import Form, Part
from arcspeak_server.atn.json_types import of, text, texts, weight
from arcspeak_server.atn.names import Name
from arcspeak_server.atn.networks import Act, Action, Arc, Atn, Kind, Lookahead, OpenValue, Pair, Registers, Word
from arcspeak_server.atn.rules_codec import open_value_data, plain_data, read_caution, read_compounds, read_open_value
from arcspeak_server.atn.validation import validate
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning import Link, read_penman
from arcspeak_server.meaning.literals import normalized, shown
from arcspeak_server.text import Spelling

FORMAT = 2
FORMATS_READ = (1, FORMAT)
"""Format 2 only adds fields, so format 1 is read as it stands."""

_T = TypeVar("_T")
_Biases = dict[tuple[tuple[str, float], ...], int]


def to_data(atn: Atn) -> dict[str, Any]:
    biases: _Biases = {}
    ruled: dict[OpenValue, int] = {}
    networks = {name: [_arc_data(arc, biases, ruled) for arc in arcs] for name, arcs in atn.networks.items()}
    compounds = {role: [plain_data(it) for it in ways] for role, ways in atn.compounds.items()}
    return (
        {
            "format": FORMAT,
            "start": atn.start,
            "networks": networks,
            "classes": {name: [_word_data(word) for word in words] for name, words in atn.classes.items()},
            "biases": [{meaning: float(bias) for meaning, bias in table} for table in biases],
            "spelling": atn.spelling.to_data(),
            "rote": [[sentence, str(meaning.canonical())] for sentence, meaning in atn.rote],
            "refuted": [[sentence, str(meaning.canonical())] for sentence, meaning in atn.refuted],
        }
        | _tests_data(atn)
        | _given(
            open_values=[open_value_data(it) for it in ruled],
            schema=atn.schema,
            compounds=compounds,
            caution=plain_data(atn.caution),
            outlines=[list(it) for it in atn.outlines],
            confirmed=[list(it) for it in atn.confirmed],
            forms={key: [it.part.value, it.kind, it.ending, it.family, *it.others] for key, it in atn.forms.items()},
            edition=atn.edition,
            reads_back=atn.reads_back,
            vocabulary=[list(it if it.like else it[:-1]) for it in atn.vocabulary],
            barred={name: sorted(values) for name, values in atn.barred.items()},
            induced=atn.induced,
        )
    )


def _tests_data(atn: Atn) -> dict[str, Any]:
    writer = ChoicesWriter()
    choices = {name: writer.choices(it) for name, it in atn.choices.items()}
    features = {name: writer.test(it) for name, it in atn.features.items()}
    turns = {concept: list(roles) for concept, roles in atn.turns.items()}
    return _given(
        questions=writer.questions(), choices=choices, features=features, taught=dict(atn.taught), turns=turns
    )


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
        doubt=word.doubt,
    )


def _arc_data(arc: Arc, biases: _Biases, ruled: dict[OpenValue, int]) -> dict[str, Any]:
    action, value = arc.action, arc.open_value
    data = {"source": arc.source, "kind": arc.kind.value} | _given(
        target=arc.target,
        label=arc.label,
        act=action.act is not Act.NONE and action.act.value,
        role=action.link.role,
        inverse=action.link.inverse,
        value=action.value,
        route=[list(link) for link in action.route],
        open_value=value and value.rule is None and open_value_data(value),
        registers=_registers_data(arc.registers),
        sends=_registers_data(arc.sends),
        agrees=[list(pair) for pair in arc.agrees],
        weight=float(arc.weight),
        support=arc.support,
        lessons=list(arc.lessons),
        slot=arc.slot,
        given=list(arc.given),
        missing=list(arc.missing),
        unspoken=not arc.spoken,
        guessed=arc.guessed,
        doubt=arc.doubt,
    )
    if value and value.rule is not None:  # a rule for text can list thousands of words
        data["open_value"] = ruled.setdefault(value, len(ruled))
    if arc.biases:
        data["biases"] = biases.setdefault(tuple(sorted(arc.biases.items())), len(biases))
    return data


def from_data(data: Any) -> Atn:
    """Raise `InvalidInputError` for anything that `to_data` could not have written of a valid ATN."""
    if not isinstance(data, dict) or "format" not in data:
        raise InvalidInputError("this is not an ATN: it has no format version")
    if data["format"] not in FORMATS_READ:
        found = shown(str(data["format"]))
        raise InvalidInputError(f"the ATN is in format {found}, and this version reads up to {FORMAT}")

    def part(name: str, read: Callable[[Any], _T]) -> _T:
        return _read(name, lambda data: read(data[name]), data)

    def by_name(name: str, read: Callable[[Any], _T]) -> dict[str, _T]:
        return _read(
            name, lambda named: {text(key): read(it) for key, it in of(dict, named).items()}, data.get(name, {})
        )

    tests = _read("questions", ChoicesReader, data.get("questions", []))
    biases = part("biases", lambda tables: dict(enumerate(map(_biases, of(list, tables)))))
    ruled = _read(
        "open_values", lambda it: dict(enumerate(map(read_open_value, of(list, it)))), data.get("open_values", [])
    )
    atn = Atn(
        part("start", text),
        part("networks", lambda named: _named("network", named, lambda arc: _arc(arc, biases, ruled))),
        part("classes", lambda named: _named("word class", named, _word)),
        part("spelling", Spelling.from_data),
        part("rote", _pairs),
        part("refuted", _pairs),
        by_name("choices", tests.choices),
        by_name("features", tests.test),
        by_name("taught", text),
        _read("schema", text, data.get("schema", "")),
        by_name("compounds", read_compounds),
        _read("caution", read_caution, data.get("caution", {})),
        _read("outlines", _outlines, data.get("outlines", [])),
        forms=by_name("forms", _form),
        confirmed=_read("confirmed", _outlines, data.get("confirmed", [])),
        turns=by_name("turns", _roles),
        reads_back=_read("reads_back", lambda it: of(bool, it), data.get("reads_back", False)),
        edition=_read("edition", lambda it: of(int, it), data.get("edition", 0)),
        vocabulary=_read("vocabulary", lambda it: tuple(map(_name, of(list, it))), data.get("vocabulary", [])),
        barred=by_name("barred", texts),
        induced=_read("induced", lambda it: of(bool, it), data.get("induced", False)),
    )
    validate(atn)
    return atn


def _outlines(data: Any) -> tuple[tuple[str, ...], ...]:
    return tuple(map(_outline, of(list, data)))


def _outline(data: Any) -> tuple[str, ...]:
    if not all(keys := tuple(map(text, of(list, data)))):
        raise ValueError("a token is empty")
    return keys


def _form(data: Any) -> Form:
    part, kind, ending, family, *others = map(text, of(list, data))
    return Form(Part(part), kind, ending, family, tuple(others))


def _name(data: Any) -> Name:
    name = Name(*map(text, of(list, data)))
    if not name.text.strip() or not name.value or normalized(name.value) != name.value:
        raise ValueError(f"the name {shown(name.text)} needs words and a literal")
    return name


def _roles(data: Any) -> tuple[str, str]:
    one, other = map(text, of(list, data))
    return one, other


def _read(place: str, read: Callable[[Any], _T], data: Any) -> _T:
    try:
        return read(data)
    except KeyError as error:
        raise InvalidInputError(f"the ATN is malformed at {place}: {shown(str(error.args[0]))} is missing") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidInputError(f"the ATN is malformed at {place}: {str(error)[:100]}") from None


def _named(what: str, data: Any, read: Callable[[Any], _T]) -> dict[str, tuple[_T, ...]]:
    def members(listed: Any) -> tuple[_T, ...]:
        return tuple([read(of(dict, member)) for member in of(list, listed)])

    return {name: _read(f"the {what} {shown(text(name))}", members, it) for name, it in of(dict, data).items()}


def _biases(data: Any) -> dict[str, float]:
    return {text(meaning): weight(bias) for meaning, bias in of(dict, data).items()}


def _rows(data: dict[str, Any], name: str) -> list[list[Any]]:
    return [of(list, row) for row in of(list, data[name])] if name in data else []


def _names(data: dict[str, Any], field: str) -> tuple[str, ...]:
    return tuple(map(text, of(list, data[field]))) if field in data else ()


def _registers(data: dict[str, Any], field: str) -> Registers:
    return tuple([(text(name), texts(values)) for name, *values in _rows(data, field)])


def _pairs(data: Any) -> tuple[Pair, ...]:
    return tuple([Pair(text(sentence), read_penman(text(meaning))) for sentence, meaning in of(list, data)])


def _word(data: dict[str, Any]) -> Word:
    return Word(
        text(data["text"]),
        text(data.get("meaning", "")),
        _registers(data, "registers"),
        tuple([Lookahead(texts(beginnings), of(bool, wanted)) for wanted, *beginnings in _rows(data, "lookaheads")]),
        weight(data.get("weight", 0.0)),
        of(bool, data.get("guessed", False)),
        not of(bool, data.get("unspoken", False)),
        text(data.get("doubt", "")),
    )


def _arc(data: dict[str, Any], biases: Mapping[int, dict[str, float]], ruled: Mapping[int, OpenValue]) -> Arc:
    value = data.get("open_value")
    action = Action(
        Act(data.get("act", "none")),
        Link(text(data.get("role", "")), of(bool, data.get("inverse", False))),
        text(data.get("value", "")),
        tuple([Link(text(role), of(bool, inverse)) for role, inverse in _rows(data, "route")]),
    )
    return Arc(
        of(int, data["source"]),
        Kind(data["kind"]),
        of(int, data.get("target", 0)),
        text(data.get("label", "")),
        action,
        ruled[value] if type(value) is int else read_open_value(value) if "open_value" in data else None,
        _registers(data, "registers"),
        _registers(data, "sends"),
        tuple([(text(mine), text(theirs)) for mine, theirs in _rows(data, "agrees")]),
        weight(data.get("weight", 0.0)),
        biases[data["biases"]] if "biases" in data else {},
        of(int, data.get("support", 0)),
        tuple([of(int, lesson) for lesson in of(list, data.get("lessons", []))]),
        text(data.get("slot", "")),
        _names(data, "given"),
        _names(data, "missing"),
        not of(bool, data.get("unspoken", False)),
        of(bool, data.get("guessed", False)),
        text(data.get("doubt", "")),
    )
