"""`Atn.cues`, ready for use: an inventory of items, and the weights that tie features of a sentence to them."""

from collections.abc import Iterable, Mapping
from math import sqrt
from typing import Any

from arcspeak_server.atn.lenient.items import ATTRIBUTE, FORWARD, INVERSE, ROOT, TOP, Inventory
from arcspeak_server.atn.lenient.values import STYLES, Gazetteer
from arcspeak_server.errors import InvalidInputError
from arcspeak_server.meaning import OBJECT, make_meaning
from arcspeak_server.text import Spelling

UNIT = 1000
"""The score by which a right meaning is taught to lead. Weights are whole numbers, so sums are exact everywhere."""
MOST_TOKENS = 100
"""Cues neither learn from nor read a longer sentence. The time for one grows with the square of its length."""
CONCEPT_SHARE = 0.3
VALUE_SHARE = 0.7
"""The weight of the presence SVMs in the search. They say nothing of where an item belongs, which matters most for
concepts, and they are the surer guide to which values there are."""
_USUAL_FEATURES = 100

Features = tuple[str, ...]
Part = tuple[Features, tuple[str, ...]]
"""Features, and the labels that they are weighed for."""
Scores = dict[str, int]
"""By label."""
Weights = dict[str, Scores]
"""By feature."""


class Cues:
    def __init__(self, data: Mapping[str, Any], spelling: Spelling) -> None:
        self.spelling = spelling
        self.inventory = Inventory(data["counts"], data["repeatable"], data["implied"])
        self.gazetteer = Gazetteer(self.inventory.totals, spelling)
        self.styles: Mapping[str, list[str]] = data["styles"]
        """For each open slot, the ways in which the lessons copy a value into it."""
        self.words: Mapping[str, int] = data["words"]
        """How many lessons have each key."""
        labels = data["labels"]
        self.weights: Weights = {
            feature: dict(zip(map(labels.__getitem__, row[::2]), row[1::2], strict=True))
            for feature, row in data["weights"].items()
        }

    def scores(self, features: Iterable[str]) -> Scores:
        """What the features together give to each label."""
        rows = sorted(filter(None, map(self.weights.get, features)), key=len)
        total = rows.pop().copy() if rows else {}
        get = total.get
        for row in rows:
            for label, weight in row.items():
                total[label] = get(label, 0) + weight
        return total

    def presence(self, features: Features) -> Scores:
        """Scores for a whole sentence, which are as large for a short one as for a long one."""
        scale = length_scale(features)
        return {label: round(score * scale) for label, score in self.scores(features).items()}

    def total(self, parts: Iterable[Part]) -> int:
        total = 0
        for features, labels in parts:
            for row in filter(None, map(self.weights.get, features)):
                for label in labels:
                    total += row.get(label, 0)
        return total


def presence_share(label: str) -> float:
    return VALUE_SHARE if label[0] == ATTRIBUTE else CONCEPT_SHARE


def length_scale(features: Features) -> float:
    return sqrt(_USUAL_FEATURES / len(features))


def packed(weights: Weights) -> dict[str, Any]:
    """The two fields that store weights: each row lists a label's number, its weight, the next label's, and so on."""
    labels = sorted({label for row in weights.values() for label in row})
    numbers = {label: number for number, label in enumerate(labels)}
    rows = {
        feature: [part for label in sorted(row) for part in (numbers[label], row[label])]
        for feature, row in sorted(weights.items())
    }
    return {"labels": labels, "weights": rows}


def read_cues(data: Mapping[str, Any], spelling: Spelling) -> Cues:
    """Checks them first, since a grammar may have been imported from anywhere."""
    try:
        cues = Cues(data, spelling)
        if _is_sound(cues):
            return cues
    except (AttributeError, LookupError, TypeError, ValueError):
        pass
    raise InvalidInputError("the grammar's cues are malformed; generalize it to learn them again")


def _is_sound(cues: Cues) -> bool:
    inventory = cues.inventory
    numbers = [*cues.words.values(), *inventory.totals.values()]
    numbers += [weight for row in cues.weights.values() for weight in row.values()]
    for item in {*inventory.totals, *[item for items in inventory.by_label.values() for item in items]}:
        if item.slot[0] == ATTRIBUTE:
            make_meaning([OBJECT], [], [(0, item.slot[1:], item.filler)])
        elif item.slot != TOP and item.slot[0] not in (FORWARD, INVERSE):
            return False
    return (
        inventory.slots[ROOT] == [TOP]
        and TOP not in inventory.repeatable
        and all(type(number) is int and abs(number) < 2**53 for number in numbers)
        and all(slot[0] == ATTRIBUTE and set(styles) <= set(STYLES) for slot, styles in cues.styles.items())
    )
