"""The table of test sentences: how a revision understands each, and how the revision before it did."""

from arcspeak import Answer, Client
from arcspeak_server.errors import InvalidInputError, LimitError
from arcspeak_server.files import NULL
from arcspeak_server.meaning import Meaning, read_meaning
from arcspeak_server.web.browsing import written
from arcspeak_server.web.snapshots import Reply, snapshot

TESTS = 1000


def trial(client: Client, grammar: str, revision: int, sentences: list[str], meanings: list[str]) -> Reply:
    """Each sentence has its right meaning, or `null` if it is to be refused, or nothing if that is left open."""
    if len(sentences) > TESTS:
        raise LimitError("the number of test sentences", TESTS)
    if len(sentences) != len(meanings):
        raise InvalidInputError("give one meaning for each sentence")
    now = snapshot(client, grammar, revision)
    answers = client.understand_batch(grammar, sentences, revision=now.revision)
    earlier = client.understand_batch(grammar, sentences, revision=now.previous) if now.previous else answers
    rows = [
        {
            "sentence": sentence,
            "wanted": wanted,
            "now": _outcome(new, wanted),
            "was": _outcome(old, wanted) if _meaning(old) != _meaning(new) else None,
        }
        for sentence, wanted, old, new in zip(sentences, meanings, earlier, answers, strict=True)
    ]
    return {"previous": now.previous, "rows": rows}


def _meaning(answer: Answer) -> Meaning | None:
    return read_meaning(answer.results[0].meaning.penman) if answer.results else None


def _outcome(answer: Answer, wanted: str) -> Reply:
    if not answer.results:
        why = answer.failure.message if answer.failure else str(answer.error)
        return {"state": "right" if wanted == NULL else "refused", "got": why}
    right = wanted not in ("", NULL) and read_meaning(wanted) == _meaning(answer)
    return {
        "state": "right" if right else "wrong" if wanted else "understood",
        "got": written(answer.results[0].meaning),
    }
