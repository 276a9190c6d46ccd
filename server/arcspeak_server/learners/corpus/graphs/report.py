"""What Learn tells the teacher: new words, what was kept by rote, lessons that conflict, and what to teach next."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from arcspeak_server.atn.doubts import quoted
from arcspeak_server.atn.networks import Atn, Word
from arcspeak_server.learners.corpus.graphs.coverage import Coverage
from arcspeak_server.learners.corpus.graphs.selection import Selection
from arcspeak_server.learners.protocol import Change
from arcspeak_server.text import first_few

SHOWN = 8
"""The things that one change names."""


def report(previous: Atn | None, coverage: Coverage, selection: Selection) -> Iterator[Change]:
    atn = coverage.atn
    yield from word_changes(previous, atn)
    if opened := sorted(_open_roles(atn) - _open_roles(previous)):
        yield Change("slot opened", f"any value can now be said and heard for {first_few(opened, SHOWN)}")
    if coverage.is_by_rote:
        yield Change(
            "rote",
            "most lessons follow no rule that was found, so only the lessons themselves are known. "
            "Free wording like theirs needs lenient understanding",
        )
    elif coverage.missed:
        sentences = first_few([quoted(it.sentence) for it in coverage.missed], SHOWN)
        yield Change(
            "rote",
            f"{len(coverage.missed)} of {len(selection.lessons)} lessons follow no rule that was found: {sentences}",
        )
    if conflicts := _conflicts(selection):
        yield Change("conflict", f"taught with more than one meaning: {first_few(conflicts, SHOWN)}")
    counts = Counter(node.concept for sample in selection.sentences for node in sample.nodes)
    if rare := [word.text for word in _heads(atn) if counts[word.meaning] == 1]:
        yield Change(
            "teach next",
            f"another sentence for each of {first_few(map(quoted, dict.fromkeys(rare)), SHOWN)}, met only once",
        )


def word_changes(previous: Atn | None, atn: Atn) -> Iterator[Change]:
    old, new = ({word.text: None for word in _words(it)} for it in (previous, atn))
    for kind, words in (
        ("new words", [it for it in new if it not in old]),
        ("dropped words", [it for it in old if it not in new]),
    ):
        if words:
            yield Change(kind, first_few(words, SHOWN))


def _words(atn: Atn | None) -> list[Word]:
    return [word for words in (atn.classes.values() if atn else ()) for word in words if word.text and not word.guessed]


def _heads(atn: Atn) -> list[Word]:
    return [word for word in _words(atn) if word.meaning]


def _open_roles(atn: Atn | None) -> set[str]:
    return {
        f":{arc.action.link.role}" for arcs in (atn.networks.values() if atn else ()) for arc in arcs if arc.open_value
    }


def _conflicts(selection: Selection) -> list[str]:
    sentences: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for sample in selection.lessons:
        sentences[*selection.spelling.keys(sample.sentence)].append(sample.sentence)
    return [quoted(own[0]) for own in sentences.values() if len(set(own)) < len(own)]
