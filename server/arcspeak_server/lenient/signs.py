"""The signs that a reading is wrong, or that its sentence is a near miss, and what each is first taken to be worth."""

from typing import NamedTuple

from arcspeak_server.lenient.proposals import Prior


class Signs(NamedTuple):
    """Counts, all of which are 0 for a reading that is just like the lessons."""

    unknown: float = 0
    """Skipped words that are like none in the lessons, or have an ending that may be a negation."""
    inflected: float = 0
    """Skipped words that no lesson has, but that look like another form of a known word."""
    dropped: float = 0
    """Skipped numbers and words that name values, unless a lesson skips them beside the same neighbour."""
    ignored: float = 0
    """Words that lack the meaning which they nearly always had: "cancel" in a sentence that is read as an order."""
    strayed: float = 0
    """The same, of words that are too rare for that to be sure."""
    misled: float = 0
    """Words that lead up to values of a few kinds, before one of another: "not" before the pizza, and not a topping."""
    swallowed: float = 0
    """Words that the lessons have only outside values, taken into a new one."""
    unsaid: float = 0
    """Values that no words give, though words gave them in every lesson."""
    misplaced: float = 0
    """Roles that no lesson has beside one of the silent values, such as a brightness for a timer."""
    new_values: float = 0
    """Values that were copied from the sentence, and that no lesson has."""
    new_pairs: float = 0
    """Known words, or values of a role, that are side by side for the first time. The square root of their number."""
    stranded: float = 0
    """Known words with a new neighbour on each side: "no" in "I want no pizza", if it was only said of toppings."""
    new_ending: float = 0
    """1 if no lesson ends as the sentence does: "get tea for"."""
    odd_numbers: float = 0
    """Numbers outside the range that their role has in the lessons."""


_RANK = Signs(unknown=-0.3, inflected=-0.1, dropped=-0.5, ignored=-0.5, unsaid=-0.3, new_pairs=-0.2, odd_numbers=-0.3)
_TRUST = Signs(
    unknown=-0.8,
    inflected=-0.3,
    dropped=-0.7,
    ignored=-0.5,
    strayed=-0.3,
    misled=-0.3,
    swallowed=-0.5,
    unsaid=-1,
    misplaced=-1,
    new_values=-0.5,
    new_pairs=-0.4,
    odd_numbers=-1,
)
SIGN_PRIORS = tuple(map(Prior, _RANK, _TRUST))
NEAR_MISSES = Signs(
    unknown=0.2,
    inflected=0.01,
    dropped=0.05,
    ignored=0.06,
    strayed=0.06,
    misled=0.1,
    swallowed=0.03,
    unsaid=0.05,
    misplaced=0.03,
    new_values=0.005,
    new_pairs=0.01,
    stranded=0.06,
    new_ending=0.02,
    odd_numbers=0.002,
)
"""How often a near miss with each sign is expected: 0.2 is one for every five sentences that are like the lessons."""
