"""Writes a sentence out again from its steps, with the spaces and the full stop that they call for."""

from dataclasses import replace

from arcspeak_server.atn.compiled.states import Rule, States
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.networks import Atn
from arcspeak_server.atn.results import Result
from arcspeak_server.atn.steps import Taken, placed

ENDS_WITH = "ends with "
"""Begins the `slot` of an arc that gives a whole sentence another full stop than the usual, or none. No word can do
that, since a final full stop is no token."""


def rules_of(atn: Atn) -> dict[tuple[str, int], Rule]:
    """By network and position."""
    tables = tables_of(atn)
    return tables.store.remembered(_rules_by_place, tables.states)


def _rules_by_place(states: States) -> dict[tuple[str, int], Rule]:
    return {(it.network, it.index): it for it in states.rules}


def punctuated(atn: Atn, result: Result) -> Result:
    """The search has laid it out already, unless it has a space or a full stop of its own."""
    is_plain = not any(
        atn.networks[it.network][it.arc].slot or (it.word and it.word.text[:1] == " ") for it in result.steps
    )
    return result if is_plain else laid_out(atn, result)


def laid_out(atn: Atn, result: Result) -> Result:
    rules = rules_of(atn)
    taken = [Taken(rules[it[:2]], it.node, it.word, bool(it.word and it.word.text)) for it in result.steps]
    stops = [it.rule.arc.slot for it in taken if not it.node and it.rule.arc.slot.startswith(ENDS_WITH)]
    spelling = replace(atn.spelling, full_stop=stops[0].removeprefix(ENDS_WITH)) if stops else atn.spelling
    sentence, spans = spelling.layout([it.word.text for it in taken if it.word and it.word.text])
    return result._replace(sentence=sentence, steps=placed(taken, spans))
