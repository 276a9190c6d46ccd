"""Speak: from a meaning to the sentences that say all of it."""

from collections.abc import Iterator, Sequence
from typing import Any

from arcspeak_server.atn.costs import score_of
from arcspeak_server.atn.effort import Check, Effort
from arcspeak_server.atn.networks import Atn
from arcspeak_server.atn.open_values import read_value
from arcspeak_server.atn.results import Answer, Failure, Result
from arcspeak_server.atn.steps import Taken, placed
from arcspeak_server.atn.tables import Tables, tables_of
from arcspeak_server.atn.unsayable import lacking_words, why_not_spoken
from arcspeak_server.atn.wordings import NARROWEST_BEAM, Search, Wording
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning import Meaning, unfold
from arcspeak_server.text import Spelling

_GROWTH = 4
"""By how much a search that found too little is widened."""

_SPARE = 64
"""Wordings beyond those wanted that are tried in place of ones that repeat a sentence or would not read back."""


def speak(
    atn: Atn,
    meaning: Meaning,
    *,
    limit: int = 1,
    mention: Sequence[int] = (),
    explain: bool = False,
    check: Check | None = None,
) -> Answer:
    """Up to `limit` distinct sentences, best first. Those that name the nodes in the order `mention` come first."""
    tables, tree = tables_of(atn), unfold(meaning)
    effort = Effort("wording the meaning", check)
    refuted = tables.refuted.sentences(meaning)
    rote = [Result(sentence, meaning, 0.0) for sentence in tables.rote.sentences(meaning)]
    keep, beam = max(limit, 1) + len(refuted), NARROWEST_BEAM
    results: list[Result] = []
    while True:
        search = Search(tables.planner(_rounded(keep), beam), meaning, tree, mention, keep, effort)
        try:
            wordings = search.run()
        except LimitError:
            if results:
                break
            raise
        said = [_result(tables, meaning, wording, explain, bool(mention)) for wording in wordings]
        results = _distinct([*rote, *filter(None, said)], refuted, atn.spelling)
        if len(results) >= limit:
            break
        if len(wordings) == keep and keep < limit + len(refuted) + _SPARE:
            keep *= _GROWTH
        elif search.cut and not lacking_words(tables, search, tree):
            beam *= _GROWTH
        else:
            break
    if results:
        return Answer(tuple(results[:limit]))
    if wordings or rote:
        cause = "was judged wrong" if refuted else "would be read back as something else"
        return Answer((), failure=Failure(f"every sentence for this meaning {cause}"))
    return Answer((), failure=why_not_spoken(tables, search, tree))


def _rounded(keep: int) -> int:
    """Up to a power of four, so that few sets of plans are kept."""
    return 1 << ((keep - 1).bit_length() + 1 & ~1)


def _distinct(results: list[Result], refuted: list[str], spelling: Spelling) -> list[Result]:
    if len(results) < 2 and not refuted:
        return results
    found: dict[tuple[str, ...], Result | None] = {tuple(spelling.keys(sentence)): None for sentence in refuted}
    for result in results:
        found.setdefault(tuple(spelling.keys(result.sentence)), result)
    return [result for result in found.values() if result]


def _result(tables: Tables, meaning: Meaning, wording: Wording, explain: bool, reordered: bool) -> Result | None:
    """None if an open value would not read back, as when it takes the sentence's capital or ends with its stop."""
    cost, texts, mention, _ = wording
    spelling = tables.spelling
    copies = bool(meaning.attributes) and tables.states.copies
    if not (explain or reordered or copies):
        return Result(spelling.join(texts), meaning, score_of(cost), mention)
    cost, taken = 0, []
    for node, rule, entry in _derivation(wording):
        cost += rule.cost + (rule.cost_of(entry) if entry else 0)
        taken.append(Taken(rule, node, entry.word, bool(entry.keys)) if entry else Taken(rule, node))
    values = [(it.rule.arc.open_value, it.word) for it in taken if it.width]
    if not (explain or any(value for value, _ in values)):
        return Result(spelling.join(texts), meaning, score_of(cost), mention)
    sentence, spans = spelling.layout(texts)
    if any(value for value, _ in values):
        tokens = spelling.tokens(sentence)
        starts, ends = {token.start for token in tokens}, {token.end for token in tokens}
        for (value, word), (start, end) in zip(values, spans, strict=True):
            whole = start in starts and end in ends
            if value and word and not (whole and read_value(value, sentence[start:end], spelling) == word.meaning):
                return None
    return Result(sentence, meaning, score_of(cost), mention, placed(taken, spans) if explain else ())


def _derivation(wording: Wording) -> Iterator[tuple[int, Any, Any]]:
    """The node, rule and word of each arc taken, in order."""
    arcs = []
    stack: list[tuple[int, Any, Any]] = [(0, wording[3], None)]
    while stack:
        node, made, trail = stack.pop()
        while trail:
            trail, rule, entry = trail
            arcs.append((node, rule, entry))
        if made:
            before, plan, child, below = made
            stack += [(node, before[3], plan.trail), (child, below[3], None)]
    return reversed(arcs)
