"""What a write did, in the user's words: a headline, what needs attention, and the learner's own account."""

from collections.abc import Iterator

from arcspeak import Update
from arcspeak_server.web.browsing import cut, pair, written
from arcspeak_server.web.snapshots import Reply

NOTES_SHOWN = 10
"""Of each kind."""


def report(update: Update, headline: str, judged: str | None = None) -> Reply:
    """`judged` is the sentence of the write's own verdict, if it had one: empty for an impossible meaning."""
    return {
        "revision": update.revision,
        "headline": headline,
        "notes": [*_contradictions(update, judged), *_ambiguities(update), *_repeats(update)],
        "changes": cut([f"{it.kind.capitalize()}: {it.description}" for it in update.changes]),
    }


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _contradictions(update: Update, judged: str | None) -> Iterator[Reply]:
    for verdict in update.contradictions[:NOTES_SHOWN]:
        if verdict.impossible and judged == "":
            yield {"text": "A lesson has this meaning. To rule it out, forget that lesson first."}
        elif verdict.impossible:
            yield {"text": f"The lesson overrules an earlier verdict that {written(verdict.meaning)} is impossible."}
        elif verdict.sentence == judged:
            yield {"text": f"A lesson teaches “{judged}” with this meaning. To refuse it, forget that lesson first."}
        else:
            yield {"text": f"The lesson overrules an earlier no to “{verdict.sentence}”, which is now accepted."}


def _ambiguities(update: Update) -> Iterator[Reply]:
    """Each comes with the old lesson, so that the page can offer to forget it."""
    for it in update.ambiguities[:NOTES_SHOWN]:
        taught = "was already taught" if it.known.id else f"is also given, at {it.known.origin},"
        text = f"“{it.lesson.sentence}” {taught} as {written(it.known.meaning)}. Both meanings stand."
        yield {"text": text, "rival": pair(it.known) if it.known.id else None}
    if (more := update.lessons_ambiguous - NOTES_SHOWN) > 0:
        yield {"text": f"{counted(more, 'more sentence')} now {'has' if more == 1 else 'have'} two meanings."}


def _repeats(update: Update) -> Iterator[Reply]:
    if update.lessons_repeated == 1:
        yield {"text": f"“{update.repeats[0].lesson.sentence}” repeats a lesson, and was skipped."}
    elif update.lessons_repeated:
        yield {"text": f"{update.lessons_repeated:,} lessons repeat others, and were skipped."}
