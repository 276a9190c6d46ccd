"""Learns which attributes may go unsaid, from the lessons whose wording would be the same with another value."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from arcspeak_server.atn.choices import Contrast
from arcspeak_server.atn.compiled.tables import tables_of
from arcspeak_server.atn.networks import Atn
from arcspeak_server.atn.silences import contrasts_in, is_silent
from arcspeak_server.learners.corpus.graphs.bracket.pieces import Bracketed
from arcspeak_server.learners.corpus.graphs.choose.staging import staged_phrases
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

_Counts = dict[str, Counter[Contrast]]
"""By concept. The row of the empty text is for all."""


def with_silences(atn: Atn, lessons: Iterable[Bracketed]) -> Atn:
    choosers = tables_of(atn).choosers
    uses: dict[str, _Counts] = {name: defaultdict(Counter) for name in atn.choices}
    silent: dict[str, _Counts] = {name: defaultdict(Counter) for name in atn.choices}
    for lesson in lessons:
        top = staged_phrases(lesson)[0]
        for phrase, contrast in contrasts_in(choosers, top):
            is_unsaid = is_silent(choosers, top, phrase, contrast)
            for concept in phrase.concept, "":
                uses[phrase.network][concept][contrast] += 1
                silent[phrase.network][concept][contrast] += is_unsaid
    choices = {name: replace(own, silences=_silences(uses[name], silent[name])) for name, own in atn.choices.items()}
    return replace(atn, choices=choices)


def _silences(uses: _Counts, silent: _Counts) -> dict[str, frozenset[Contrast]]:
    """A concept may leave unsaid what others do, until its own lessons have said it often enough."""
    shares = {it: count / uses[""][it] for it, count in silent[""].items() if count}
    common = frozenset(it for it, share in shares.items() if share >= SETTINGS.seldom_silent)
    rows = {
        concept: frozenset(
            it for it, share in shares.items() if silent[concept][it] or share / (own[it] + 1) >= SETTINGS.seldom_silent
        )
        for concept, own in sorted(uses.items())
        if concept
    }
    return {"": common} | {concept: row for concept, row in rows.items() if row != common}
