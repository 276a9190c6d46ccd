"""The few words that stand for an arc: what it takes, what it adds to the meaning, and which registers it uses."""

from arcspeak_server.atn.networks import Act, Arc, Atn, Kind, Word
from arcspeak_server.meaning import OBJECT, Link

INLINE_WORDS = 3
INLINE_CHARACTERS = 36
"""A word class within both of these is spelled out on its arcs. A larger one goes by its name."""


def texts_of(words: tuple[Word, ...]) -> list[str]:
    """The distinct forms, in the order of the class."""
    return list(dict.fromkeys(word.text or "∅" for word in words))


def _taught(words: tuple[Word, ...]) -> list[str]:
    """Forms made by analogy would crowd an arc, so they are spelled out only where there are no others."""
    return texts_of(tuple(word for word in words if not word.guessed) or words)


def is_inline(words: tuple[Word, ...]) -> bool:
    texts = _taught(words)
    return len(texts) <= INLINE_WORDS and (len(texts) == 1 or sum(map(len, texts)) <= INLINE_CHARACTERS)


def takes(atn: Atn, arc: Arc) -> str:
    """A network by its name, a word class as in Anderson's figures, or words in quotes."""
    if arc.kind is not Kind.WORD:
        return arc.label
    if arc.open_value:
        return f"any {arc.open_value.kind}"
    words = atn.classes[arc.label]
    return f"“{' | '.join(_taught(words))}”" if is_inline(words) else f"∈ {arc.label}"


def adds(arc: Arc) -> str:
    act, link, value, route = arc.action
    said = {
        Act.NONE: "",
        Act.CONCEPT: "" if value == OBJECT else f"concept {value}",
        Act.ATTRIBUTE: f"{_role(link)} {value or '*'}",
        Act.ATTACH: _role(link),
        Act.HOLD: f"hold {value}",
        Act.GAP: f"{_role(link)} = held {value}",
        Act.SHARE: f"{_role(link)} = {' '.join(map(_role, route)) or 'itself'}",
        Act.IMPLY: f"{_role(link)} = unsaid {value}",
    }
    return said[act].strip()


def _role(link: Link) -> str:
    return f":{link.label}"


def registers_of(atn: Atn, arc: Arc) -> frozenset[str]:
    words = atn.classes[arc.label] if arc.kind is Kind.WORD and not arc.open_value else ()
    named = [*arc.registers, *arc.sends, *arc.agrees, *(pair for word in words for pair in word.registers)]
    return frozenset(name for name, _ in named)
