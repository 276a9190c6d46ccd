"""The features of one sentence. A feature is a string whose first character says what kind it is.

The whole sentence   + always, W word, B pair or triple, C run of letters, K kind of known value, V known value
Its outline          * always, O kind of known value
An anchor            a always, w word, l r its neighbours, p pairs, c run of letters, k n kinds here and beside
A copied span        ( ) around its ends, i word, j look, v kind, ~ how it is matched or recased
A silent item        s always, R repeated
Between anchors      d direction and distance, D with the parent's concept, b word, o overlap
A node               P concept, G parent, H how expressed, S an item that it has, T its slots, f familiarity
"""

from collections.abc import Collection, Sequence

from arcspeak_server.atn.lenient.cues import Cues, Features
from arcspeak_server.atn.lenient.items import Fact, Item
from arcspeak_server.atn.lenient.values import Mention, letters, numbers, runs, span_text

NAMING = 0.6
"""The likeness at which a mention lends its kind of value to its tokens."""
LONGEST_KEY = 40
"""Letters past this many give no features."""
SENTENCE_RUNS = (3, 4)
ANCHOR_RUN = 4
"""The lengths of the runs of letters through which the forms of a word share weights. More lengths take longer."""


class Evidence:
    """`own` is given for a lesson: its facts and words are discounted, so that it looks as a new sentence would."""

    def __init__(self, cues: Cues, sentence: str, own: Collection[Fact] = ()) -> None:
        self.cues = cues
        self.sentence = sentence
        self.own = own
        self._own_items = {item for _, item in own}
        self.tokens = cues.spelling.tokens(sentence)
        self.keys = [token.key[:LONGEST_KEY] for token in self.tokens]
        self.numbers = list(numbers(sentence, self.tokens, cues.spelling))
        self.mentions = [mention for mention in cues.gazetteer.mentions(self.keys) if self.knows(mention.item)]
        self.names = [it for it in self.mentions if it.likeness >= NAMING and not self.is_nested(it)]
        self._shapes = ["0" if key.isdecimal() else key for key in self.keys]
        self._kinds = self._kinds_of_value()
        self._paths: dict[tuple[int, int], Features] = {}
        places = range(len(self.keys))
        self.whole = self._whole()
        """For the SVMs that judge which items are present."""
        self.outline = ("*", *["O" + feature for feature in self.whole if feature[0] == "K"])
        self.anchors = [self._anchor(place) for place in places]
        self.openings = [self._edge("(", place, -1) for place in places]
        self.endings = [self._edge(")", place, 1) for place in places]
        self.insides = [self._inside(place) for place in places]

    def knows(self, item: Item) -> bool:
        return self.cues.inventory.totals[item] > (item in self._own_items)

    def is_strange(self, place: int) -> bool:
        return self.keys[place] not in self.cues.words and not self.keys[place].isdecimal()

    def familiarity(self, concept: str, item: Item) -> int:
        """Whether the concept has had the item never (0), once, a few times or often (3)."""
        return _grade(self.cues.inventory.count(concept, item) - ((concept, item) in self.own))

    def text(self, start: int, end: int) -> str:
        return span_text(self.sentence, self.tokens[start:end])

    def is_nested(self, mention: Mention) -> bool:
        """Whether a longer value, as well matched, takes in this one."""
        _, start, end, likeness = mention
        return any(
            other.start <= start and end <= other.end and other.end - other.start > end - start
            for other in self.mentions
            if other.likeness >= min(likeness, 0.8)
        )

    def path(self, origin: int, place: int) -> Features:
        """The way from one anchor (or from -1, the start) to the next."""
        path = self._paths.get((origin, place))
        if path is None:
            side = "+" if place > origin else "-" if place < origin else "0"
            between = self._shapes[min(origin, place) + 1 : max(origin, place)]
            path = f"d{side}", f"d{side}{_grade(len(between))}", *[f"b{side}{shape}" for shape in between]
            self._paths[origin, place] = path
        return path

    def _kinds_of_value(self) -> list[list[str]]:
        """For each token, the concepts and slots of the known values that it is part of."""
        kinds: list[dict[str, None]] = [{} for _ in self.keys]
        for item, start, end, _ in self.names:
            for concept in self.cues.inventory.owners[item]:
                if self.familiarity(concept, item):
                    for place in range(start, end):
                        kinds[place][concept + item.slot] = None
        return [list(own) for own in kinds]

    def _touch(self, place: int) -> bool:
        """Whether three tokens have no space between them. In a script without spaces, they may be one word."""
        first, second, third = self.tokens[place : place + 3]
        return first.end == second.start and second.end == third.start

    def _shape(self, place: int) -> str:
        return self._shapes[place] if 0 <= place < len(self._shapes) else ""

    def _kinds_at(self, place: int) -> Sequence[str]:
        return self._kinds[place] if 0 <= place < len(self._kinds) else ()

    def _whole(self) -> Features:
        shapes = self._shapes
        features = ["+"] + ["W" + key for key in self.keys + shapes]
        features += [f"B{left} {right}" for left, right in zip(["", *shapes], [*shapes, ""], strict=True)]
        features += ["K" + kind for kinds in self._kinds for kind in kinds]
        features += [f"V{mention.item.slot} {mention.item.filler}" for mention in self.names]
        features += ["B" + "".join(shapes[place : place + 3]) for place in range(len(shapes) - 2) if self._touch(place)]
        features += [
            "C" + run for shape in shapes for length in SENTENCE_RUNS for run in runs(letters([shape]), length)
        ]
        return tuple(dict.fromkeys(features))

    def _anchor(self, place: int) -> Features:
        shape, left, right = self._shape(place), self._shape(place - 1), self._shape(place + 1)
        return (
            "a",
            "w" + self.keys[place],
            "l" + left,
            "r" + right,
            f"p{left} {shape} ",
            f"p {shape} {right}",
            *["c" + run for run in runs(letters([shape]), ANCHOR_RUN)],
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
        if not 0 <= place < len(self.keys):
            return ""
        text = self.tokens[place].text
        count = self.cues.words.get(self.keys[place], 0) - bool(self.own)
        form = ("A" if place and text[0].isupper() else "a") if text[0].isalpha() else "0" if text.isdecimal() else "."
        return f"{form}{_grade(count)}"


def _grade(count: int) -> int:
    return count if count < 2 else 2 if count < 5 else 3
