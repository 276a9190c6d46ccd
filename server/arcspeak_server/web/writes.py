"""The calls that change a grammar. Each names the revision that the page `expected`, and fails at any other.

So a write that is sent twice is made once, and none lands on a grammar that its author has not seen.
"""

from arcspeak import Client, Lesson, Update, Verdict
from arcspeak_server.authoring import lesson_of, taught_meaning
from arcspeak_server.errors import LimitError, NotFoundError
from arcspeak_server.files.pasted import PASTED
from arcspeak_server.web.reports import counted, report
from arcspeak_server.web.sheets import rows_given
from arcspeak_server.web.snapshots import Reply, snapshot

REPLAY_LESSONS = 100
"""A replay learns once for each lesson."""


def create(client: Client, grammar: str, learner: str, dictionary: str, schema: str, language: str) -> Reply:
    made = client.create_grammar(grammar, learner=learner, dictionary=dictionary, schema=schema, language=language)
    return {"revision": made.revision, "headline": "Created. It has no lessons yet."}


def delete(client: Client, grammar: str, expected: int) -> Reply:
    client.delete_grammar(grammar, expected_revision=expected)
    is_back = any(it.name == grammar for it in client.list_grammars())
    return {"headline": "It is again as it came with Arcspeak." if is_back else "Deleted."}


def declare(client: Client, grammar: str, expected: int, schema: str, language: str) -> Reply:
    update = client.learn(grammar, [], schema=schema, language=language, probes=0, expected_revision=expected)
    return report(update, "Nothing changed." if update.revision == expected else "Changed the settings.")


def learn(client: Client, grammar: str, expected: int, sentence: str, meaning: str) -> Reply:
    lesson = Lesson(sentence, taught_meaning(meaning), origin="the lesson")
    update = client.learn(grammar, [lesson], probes=0, expected_revision=expected)
    return report(update, f"Learned “{sentence}”" if update.lessons_added else "Nothing new.")


def edit(client: Client, grammar: str, expected: int, lesson: int, was: str, sentence: str, meaning: str) -> Reply:
    """`was` is the lesson's sentence, since an id may be another's once a grammar has been deleted and made again."""
    old = next((it for it in snapshot(client, grammar, 0).lessons if (it.id, it.sentence) == (lesson, was)), None)
    if not old:
        raise NotFoundError(f"the grammar no longer has the lesson “{was}”")
    new = Lesson(sentence, taught_meaning(meaning), old.forced, origin="the lesson")
    update = client.learn(grammar, [new], forget=[lesson], probes=0, expected_revision=expected)
    return report(update, f"Changed the lesson “{sentence}”")


def learn_rows(client: Client, grammar: str, expected: int, file: str, text: str, replacing: bool) -> Reply:
    lessons = [lesson_of(it, file or PASTED) for it in rows_given(client, grammar, file, text)]
    update = client.learn(grammar, lessons, replace=replacing, probes=0, expected_revision=expected)
    replaced = f", and forgot {counted(update.lessons_removed, 'old one')}" * bool(update.lessons_removed)
    added = f"Learned {counted(update.lessons_added, 'lesson')}{replaced}."
    return report(update, "Nothing new." if update.revision == expected else added)


def forget(client: Client, grammar: str, expected: int, lesson: int, sentence: str) -> Reply:
    return report(client.forget_lessons(grammar, [lesson], expected_revision=expected), f"Forgot “{sentence}”")


def judge(
    client: Client, grammar: str, expected: int, sentence: str, meaning: str, correct: bool, correction: str
) -> Reply:
    update = client.judge_probes(grammar, [Verdict(sentence, meaning, correct, correction)], expected_revision=expected)
    parts = [f"{'Yes' if correct else 'No'} to “{sentence}”"] * update.verdicts_added
    parts += [f"Learned “{correction}”"] * update.lessons_added
    return report(update, " · ".join(parts) or "Nothing changed.", sentence)


def rule_out(client: Client, grammar: str, expected: int, meaning: str) -> Reply:
    update = client.judge_probes(grammar, [Verdict(meaning=meaning, impossible=True)], expected_revision=expected)
    return report(update, f"Ruled out the meaning {meaning}" if update.verdicts_added else "Nothing changed.", "")


def withdraw(client: Client, grammar: str, expected: int, verdict: int, sentence: str) -> Reply:
    update = client.withdraw_verdicts(grammar, [verdict], expected_revision=expected)
    return report(update, f"Withdrew the verdict on “{sentence}”" if sentence else "The meaning is possible again.")


def generalize(client: Client, grammar: str, expected: int) -> Reply:
    return report(client.generalize(grammar, expected_revision=expected), "Generalized.")


def restore(client: Client, grammar: str, expected: int, revision: int) -> Reply:
    update = client.restore_revision(grammar, revision, expected_revision=expected)
    return report(update, f"Restored revision {revision}.")


def undo(client: Client, grammar: str, expected: int, revision: int) -> Reply:
    """Go back to `revision`. A restore leaves verdicts as they are, so those are taken back and put back around it."""
    done = client.compare_revisions(grammar, revision, expected)
    update = Update(revision=expected)
    if done.verdicts_added:
        ids = [it.id for it in done.verdicts_added]
        update = client.withdraw_verdicts(grammar, ids, expected_revision=update.revision)
    if done.lessons_added or done.lessons_removed or not (done.verdicts_added or done.verdicts_removed):
        update = client.restore_revision(grammar, revision, expected_revision=update.revision)
    if done.verdicts_removed:
        update = client.judge_probes(grammar, done.verdicts_removed, expected_revision=update.revision)
    return {"revision": update.revision, "headline": "Undone."}


def replay(client: Client, grammar: str, revision: int, name: str) -> Reply:
    """Teach a new grammar the same lessons one at a time, so that each has a revision to step through."""
    source = snapshot(client, grammar, revision)
    if source.about.lesson_count > REPLAY_LESSONS:
        raise LimitError("the number of lessons to replay", REPLAY_LESSONS)
    settings = {key: getattr(source.about, key) for key in ("learner", "dictionary", "options", "schema", "language")}
    first = latest = client.create_grammar(name, description=f"{grammar}, a lesson at a time", **settings).revision
    for lesson in source.lessons:
        latest = client.learn(name, [lesson], probes=0, expected_revision=latest).revision
        if lesson.generalized:
            latest = client.generalize(name, expected_revision=latest).revision
    headline = f"Replayed {counted(len(source.lessons), 'lesson')}. Step through them with ← and →."
    return {"revision": latest, "first": min(first + 1, latest), "headline": headline}
