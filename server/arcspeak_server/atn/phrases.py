"""Phrases and their registers: all that a test can ask about. The learner, the parser and the generator share them.

A phrase is one node of a meaning, as one call of a network says it. Its registers are:

    concept, network        as named
    link, inverse           the link that it hangs by, such as `subject` or `subject-of`; `yes` for the second kind
    under                   its parent's network
    :ROLE                   the value of an attribute; `:ROLE VALUE` where a node may have several
    has LINK                whether the node has that link, to a child or to a node that is said elsewhere
    with CONCEPT            whether some child is that concept
    gap                     whether one of its children is said elsewhere
    shares ROLE             the route to a shared node
    holds                   whether it holds a displaced phrase
    placing                 empty if it is said in its place; else `unsaid`, or who holds it
    says SLOT               whether that slot is present
    SLOT < SLOT             `yes` or `no`, if both are present

A word has `slot`, `text`, `start`, `end` and `ending`. A route leads to kin: `^` is the parent, `^NETWORK` the parent
if it is of that network, `>LINK` a child, `#SLOT` a word, and `outer` the outermost of the phrases of one network that
hold each other, as "cats and dogs" holds "dogs".
A test of order may begin a route with `first` or `second`, and a test of a word with `previous` or `next`.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from arcspeak_server.atn.choices import YES
from arcspeak_server.meaning import Link

HEAD, MODIFIER, FULL_STOP, LED = "head", "modifier", "full stop", "led"
"""Slots. All children by inverse links share `MODIFIER`. The last two hold no word: `FULL_STOP` is the sentence's
habit, and `LED` says of a phrase with a gap that some child still comes before its head ("what did Emma eat")."""

IN_PLACE, UNSAID, AT_TOP = "", "unsaid", "top"
"""Placings. Any other is a number: the phrase is held so many levels up."""

PARENT, OUTER = "^", "outer"
NEIGHBOURS = {"first": 1, "previous": 1, "second": 2, "next": 2}
"""Steps that lead to one of the two things that a test is given beside its phrase."""

GAP_REGISTERS = ("gap", "holds", "inverse", "under", f"says {LED}")
"""Those that tell a clause with a gap from a whole one."""

TOP = Link("")


def child_slot(link: Link) -> str:
    return MODIFIER if link.inverse else f">{link.role}"


def is_child_slot(slot: str) -> bool:
    return slot == MODIFIER or slot[0] == ">"


def member_role(role: str, value: str) -> str:
    """Where a node may have a role several times, each value has a register of its own, under this name."""
    return f"{role} {value}"


def copy_slot(role: str) -> str:
    """The slot of an open value."""
    return f"={role}"


def held_slot(name: str) -> str:
    return f"held {name}"


def order_register(one: str, other: str) -> str:
    return f"{one} < {other}"


class Holder:
    """Something with registers and kin: a phrase, or a word of one."""

    __slots__ = ("kin", "registers")

    def __init__(self, registers: dict[str, str]) -> None:
        self.registers = registers
        self.kin: dict[str, Holder] = {}


@lru_cache(maxsize=16384)
def word_registers(text: str, slot: str = "") -> dict[str, str]:
    """Letters are taken apart, so that "é" starts with e and a Korean syllable ends with its last sound."""
    letters = "".join(it for it in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(it))
    return {
        "slot": slot,
        "text": text,
        "start": letters[:1] if letters[:1].isalnum() else "",
        "end": text[-1:] if text.isascii() else letters[-1:],
        "ending": text[-2:],
    }


class Item(NamedTuple):
    """What fills one slot of a phrase: a word or another phrase."""

    slot: str
    filler: Holder


class Phrase(Holder):
    __slots__ = ("children", "concept", "items", "link", "network", "node", "parent", "roles")

    def __init__(self, network: str, concept: str, node: int) -> None:
        super().__init__({"concept": concept, "network": network})
        self.network, self.concept, self.node = network, concept, node
        self.link = TOP
        self.parent: Phrase | None = None
        self.children: list[Phrase] = []
        self.roles: list[str] = []
        """The slots of all its links, with those of nodes that are said elsewhere or not at all."""
        self.items: list[Item] = []
        """In the order of the sentence."""

    def adopt(self, link: Link, child: "Phrase", holder: "Phrase | None" = None) -> None:
        """`holder` says the child in its stead. Tests then see a gap, so that what holds of one gap holds of others."""
        label, has, slot, step = _names_of(link)
        child.link, child.parent, child.kin[PARENT] = link, self, self
        child.kin[PARENT + self.network] = self
        child.registers["link"], child.registers["under"] = label, self.network
        self.children.append(child)
        self.registers[has] = YES
        self.roles.append(slot)
        if link.inverse:
            child.registers["inverse"] = child.registers["gap"] = YES
            child._has(Link(link.role))
            child.kin[f">{link.role}"] = self
        if holder:
            holder.registers["holds"] = YES
            self.registers["gap"] = YES
            return
        self.registers[f"with {child.concept}"] = YES
        rival = self.kin.get(step)
        if rival is None or child.concept < rival.registers["concept"]:
            self.kin[step] = child

    def share(self, link: Link, route: Iterable[Link]) -> None:
        self._has(link)
        self.registers[f"shares {link.label}"] = " ".join(step.label for step in route) or "itself"

    def _has(self, link: Link) -> None:
        _, has, slot, _ = _names_of(link)
        self.registers[has] = YES
        self.roles.append(slot)

    def walk(self) -> list["Phrase"]:
        """It and all below it, parents first."""
        phrases = [self]
        for phrase in phrases:
            phrases += phrase.children
        return phrases

    def above(self) -> list["Phrase"]:
        line, phrase = [], self.parent
        while phrase:
            line.append(phrase)
            phrase = phrase.parent
        return line

    def arrange(self, items: list[Item]) -> None:
        """Fix what is said and in which order, with the registers that record it."""
        self.items = items
        slots = [slot for slot, _ in items]
        self.registers.update(_arrangement(tuple(slots)))
        if self.is_gapped and is_led(slots):
            self.registers[f"says {LED}"] = YES
        for slot, filler in items:
            if not isinstance(filler, Phrase):
                self.kin[f"#{slot}"] = filler

    @property
    def is_gapped(self) -> bool:
        return "gap" in self.registers or "holds" in self.registers

    def words(self) -> list[tuple["Phrase", Item]]:
        """All that it says, in order, each word with its own phrase."""
        found = []
        stack = [(self, item) for item in reversed(self.items)]
        while stack:
            owner, item = stack.pop()
            if isinstance(item.filler, Phrase):
                stack += [(item.filler, inner) for inner in reversed(item.filler.items)]
            else:
                found.append((owner, item))
        return found


@lru_cache(maxsize=1024)
def _names_of(link: Link) -> tuple[str, str, str, str]:
    """Its label, the parent's register for it, its slot, and the step to the child."""
    return link.label, f"has {link.label}", child_slot(link), f">{link.label}"


