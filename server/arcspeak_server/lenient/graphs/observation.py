"""The features of one sentence. A feature is a string whose first character says what kind it is.

The whole sentence   * always, O kind of known value
An anchor            a always, w word, l r its neighbours, p pairs, c run of letters, k n kinds here and beside
A copied span        ( ) around its ends, i word, j look, v kind, ~ how it is matched or recased
A silent item        s always, R repeated
Between anchors      d direction and distance, D with the parent's concept, b word, o overlap
A node               P concept, G parent, H how expressed, S an item that it has, T its slots, f frequency
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from arcspeak_server.lenient.graphs.cues import Cues, Features
from arcspeak_server.lenient.graphs.items import Fact, Item
from arcspeak_server.lenient.sentences import Bags, Sentence, runs

GRADES = 4
"""Of a count: never, once, a few times and often."""
ANCHOR_RUN = 4
"""The length of the runs of letters through which the forms of a word share weights."""


class KnownValue(NamedTuple):
    """A known value that the sentence mentions."""

    item: Item
    start: int
    end: int
    exact: bool


class Studied(NamedTuple):
    """A lesson as the weights are fitted to it."""

    observed: "Observation"
    items: tuple[Item, ...]
    labels: list[str]
    """Of the items that fill a slot."""


class Observation:
    """The features of one sentence, as the cues let it be seen.

    `own` is given for a lesson. Its facts and words are discounted, so that it looks as a new sentence would.
    """

    def __init__(self, cues: Cues, sentence: Sentence, own: Collection[Fact] = ()) -> None:
        self.cues = cues
        self.sentence = sentence
        self.own = own
        self._own_items = {item for _, item in own}
        self.words = sentence.words
        self.mentions = [
            KnownValue(Item(*sense), start, end, exact)
            for start, end, phrase, exact in cues.phrases.mentions(sentence.words)
            for sense in cues.phrases.senses[phrase]
            if self.knows(Item(*sense))
        ]
        self._shapes = ["0" if key.isdecimal() else key for key in self.words]
        self._kinds = self._kinds_of_value()
        self._paths: dict[tuple[int, int], Features] = {}
        places = range(len(self.words))
        kinds = list(dict.fromkeys(kind for kinds in self._kinds for kind in kinds))
        self.bags: Bags = [*sentence.bags, kinds]
        """For the classifiers that judge which items are present."""
        self.overall = ("*", *["O" + kind for kind in kinds])
        """The features of the whole sentence."""
        self.anchors = [self._anchor(place) for place in places]
        self.openings = [self._edge("(", place, -1) for place in places]
        self.endings = [self._edge(")", place, 1) for place in places]
        self.insides = [self._inside(place) for place in places]

    def knows(self, item: Item) -> bool:
        """Whether some other lesson has it."""
        return sum(self.cues.inventory.owners.get(item, {}).values()) > (item in self._own_items)

    def frequency(self, concept: str, item: Item) -> int:
        """Whether the concept has had the item never (0), once, a few times or often (3)."""
        return _grade(self.cues.inventory.count(concept, item) - ((concept, item) in self.own))

    def is_nested(self, value: KnownValue) -> bool:
        """Whether a longer value takes in this one."""
        _, start, end, _ = value
        return any(it.start <= start and end <= it.end and it.end - it.start > end - start for it in self.mentions)

    def path(self, origin: int, place: int) -> Features:
        """The features of the way from one anchor (or from -1, the start) to the next."""
        path = self._paths.get((origin, place))
        if path is None:
            side = "+" if place > origin else "-" if place < origin else "0"
            between = self._shapes[min(origin, place) + 1 : max(origin, place)]
            path = f"d{side}", f"d{side}{_grade(len(between))}", *[f"b{side}{shape}" for shape in between]
            self._paths[origin, place] = path
        return path

    def _kinds_of_value(self) -> list[list[str]]:
        """For each token, the concepts and slots of the known values that it is part of."""
        kinds: list[dict[str, None]] = [{} for _ in self.words]
        for item, start, end, _ in (it for it in self.mentions if not self.is_nested(it)):
            for concept in self.cues.inventory.owners[item]:
                if self.frequency(concept, item):
                    for place in range(start, end):
                        kinds[place][concept + item.slot] = None
        return [list(own) for own in kinds]

    def _shape(self, place: int) -> str:
        return self._shapes[place] if 0 <= place < len(self._shapes) else ""

    def _kinds_at(self, place: int) -> Sequence[str]:
        return self._kinds[place] if 0 <= place < len(self._kinds) else ()

    def _anchor(self, place: int) -> Features:
        """Of the word here, as the one that gives an item."""
        shape, left, right = self._shape(place), self._shape(place - 1), self._shape(place + 1)
        return (
            "a",
            "w" + self.words[place],
            "l" + left,
            "r" + right,
            f"p{left} {shape} ",
            f"p {shape} {right}",
            *["c" + run for run in runs(shape, ANCHOR_RUN)],
            *["k" + kind for kind in self._kinds[place]],
            *["n<" + kind for kind in self._kinds_at(place - 1)],
            *["n>" + kind for kind in self._kinds_at(place + 1)],
        )

    def _edge(self, mark: str, place: int, outward: int) -> Features:
        """Of a copied value that starts or ends here."""
        beside = self._shape(place + outward)
        return (
            f"{mark}0{self._shape(place)}",
            f"{mark}1{beside}",
            f"{mark}2{self._shape(place + 2 * outward)}",
            f"{mark}3{beside} {self._shape(place + 2 * outward)}",
            f"{mark}4{beside[:3]}",
            f"{mark}5{self._look(place + outward)}",
            f"{mark}6{self._look(place)}",
        )

    def _inside(self, place: int) -> Features:
        """Of a copied value that takes in this token."""
        return ("i" + self._shapes[place], "j" + self._look(place), *["v" + kind for kind in self._kinds[place]])

    def _look(self, place: int) -> str:
        """How common the token is, and how it is written."""
        if not 0 <= place < len(self.words):
            return ""
        text = self.sentence.tokens[place].text
        count = self.cues.words.get(self.words[place], 0) - bool(self.own)
        form = ("A" if place and text[0].isupper() else "a") if text[0].isalpha() else "0" if text.isdecimal() else "."
        return f"{form}{_grade(count)}"


def _grade(count: int) -> int:
    return count if count < 2 else 2 if count < 5 else 3
