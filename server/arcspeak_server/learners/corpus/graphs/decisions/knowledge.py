"""What the tests of one grammar share: which registers are worth asking about, and which sets of values.

A set of concepts that one test paid for, such as the nouns that take "la", is cheap for every other. That is how a
gender arises, and why a noun met with "la" is known to take "petite" and "elle".
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import exp, lgamma, log
from typing import NamedTuple

from arcspeak_server.atn.choices import Question, Register
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

IN_SENTENCES = "concept in a sentence"
"""Among the values that are known, the name for the concepts that are not only vocabulary."""


class Division(NamedTuple):
    """Some values, such as concepts, in two parts. Others may belong to either."""

    inside: frozenset[str]
    outside: frozenset[str]


class Finding(NamedTuple):
    """A question that shortened a description, and by how much, from 0 to 1."""

    register: Register
    division: Division
    worth: float
    is_new: bool
    """Whether the test paid for the division itself."""


class Knowledge:
    def __init__(
        self,
        values: Mapping[str, frozenset[str]],
        divisions: Mapping[str, Sequence[Division]],
        spellings: Sequence[frozenset[str]] = (),
        findings: Iterable[Finding] = (),
        modifiers: frozenset[str] = frozenset(),
    ) -> None:
        """`values` and `divisions` go by the name of a register. `spellings` are concepts with like words.

        `modifiers` are the concepts of a class that modifies terms, as adjectives do.
        """
        self._values, self._given, self._spellings = values, divisions, spellings
        self.modifiers = modifiers
        self._uses: dict[Register | Division, float] = defaultdict(float)
        new: dict[str, dict[Division, float]] = defaultdict(lambda: defaultdict(float))
        for register, division, worth, is_new in findings:
            self._uses[register] += worth
            self._uses[division] += worth
            new[register.name][division] += worth * is_new
        self.divisions = {name: list(own) for name, own in divisions.items()}
        for name, found in new.items():
            united = _united({it: worth for it, worth in found.items() if worth > 0})
            for division, views in united.items():
                self._uses[division] += views
            self.divisions.setdefault(name, []).extend(it for it in united if it not in divisions.get(name, ()))
        self._others: dict[frozenset[str], frozenset[str]] = {}
        self._questions: dict[tuple[Register, Division], Question] = {}

    def with_findings(self, findings: Iterable[Finding], values: Mapping[str, frozenset[str]]) -> "Knowledge":
        """`values` are those of any new registers."""
        return Knowledge({**self._values, **values}, self._given, self._spellings, findings, self.modifiers)

    def others(self, concepts: frozenset[str]) -> frozenset[str]:
        """The rest of those that sentences have, and the empty text for no concept."""
        if concepts not in self._others:
            self._others[concepts] = (self._values[IN_SENTENCES] | {""}) - concepts
        return self._others[concepts]

    def price(self, register: Register) -> float:
        """In nats, of naming it."""
        steps = len(register.route) + (register.name == "concept") + (" < " in register.name)
        steps += register.name in ("text", "start", "end", "ending")
        steps += bool(register.route) and register.name.startswith(("has ", "says "))
        steps += 2 * (register == (("previous",), "end") or register.name.startswith("with "))
        return SETTINGS.step_price * steps + log(
            1 + SETTINGS.strange / (1 + 2 * self._uses[register] + 4 * register.name.startswith("feature"))
        )

    def price_of_division(self, division: Division) -> float:
        return log(1 + 4 / (1 + self._uses[division]))

    def question(self, register: Register, division: Division) -> Question:
        """Whether the register's value is inside. One in neither part gets a chance, from the values most like it."""
        if (register, division) not in self._questions:
            chances = self._chances(register.name, division)
            sure = {value for value, chance in chances.items() if chance >= SETTINGS.certain}
            perhaps = sorted(
                (value, round(it, 2)) for value, it in chances.items() if 1 - SETTINGS.certain < it < SETTINGS.certain
            )
            self._questions[register, division] = Question(register, division.inside | sure, tuple(perhaps))
        return self._questions[register, division]

    def _chances(self, name: str, division: Division) -> dict[str, float]:
        """Each class that the known values do not split is a theory, the likelier the less chance would explain."""
        inside, outside = division
        unknown = self._values.get(name, frozenset()) - inside - outside
        if not unknown:
            return {}
        classes = [(side, SETTINGS.class_decides) for own in self.divisions.get(name, ()) for side in own]
        classes += [(it, SETTINGS.spelling_decides) for it in self._spellings] if name == "concept" else []
        usual = (len(inside - {""}) + 0.25) / (len((inside | outside) - {""}) + 1)
        yeses, totals = dict.fromkeys(unknown, usual), dict.fromkeys(unknown, 1.0)
        for members, odds in classes:
            yes, no = len(members & inside), len(members & outside)
            if yes + no and (guessed := members & unknown):
                share = (yes + SETTINGS.looseness * usual) / (yes + no + SETTINGS.looseness)
                weight = odds * exp(min(30.0, _evidence(yes, no, usual)))
                for value in guessed:
                    yeses[value] += weight * share
                    totals[value] += weight
        return {value: yeses[value] / totals[value] for value in unknown}


def _evidence(yes: int, no: int, usual: float) -> float:
    """The log odds that a class has a share of its own, and not the usual one."""
    a, b = SETTINGS.looseness * usual, SETTINGS.looseness * (1 - usual)
    own = lgamma(a + yes) + lgamma(b + no) - lgamma(a + b + yes + no) - lgamma(a) - lgamma(b) + lgamma(a + b)
    return own - yes * log(usual) - no * log(1 - usual)


def _united(found: Mapping[Division, float]) -> dict[Division, int]:
    """Divisions that agree wherever they overlap are views of one. Each comes with the number of its views."""
    groups: list[tuple[Division, int]] = []
    for division in sorted(found, key=lambda it: (-round(found[it], 6), sorted(it.inside), sorted(it.outside))):
        division = Division(division.inside - {""}, division.outside - {""})
        joined = False
        for at, (group, views) in enumerate(groups):
            for one, other in (division, division[::-1]):
                shared = len(one & group.inside), len(other & group.outside)
                if min(shared) and sum(shared) > 2 and not one & group.outside and not other & group.inside:
                    groups[at], joined = (Division(group.inside | one, group.outside | other), views + 1), True
        if not joined and min(map(len, division)) > 1:
            groups.append((division, 0))
    return dict(groups[: SETTINGS.most_divisions])
