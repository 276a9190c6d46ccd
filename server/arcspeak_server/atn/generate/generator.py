"""Speak: from a meaning to the sentences that say all of it."""

from collections.abc import Sequence

from arcspeak_server.atn.compiled.plans import Trail
from arcspeak_server.atn.compiled.tables import Tables, tables_of
from arcspeak_server.atn.costs import score_of
from arcspeak_server.atn.effort import Check, Effort
from arcspeak_server.atn.generate.checked import checked_sentences, doubted_unless_read
from arcspeak_server.atn.generate.naming import named_parts, named_sentences
from arcspeak_server.atn.generate.read_back import values_read_back
from arcspeak_server.atn.generate.tested import tested_sentences
from arcspeak_server.atn.generate.unsayable import lacking_words, why_not_spoken
from arcspeak_server.atn.generate.wordings import NARROWEST_BEAM, Search, Wording
from arcspeak_server.atn.networks import IMPOSSIBLE, Atn, digest_of
from arcspeak_server.atn.results import Answer, Failure, Result, Step, refused_as_unsure
from arcspeak_server.atn.steps import Taken, placed
from arcspeak_server.errors import LimitError
from arcspeak_server.meaning import Meaning, unfold
from arcspeak_server.text import Spelling
from arcspeak_server.text.tokens import FULL_STOPS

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
    tables = tables_of(atn)
    if atn.refuted and IMPOSSIBLE in tables.refuted.sentences(meaning):
        return Answer((), failure=Failure("the meaning was judged impossible", refuted=True))
    has_names = bool(tables.directories and named_parts(tables, meaning))
    if not (atn.schema or has_names) or tables.rote.sentences(meaning):
        return _search(atn, meaning, meaning, limit, mention, explain, check)

    def plainly(unfolded: Meaning, wanted: int) -> Answer:
        return _search(atn, meaning, unfolded, wanted, () if atn.schema else mention, True, check)

    def search(unfolded: Meaning, wanted: int) -> Answer:
        parts = named_parts(tables, unfolded) if has_names else []
        return named_sentences(atn, unfolded, parts, plainly, wanted) if parts else plainly(unfolded, wanted)

    if atn.schema:
        answer = checked_sentences(atn, meaning, search, max(limit, 1), check)
    else:
        answer = _answer([], search(meaning, max(limit, 1)), tables.refuted.sentences(meaning), limit, atn.spelling)
    return answer if explain else answer._replace(results=tuple(it._replace(steps=()) for it in answer.results))


def _search(
    atn: Atn, asked: Meaning, meaning: Meaning, limit: int, mention: Sequence[int], explain: bool, check: Check | None
) -> Answer:
    """`meaning` is the one asked for, as the networks have it."""
    tables, tree = tables_of(atn), unfold(meaning)
    effort = Effort("wording the meaning", check)
    refuted = tables.refuted.sentences(asked)
    rote = tables.rote.sentences(meaning)
    results = _distinct([Result(it, meaning, 0.0) for it in rote], refuted, atn.spelling) if rote else []
    if atn.schema and results:
        return Answer(tuple(results[:limit]))
    keep, beam = max(limit, 1) + len(refuted), NARROWEST_BEAM
    if atn.choices and len(results) < max(limit, 1):
        taught = atn.taught.get(digest_of(meaning)) if atn.taught and not mention else None
        answer = tested_sentences(tables, meaning, tree, mention, keep, taught, explain, effort)
        if atn.reads_back and answer.results:
            answer = answer._replace(results=tuple(doubted_unless_read(atn, it, check) for it in answer.results))
        return _answer(results, answer, refuted, limit, atn.spelling)
    known = len(results)
    while len(results) < max(limit, 1):
        search = Search(tables.planner(keep, beam), meaning, tree, mention, keep, effort)
        try:
            wordings = search.run()
        except LimitError:
            if results:
                break
            raise
        del results[known:]
        for wording in wordings:
            if result := _result(tables, meaning, wording, explain, bool(mention)):
                results.append(result)
        if len(results) > 1 or refuted:
            results = _distinct(results, refuted, atn.spelling)
        if len(wordings) == keep and keep < limit + len(refuted) + _SPARE:
            keep *= _GROWTH
        elif search.cut and (results or not lacking_words(tables, search, tree)):
            beam *= _GROWTH
        elif results:
            break
        elif wordings or rote or refuted:
            cause = "was judged wrong" if refuted else "would be read back as something else"
            return Answer((), failure=Failure(f"every sentence for this meaning {cause}", refuted=bool(refuted)))
        else:
            return Answer((), failure=why_not_spoken(tables, search, tree))
    return Answer(tuple(results[:limit]))


def _answer(rote: list[Result], found: Answer, refuted: list[str], limit: int, spelling: Spelling) -> Answer:
    """Of the sentences that tests allow, those with no doubt are given."""
    results = _distinct([*rote, *found.results], refuted, spelling) if rote or refuted or limit > 1 else found.results
    if sure := [result for result in results if not result.doubts]:
        return Answer(tuple(sure[:limit]), withheld=tuple(it for it in results if it.doubts) if limit > 1 else ())
    if results:
        return refused_as_unsure(results[: max(limit, 1)], speaking=True)
    return Answer(
        (), failure=found.failure or Failure("every sentence for this meaning was judged wrong", refuted=True)
    )


def _distinct(results: list[Result], refuted: list[str], spelling: Spelling) -> list[Result]:
    found: dict[tuple[str, ...], Result | None] = {tuple(spelling.keys(sentence)): None for sentence in refuted}
    for result in results:
        found.setdefault(tuple(spelling.keys(result.sentence)), result)
    return [result for result in found.values() if result]


def _result(tables: Tables, meaning: Meaning, wording: Wording, explain: bool, reordered: bool) -> Result | None:
    """None if the sentence would not be read back as these words."""
    cost, texts, mention = wording.cost, wording.texts, wording.named
    spelling = tables.spelling
    sentence = spelling.join(texts)
    if texts and texts[-1][-1] in FULL_STOPS and spelling.keys(sentence) != spelling.word_keys(sentence):
        return None
    copies = tables.states.copies and meaning.attributes
    steps: tuple[Step, ...] = ()
    if explain or copies:
        taken = _derivation(wording)
        if explain or any(it.rule.arc.open_value for it in taken):
            layout = spelling.layout(texts)
            if copies and not values_read_back(taken, layout, spelling):
                return None
            steps = placed(taken, layout.spans) if explain else ()
    return Result(sentence, meaning, score_of(_own_cost(wording) if reordered else cost), mention, steps)


def _own_cost(wording: Wording) -> int:
    """Without what it costs to depart from the order of mention."""
    cost = 0
    parts = [wording]
    for part in parts:
        if part.making:
            before, plan, _, below = part.making
            cost += plan.cost
            parts += before, below
    return cost


def _derivation(wording: Wording) -> list[Taken]:
    taken = []
    stack: list[tuple[int, Wording, Trail | None]] = [(0, wording, None)]
    while stack:
        node, part, trail = stack.pop()
        while trail:
            rule, entry, trail = trail.rule, trail.entry, trail.before
            taken.append(Taken(rule, node, entry.word, bool(entry.keys)) if entry else Taken(rule, node))
        if part.making:
            before, plan, child, below = part.making
            stack += [(node, before, plan.trail), (child, below, None)]
    return taken[::-1]
