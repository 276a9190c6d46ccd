import gc
import random
import weakref
from contextlib import closing

import pytest

from arcspeak_server.atn import Atn
from arcspeak_server.errors import AlreadyExistsError, ConflictError, InvalidInputError, LimitError, NotFoundError
from arcspeak_server.learners import Lesson
from arcspeak_server.meaning import read_meaning
from arcspeak_server.store import (
    Forget,
    Generalize,
    Meaningless,
    Restore,
    SetDictionary,
    Taught,
    Verdict,
    Withdraw,
    loader,
    open_store,
)
from tests.rig.databases import execute
from tests.rig.teaching import lesson, sentences, words, write

NO = Verdict("dog dog", lesson("dog").meaning, False)


def test_every_revision_answers_as_it_did_from_any_replica(store, replica):
    with pytest.raises(NotFoundError, match="no grammar 'pets'"):
        replica.read("pets")
    for count, word in enumerate("abcdefghijk", 1):
        write(store, "pets", word, guard={"seen": count})
        assert replica.read("pets").number == count
    for count in range(1, 12):
        revision = replica.read("pets", count)
        assert (words(revision), revision.guard) == (list("abcdefghijk"[:count]), {"seen": count})
    for number in (12, 2**64 - 1):
        with pytest.raises(NotFoundError, match=f"no revision {number}"):
            replica.read("pets", number)


def test_awkward_text_comes_back_as_it_was(store, replica):
    text = "\0'); DROP TABLE x; -- %s ? \n\t:1.5 é 狗 \u2028"
    taught = Lesson(text, read_meaning('{"a": [1, 2.0, null], "b": {}}'), "", True)
    with store.write("x", create=write(store, "y", "a").settings._replace(description=text), request_id=text) as writer:
        writer.commit([SetDictionary(text), taught], store.read("y").atn, text, guard=[text, 1.5])
    revision = replica.read("x")
    assert (revision.summary, revision.dictionary, revision.settings.description) == (text, text, text)
    assert (revision.guard, replica.taught(revision).course.lessons) == ([text, 1.5], (taught,))


def test_a_restore_brings_back_lessons_and_keeps_verdicts(store, replica):
    first = write(store, "pets", SetDictionary("old"), "cat", "dog", Generalize(), "eel")
    write(store, "pets", Forget(1), SetDictionary("new"), "fox", NO, NO._replace(sentence="dog?"))
    assert store.taught(store.read("pets")).course.generalized_after == (1,)
    write(store, "pets", Restore(first.position), Withdraw(2))
    write(store, "pets", "gnu")
    for it in (store, replica):
        taught = it.taught(it.read("pets"))
        assert sentences(it, "pets") == {1: "cat", 2: "dog", 3: "eel", 5: "gnu"}
        assert (taught.verdicts, taught.dictionary, taught.course.generalized_after) == ({1: NO}, "old", (2,))
        assert sentences(it, "pets", 2) == {2: "dog", 3: "eel", 4: "fox"}


def test_random_histories_match_a_plain_model(store, replica):
    rng, states, last_id = random.Random(3), [], 0
    for step in range(40):
        state, choice = dict(states[-1]) if states else {}, rng.random()
        if choice < 0.2 and states:
            event = Restore(rng.randrange(len(states)))
            state = states[event.position]
        elif choice < 0.4 and state:
            event = Forget(rng.choice(list(state)))
            del state[event.lesson]
        else:
            last_id += 1
            event = state[last_id] = f"word{step}"
        states.append(state)
        write(rng.choice([store, replica]), "random", event)
        reader, number = rng.choice([store, replica]), rng.randrange(len(states)) + 1
        assert list(sentences(reader, "random", number).items()) == list(states[number - 1].items())
        assert words(reader.read("random", number)) == list(states[number - 1].values())


def test_a_write_that_fails_leaves_nothing(store):
    write(store, "pets", "cat")
    for event in (Forget(9), Withdraw(1), Restore(1), Restore(-1)):
        with pytest.raises(NotFoundError):
            write(store, "pets", "dog", event)
    with pytest.raises(InvalidInputError), store.write("pets") as writer:
        writer.commit([], Atn("missing", {}, {}), "an ATN that could never be loaded")
    with pytest.raises(NotFoundError), store.write("other"):
        pass
    assert [entry.number for entry in store.revisions("pets")] == [1]


