"""How text and numbers get from a sentence into a meaning: "party mode" as `"Party Mode"`, or "$4.50" as `450`."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from arcspeak_server.meaning import literal, value_of

CASINGS: Mapping[str, Callable[[str], str]] = {
    "written": str,
    "lower": str.lower,
    "capital": lambda text: text[:1].upper() + text[1:],
    "capitals": lambda text: " ".join(word[:1].upper() + word[1:] for word in text.split(" ")),
    "title": str.title,
    "upper": str.upper,
    "identifier": lambda text: "_".join(text.lower().split()),
}


def recased(text: str, casing: str) -> str:
    """The literal for some text."""
    return literal(CASINGS[casing](text))


@lru_cache(maxsize=1 << 14)
def type_of(value: str) -> str:
    """The name of a literal's Python type."""
    return type(value_of(value)).__name__


def usual_casing(copies: Iterable[tuple[str, str]]) -> str:
    """The one that turns the most texts into their literals."""
    pairs = set(copies)
    return max(CASINGS, key=lambda casing: sum(recased(text, casing) == value for text, value in pairs))


def scaled(number: int | float, scale: int, whole: bool, fractional: bool) -> str | None:
    """The literal for a number times a scale, in a slot that takes whole numbers, numbers with a point, or both."""
    value = number if scale == 1 else round(number * scale, 6)
    if whole and value == int(value):
        return literal(int(value))
    return literal(float(value)) if fractional else None
