"""The cases that a test is learned from, as a table with a row for each case and a column for each register."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from arcspeak_server.atn.choices import Question, Register
from arcspeak_server.learners.corpus.graphs.decisions.likeness import Integers

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Cases:
    registers: tuple[Register, ...]
    values: tuple[tuple[str, ...], ...]
    """For each column, the values that its numbers stand for. The first is the empty text."""
    numbers: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def columns(self) -> dict[Register, int]:
        return {register: column for column, register in enumerate(self.registers)}

    def rows(self, rows: Sequence[int] | Integers) -> "Cases":
        return Cases(self.registers, self.values, self.numbers[rows])

    def only(self, wanted: Callable[[Register], bool]) -> "Cases":
        kept = [column for column, register in enumerate(self.registers) if wanted(register)]
        return Cases(
            tuple(self.registers[it] for it in kept), tuple(self.values[it] for it in kept), self.numbers[:, kept]
        )

    def beside(self, other: "Cases") -> "Cases":
        return Cases(
            self.registers + other.registers, self.values + other.values, np.hstack([self.numbers, other.numbers])
        )

    def column(self, register: Register) -> list[str]:
        if register not in self.columns:
            return [""] * len(self)
        values = self.values[self.columns[register]]
        return [values[number] for number in self.numbers[:, self.columns[register]].tolist()]

    def values_in(self, register: Register, rows: Integers) -> frozenset[str]:
        column = self.columns[register]
        return frozenset(self.values[column][number] for number in set(self.numbers[rows, column].tolist()))

    @cached_property
    def answers(self) -> Callable[[Question], Flags]:
        """Which cases say yes to a question."""
        return cache(self._answers)

    def _answers(self, question: Question) -> Flags:
        if question.register not in self.columns:
            return np.full(len(self), "" in question.values)
        column = self.columns[question.register]
        found: Flags = np.array([value in question.values for value in self.values[column]])[self.numbers[:, column]]
        return found


def tabulated(rows: Sequence[Mapping[Register, str]]) -> Cases:
    """A register that a row lacks is empty in it."""
    cells: dict[Register, tuple[list[int], list[str]]] = {}
    for number, row in enumerate(rows):
        for register, value in row.items():
            cell = cells.get(register) or cells.setdefault(register, ([], []))
            cell[0].append(number)
            cell[1].append(value)
    registers = sorted(cells)
    numbers, values = np.zeros((len(rows), len(registers)), np.int32), []
    for column, register in enumerate(registers):
        where, own = cells[register]
        numbered = {value: number for number, value in enumerate(sorted({"", *own}))}
        numbers[where, column] = [numbered[value] for value in own]
        values.append(tuple(numbered))
    return Cases(tuple(registers), tuple(values), numbers)
