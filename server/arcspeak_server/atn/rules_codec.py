"""The JSON form of an open value and its rules. Fields at their defaults are left out."""

import re
from typing import Any, TypeVar

from arcspeak_server.atn.caution import Caution
from arcspeak_server.atn.compounds import Compound
from arcspeak_server.atn.json_types import of, text, texts, weight
from arcspeak_server.atn.networks import OpenValue
from arcspeak_server.atn.value_rules import TRAITS, NumberRule, TextRule
from arcspeak_server.text.number_formats import STYLES, NumberFormat

_Plain = TypeVar("_Plain", Caution, NumberFormat, NumberRule, TextRule, Compound)
_MOST_DIGITS = 60


def open_value_data(value: OpenValue) -> list[Any]:
    data = [value.kind, value.casing, sorted(value.barred), float(value.token_weight)]
    return [*data, plain_data(value.rule), [list(it) for it in value.traits]] if value.rule is not None else data


def plain_data(value: _Plain | NumberRule | TextRule) -> dict[str, Any]:
    fields = {name: it for name, it in value._asdict().items() if it != value._field_defaults[name]}
    return {name: plain_data(it) if isinstance(it, NumberFormat) else _listed(it) for name, it in fields.items()}


def _listed(value: Any) -> Any:
    if isinstance(value, frozenset | tuple):
        return [_listed(it) for it in (sorted(value) if isinstance(value, frozenset) else value)]
    return value


def read_open_value(data: Any) -> OpenValue:
    kind, casing, barred, token_weight, *more = of(list, data)
    value = OpenValue(text(kind), text(casing), texts(barred), weight(token_weight))
    if not more:
        return value
    rule, traits = more
    pairs = tuple((text(register), text(trait)) for register, trait in of(list, traits))
    if not all(trait in TRAITS for _, trait in pairs):
        raise ValueError("an open value has an unknown trait")
    return value._replace(rule=_text_rule(rule) if kind == "text" else _number_rule(rule), traits=pairs)


def read_compounds(data: Any) -> tuple[Compound, ...]:
    compounds = tuple(_read(Compound(), it, scales=lambda it: tuple(map(text, of(list, it)))) for it in of(list, data))
    if not all(0 < float(scale) < 1e15 for it in compounds for scale in it.scales):
        raise ValueError("a scale is not a positive number")
    return compounds


def read_caution(data: Any) -> Caution:
    caution = _read(Caution(), data)
    if min(caution) < 0:
        raise ValueError("it cannot be negative")
    return caution


def _number_rule(data: Any) -> NumberRule:
    return _read(NumberRule(), data, kinds=texts, format=_format, low=weight, high=weight)


def _format(data: Any) -> NumberFormat:
    found = _read(NumberFormat(), data)
    sized = max(found.width, found.decimals, found.whole_decimals) <= _MOST_DIGITS
    if found.style not in STYLES or not sized or len(found.zero) != 1 or int(found.zero) or "\\" in found.group:
        raise ValueError("a number's format is unusable")
    return found


def _text_rule(data: Any) -> TextRule:
    def pairs(listed: Any) -> frozenset[tuple[str, str]]:
        return frozenset((text(first), text(second)) for first, second in of(list, listed))

    rule = _read(
        TextRule(),
        data,
        pairs=pairs,
        not_first=texts,
        not_last=texts,
        not_after=texts,
        small_after=texts,
        ends=texts,
        inner=texts,
        followers=texts,
        marks=_texts_or_none,
        links=texts,
    )
    try:
        re.compile(rule.pattern)
    except re.error as error:
        raise ValueError(f"a pattern is malformed: {error}") from None
    return rule


def _texts_or_none(data: Any) -> frozenset[str] | None:
    return None if data is None else texts(data)


def _read(blank: _Plain, data: Any, **readers: Any) -> _Plain:
    """A field with no reader must be of the type of its default."""

    def field(name: str, value: Any) -> Any:
        kind = type(blank._asdict()[name])
        return readers[name](value) if name in readers else weight(value) if kind is float else of(kind, value)

    return blank._replace(**{name: field(name, value) for name, value in of(dict, data).items()})
