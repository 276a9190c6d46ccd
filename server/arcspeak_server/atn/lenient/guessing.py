"""Readings by cues: the search's meanings and the strict ones, ranked together, with what each guessed and how sure."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from arcspeak_server.atn.effort import Check
from arcspeak_server.atn.lenient.confidence import confidences
from arcspeak_server.atn.lenient.cues import UNIT, Cues
from arcspeak_server.atn.lenient.evidence import Evidence
from arcspeak_server.atn.lenient.items import ATTRIBUTE, CLOSE, ROOT, TOP, facts_of
from arcspeak_server.atn.lenient.options import KNOWN, NEW, NUMBER, SILENT, Options
from arcspeak_server.atn.lenient.search import Breadth, Draft, Search
from arcspeak_server.atn.lenient.values import text_keys
from arcspeak_server.atn.results import Result
from arcspeak_server.meaning import LIST, OBJECT, Meaning
from arcspeak_server.meaning.literals import shown

BREADTH = Breadth(drafts=12, options=16, spread=3 * UNIT)
"""Wider misses fewer meanings, and takes longer."""
STRICT_BONUS = UNIT // 3
"""What it is worth that the networks give a reading too."""


def guessed_readings(
    cues: Cues, sentence: str, strict: Sequence[Result], refuted: Sequence[Meaning], check: Check | None
) -> list[Result]:
    """Best first. None if no word is known, or if the networks give a reading that the cues cannot judge."""
    evidence = Evidence(cues, sentence)
    if not all(_can_judge(cues, result.meaning) for result in strict[:1]):
        return []
    if not evidence.mentions and all(map(evidence.is_strange, range(len(evidence.keys)))):
        return []
    search = Search(Options(evidence), BREADTH)
    drafts: dict[Meaning, Draft] = {}
    for beam in search.beams():
        if check:
            check()
        drafts |= {draft.meaning(): draft for draft in beam if draft.items and not draft.node}
    parsed = {result.meaning: result for result in strict}
    for meaning in parsed:
        if meaning not in drafts and (items := cues.inventory.sequence(meaning)):
            drafts[meaning] = search.follow(items)[-1]
    scores = {it: draft.score + STRICT_BONUS * (it in parsed) for it, draft in drafts.items() if it not in refuted}
    ranked = sorted(scores, key=lambda meaning: -scores[meaning])
    sure = confidences(evidence, drafts[ranked[0]], [scores[meaning] for meaning in ranked]) if ranked else []
    results = [parsed.get(meaning) or _guess(evidence, drafts[meaning], meaning) for meaning in ranked]
    return [
        result._replace(score=scores[result.meaning] / UNIT, confidence=confidence)
        for result, confidence in zip(results, sure, strict=True)
    ]


def _can_judge(cues: Cues, meaning: Meaning) -> bool:
    """Cues know nothing of shared nodes, or of a concept that was taught after they were learned."""
    return len(meaning.edges) < len(meaning.concepts) and all(
        item.slot[0] == ATTRIBUTE or "/" + item.filler in cues.inventory.by_label for _, item in facts_of(meaning)
    )


def _guess(evidence: Evidence, draft: Draft, meaning: Meaning) -> Result:
    heads = [option for _, _, option in draft.history() if option.item != CLOSE and option.item.slot[0] != ATTRIBUTE]
    mention = sorted((node for node, head in enumerate(heads) if head.end), key=lambda node: heads[node].start)
    guesses = ("guessed the meaning from cues", *_notes(evidence, draft))
    return Result(evidence.sentence, meaning, 0.0, tuple(mention), guesses=tuple(dict.fromkeys(guesses)))


def _notes(evidence: Evidence, draft: Draft) -> Iterator[str]:
    for _, _, option in draft.history():
        (slot, filler), how, start, end = option.item, option.how, option.start, option.end
        if option.item == CLOSE or filler in (OBJECT, LIST) or how == NUMBER:
            continue
        item = f":{slot[1:]} {filler}" if slot[0] == ATTRIBUTE else filler
        if how == SILENT:
            if slot != TOP or len(evidence.cues.inventory.counts[ROOT][TOP]) > 1:
                yield f"guessed {item}, which no one word gives"
        elif how == NEW:
            yield f"took {shown(evidence.text(start, end))} as a new value of :{slot[1:]}"
        elif how == KNOWN:
            if evidence.keys[start:end] != text_keys(filler, evidence.cues.spelling):
                yield f"read {shown(evidence.text(start, end))} as {item}"
        elif evidence.is_strange(start):
            yield f"read {shown(evidence.text(start, end))} as {item}"
    yield from _skips(evidence, draft)


def _skips(evidence: Evidence, draft: Draft) -> Iterator[str]:
    """Every known word is weighed. Those that count as skipped are unknown, or a name that the meaning lacks."""
    inventory = evidence.cues.inventory
    names = [name for name in evidence.names if inventory.label(name.item) not in inventory.by_label]
    named = {place for name in names for place in range(name.start, name.end)}

    def is_skipped(place: int) -> bool:
        return (place in named or evidence.is_strange(place)) and not draft.used >> place & 1

    for skipped, run in groupby(range(len(evidence.keys)), is_skipped):
        if skipped:
            places = list(run)
            yield f"skipped {shown(evidence.text(places[0], places[-1] + 1))}"