def is_led(slots: list[str]) -> bool:
    return HEAD in slots and any(map(is_child_slot, slots[: slots.index(HEAD)]))


@lru_cache(maxsize=16384)
def _arrangement(slots: tuple[str, ...]) -> dict[str, str]:
    registers = {f"says {slot}": YES for slot in slots if not is_child_slot(slot)}
    single = [slot for slot in slots if slot != MODIFIER and slots.count(slot) == 1]
    for index, one in enumerate(single):
        for other in single[index + 1 :]:
            registers[order_register(*sorted([one, other]))] = YES if one < other else "no"
    return registers


def frame_of(roles: Iterable[str]) -> str:
    """A phrase's set of roles as one text. A role that comes twice is taken to repeat freely."""
    roles = sorted(roles)
    return " ".join(role for index, role in enumerate(roles) if index < 2 or roles[index - 2] != role)


def filler_of(link: Link, network: str) -> str:
    return f"{link.label} {network}"


def link_outer(phrases: Iterable[Phrase]) -> None:
    """Give each phrase its `outer` kin. Parents must come first."""
    for phrase in phrases:
        parent = phrase.parent
        inside = parent is not None and parent.network == phrase.network
        phrase.kin[OUTER] = parent.kin[OUTER] if parent and inside else phrase


def dissolve(phrases: Iterable[Phrase]) -> None:
    """Cut the cycles among phrases that are done with. Left to the garbage collector, they take a fifth of the time."""
    for phrase in phrases:
        phrase.parent = None
        phrase.kin.clear()


def holding(parent: Phrase, link: Link, placing: str) -> tuple[Phrase, str] | None:
    """The phrase that holds a displaced one, and the name under which it does; None if there is none so high."""
    line = [parent, *parent.above()]
    if placing == AT_TOP:
        return line[-1], AT_TOP
    levels = int(placing)
    if levels > len(line):
        return None
    return line[levels - 1], " ".join([*(it.link.label for it in reversed(line[: levels - 1])), link.label])
