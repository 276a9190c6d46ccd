"""Parts each form from its ending, so that the forms of different words can be seen to be in one cell."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set

from arcspeak_server.learners.corpus.graphs.decisions.splits import Outcome
from arcspeak_server.text import shared_start

Outcomes = Mapping[tuple[str, str], Outcome]
"""By lexeme and form."""


def inflected(pairs: Iterable[tuple[str, str]]) -> Outcomes:
    """A form's ending is seen in two ways: as its last letter, and as what follows the start that it shares.

    A lexeme with only one form has the longest ending that it could share with another lexeme.
    """
    paradigms: dict[str, set[str]] = defaultdict(set)
    for lexeme, form in pairs:
        paradigms[lexeme].add(form)
    endings = {lexeme: {it: _endings(it, own) for it in own} for lexeme, own in paradigms.items() if len(own) > 1}
    known = {ending for own in endings.values() for _, ending in own.values()}
    for lexeme, (form, *others) in paradigms.items():
        if not others:
            ending = next((form[at:] for at in range(2, len(form)) if form[at:] in known), "")
            endings[lexeme] = {form: (ending[-1:], ending)}
    return {
        (lexeme, form): Outcome(lexeme, form, it, tuple(sorted(set(own.values()) - {it})))
        for lexeme, own in endings.items()
        for form, it in own.items()
    }


def _endings(form: str, paradigm: Set[str]) -> tuple[str, str]:
    starts = sorted(shared_start([form, other]) for other in paradigm - {form})
    stem = starts[len(starts) // 2] if len(starts) < 3 else starts[len(starts) // 3]
    is_base = 2 * sum(other.startswith(form) for other in paradigm) > len(paradigm)
    return "" if is_base else form[-1:], form[stem:]
