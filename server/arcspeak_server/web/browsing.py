"""The lists that the page shows: grammars, revisions, lessons, verdicts and probes."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

from arcspeak import Client, Comparison, Lesson, Meaning, Probe, Verdict
from arcspeak_server.atn import drawing
from arcspeak_server.meaning.notations import familiar, read_meaning
from arcspeak_server.web.snapshots import Reply, snapshot

PROBES = 5
LINES_SHOWN = 30
"""Of what a revision changed, or a restore would."""
WATCH_SECONDS = 10
"""The page lists the grammars to learn whether the service is there, so that call must not hang."""


def grammars(client: Client) -> Reply:
    return {"grammars": [vars(grammar) for grammar in client.list_grammars(timeout=WATCH_SECONDS)]}


def revision(client: Client, grammar: str, revision: int) -> Reply:
    """The settings, the place in the history, and a lesson to serve as an example."""
    now = snapshot(client, grammar, revision)
    return {
        "grammar": vars(now.about) | {"dictionary": ""},
        "revisions": [it.number for it in now.history],
        "networks": sorted(now.atn.networks),
        "example": now.example and pair(now.example),
    }


def changes(client: Client, grammar: str, revision: int) -> Reply:
    """What a revision was taught, and what that did to the words and the networks."""
    now = snapshot(client, grammar, revision)
    summary = next(it.summary for it in now.history if it.number == now.revision)
    if not now.previous:
        return {"revision": now.revision, "summary": summary, "changes": []}
    compared = client.compare_revisions(grammar, now.previous, now.revision)
    effects = list(drawing.changes_in_words(now.atn, snapshot(client, grammar, now.previous).atn))
    effects = effects or ["No word or path changed."]
    if len(compared.lessons_added) == 1:
        effects.insert(0, _reception(client, grammar, now.previous, compared.lessons_added[0]))
    if not summary.startswith(("restored", "set")):
        summary = "; ".join(_taught(compared)) or summary
    return {"revision": now.revision, "summary": summary, "changes": cut(effects)}


def _reception(client: Client, grammar: str, revision: int, lesson: Lesson) -> str:
    """How much of a lesson was news to the revision before it."""
    [answer] = client.understand_batch(grammar, [lesson.sentence], revision=revision)
    if not answer.results:
        return "Until then, the sentence was refused."
    heard = answer.results[0].meaning
    if lesson.meaning and read_meaning(str(heard)) == read_meaning(str(lesson.meaning)):
        return "The sentence was understood already."
    return f"Until then, the sentence was read as {written(heard)}."


def _taught(compared: Comparison) -> Iterator[str]:
    kinds: list[tuple[str, str, Sequence[Lesson | Verdict]]] = [
        ("forgot", "forgot {:,} lessons", compared.lessons_removed),
        ("withdrew the verdict on", "withdrew {:,} verdicts", compared.verdicts_removed),
        ("yes to", "yes to {:,} probes", [it for it in compared.verdicts_added if it.correct]),
        ("no to", "no to {:,} probes", [it for it in compared.verdicts_added if not (it.correct or it.impossible)]),
        ("ruled out", "ruled out {:,} meanings", [it for it in compared.verdicts_added if it.impossible]),
        ("learned", "learned {:,} lessons", compared.lessons_added),
    ]
    for one, many, items in kinds:
        if items:
            yield (
                f"{one} {named(items[0].sentence, written(items[0].meaning))}"
                if len(items) == 1
                else many.format(len(items))
            )


def named(sentence: str, meaning: str) -> str:
    """A lesson or a verdict goes by its sentence. That of an impossible meaning has none."""
    return f"“{sentence}”" if sentence else f"the meaning {meaning}"


def restoring(client: Client, grammar: str, revision: int, expected: int) -> Reply:
    """What a restore would do to the grammar as it is at `expected`."""
    compared = client.compare_revisions(grammar, expected, revision)
    lines = [f"Drops “{it.sentence}”" for it in compared.lessons_removed]
    lines += [f"Brings back “{it.sentence}”" for it in compared.lessons_added]
    lines += [f"Puts the {it.kind} back" for it in compared.changes if it.kind in ("dictionary", "schema", "language")]
    return {"dropped": len(compared.lessons_removed), "lines": cut(lines)}


def lessons(client: Client, grammar: str, revision: int, search: str, most: int) -> Reply:
    return _listed(snapshot(client, grammar, revision).lessons, search, most)


def verdicts(client: Client, grammar: str, revision: int, search: str, most: int) -> Reply:
    return _listed(client.list_verdicts(grammar, revision=revision), search, most)


def _listed(items: Sequence[Lesson | Verdict], search: str, most: int) -> Reply:
    """The newest first, of those whose sentence or meaning holds every word searched for."""
    words = _folded(search).split()
    found = [it for it in items if _holds(it, words)] if words else items
    return {"found": len(found), "items": [pair(it) for it in islice(reversed(found), max(most, 0))]}


def _holds(item: Lesson | Verdict, words: list[str]) -> bool:
    text = _folded(f"{item.sentence} {written(item.meaning)}")
    return all(word in text for word in words)


def _folded(text: str) -> str:
    """Without case or accents, so that "cafe" finds "Café"."""
    if text.isascii():
        return text.lower()
    return "".join(it for it in unicodedata.normalize("NFKD", text.casefold()) if not "\u0300" <= it <= "\u036f")


def probes(client: Client, grammar: str, revision: int) -> Reply:
    return {"probes": [question(it) for it in client.list_probes(grammar, revision=revision, limit=PROBES)]}


def question(probe: Probe) -> Reply:
    return {
        "sentence": probe.sentence,
        "meaning": written(probe.meaning),
        "doubt": probe.generalization.description,
        "wantsCorrection": probe.wants_correction,
    }


def pair(item: Lesson | Verdict) -> Reply:
    judged = {"correct": item.correct, "impossible": item.impossible} if isinstance(item, Verdict) else {}
    return {"id": item.id, "sentence": item.sentence, "meaning": written(item.meaning), **judged}


def written(meaning: object) -> str:
    """In the notation that it was taught in, as the page's fields take it."""
    if not isinstance(meaning, Meaning):
        return familiar(meaning)
    if meaning.cd:
        return meaning.cd.text
    return meaning.penman if meaning.json is None else json.dumps(meaning.json, ensure_ascii=False)


def cut(lines: list[str]) -> list[str]:
    return lines[:LINES_SHOWN] + [f"and {len(lines) - LINES_SHOWN:,} more"] * (len(lines) > LINES_SHOWN)