def test_revision_numbers_outlive_a_delete(store, replica):
    write(store, "pets", "cat", request_id="first")
    write(store, "pets", "dog")
    assert len(sentences(replica, "pets")) == len(words(replica.read("pets"))) == 2
    store.delete("pets")
    with pytest.raises(NotFoundError):
        replica.read("pets", 2)
    with pytest.raises(ConflictError, match="has since been deleted"):
        write(store, "pets", "cat", request_id="first")
    assert write(store, "pets", "eel").number == 3
    assert (sentences(replica, "pets"), words(replica.read("pets"))) == ({1: "eel"}, ["eel"])


def test_a_copy_has_the_history_and_then_goes_its_own_way(store):
    write(store, "pets", "cat")
    write(store, "pets", "dog")
    store.copy("pets", "more")
    write(store, "more", Restore(0), "eel")
    assert (words(store.read("more")), words(store.read("pets"))) == (["cat", "eel"], ["cat", "dog"])
    for taken in ("more", "las-en"):
        with pytest.raises(AlreadyExistsError):
            store.copy("pets", taken)


def test_names(store):
    for name in ("", "../up", "a b", ".hidden", "a\0b", "-x"):
        with pytest.raises(InvalidInputError, match="cannot name a grammar"):
            store.read(name)
    with pytest.raises(LimitError, match="limit of 100"):
        store.read("n" * 101)
    for name in ("Pets", "pets", "हिन्दी", "v1.2_x-y"):
        assert write(store, name, "cat").number == 1


def test_the_store_grows_about_linearly_with_revisions(tmp_path):
    url, rng, sizes = str(tmp_path / "store.db"), random.Random(1), []
    with closing(open_store(url)) as store:
        for _ in range(2):
            for _ in range(64):
                write(store, "words", *(rng.randbytes(6).hex() for _ in range(3)))
            sizes += execute(url, "SELECT sum(length(snapshot) + length(events)) FROM arcspeak_revisions")[0]
    assert sizes[1] < 2.4 * sizes[0]  # whole copies would make it 4


def test_the_cache_is_bounded_and_keeps_what_is_used(tmp_path, monkeypatch):
    monkeypatch.setenv("ARCSPEAK_CACHE_MB", "1")
    monkeypatch.setattr(loader, "BYTES_PER_GRAMMAR", 105_000)  # so four fit
    with closing(open_store(str(tmp_path / "store.db"))) as store:
        for word in "abcdef":
            superseded = weakref.ref(write(store, "pets", word).atn)
        write(store, "pets", "g")
        gc.collect()
        assert superseded() is None
        used, unused = store.read("pets", 1), store.read("pets", 2)
        for number in range(3, 8):
            store.read("pets", number)
            assert store.read("pets", 1) is used
        assert store.read("pets", 2) is not unused
        assert words(store.read("pets", 2)) == ["a", "b"]


def test_many_small_grammars_all_stay_in_the_cache(tmp_path, monkeypatch):
    with closing(open_store(str(tmp_path / "store.db"))) as store:
        written = [write(store, f"g{number}", "cat") for number in range(100)]
        taught = [store.taught(it) for it in written]
        assert all(
            store.read(it.name) is it and store.taught(it) is own for it, own in zip(written, taught, strict=True)
        )
    monkeypatch.setenv("ARCSPEAK_CACHE_MB", "2G")
    with pytest.raises(InvalidInputError, match="ARCSPEAK_CACHE_MB is a whole number"):
        open_store()


def test_what_one_more_lesson_inherits_is_what_it_would_work_out():
    first = [lesson("cat"), Meaningless("Dog."), Generalize(), lesson("eel"), Forget(3)]
    more = [lesson("dog"), NO, Meaningless("CAT")]
    before = Taught().after(first)
    assert (len(before.course.lessons), list(before.lessons_saying("dog"))) == (1, [2])
    after, afresh = before.after(more), Taught().after(first + more)
    assert after.course == afresh.course
    for it in (after, afresh):
        assert [list(it.lessons_saying(word)) for word in ("cat", "dog", "eel")] == [[1, 5], [2, 4], []]
    assert list(before.lessons_saying("dog")) == [2]
    assert list(after.after([Forget(2)]).lessons_saying("dog")) == [4]
