"""Turns bracketed lessons into the problems of all their networks."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from arcspeak_server.atn.choices import CONCEPT, Test
from arcspeak_server.atn.compiled.choosers import Topic
from arcspeak_server.atn.phrases import HEAD
from arcspeak_server.learners.corpus.graphs.bracket.bracketing import Brackets
from arcspeak_server.learners.corpus.graphs.choose.agreement import set_features
from arcspeak_server.learners.corpus.graphs.choose.endings import inflected
from arcspeak_server.learners.corpus.graphs.choose.priors import first_knowledge
from arcspeak_server.learners.corpus.graphs.choose.problems import Problem, Problems
from arcspeak_server.learners.corpus.graphs.choose.staging import Staged, staged
from arcspeak_server.learners.corpus.graphs.decisions.analogy import Cell
from arcspeak_server.learners.corpus.graphs.samples import TERM
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS
from arcspeak_server.text.tokens import FULL_STOPS, TERMINALS


class Posed:
    """The problems that some bracketed lessons pose, and what is known before any is solved."""

    def __init__(self, brackets: Brackets, classes: Sequence[frozenset[str]], vocabulary: Cell) -> None:
        self._lessons, self.size, self.networks = brackets.lessons, len(brackets.lessons), staged(brackets.lessons)
        ends = [lesson.sample.sentence[-1] for lesson in brackets.lessons]
        self._stops = [True if end in FULL_STOPS else None if end in TERMINALS else False for end in ends]
        self._roving = _roving(self.networks)
        self._heads = inflected(
            (it.phrase.concept, head.registers["text"])
            for own in self.networks.values()
            for it in own
            if (head := it.phrase.kin.get(f"#{HEAD}"))
        )
        self._problems = self._problems_of(self.networks)
        self.wordings = [it for own in self._problems for it in own.of_wording()]
        words = {outcome.form for it in self.wordings if it.topic is Topic.WORD for outcome in it.outcomes}
        heads = {**vocabulary, **_heads(self.wordings)}
        concepts = frozenset(it.phrase.concept for own in self.networks.values() for it in own)
        self.knowledge = first_knowledge(
            classes, heads, concepts, sorted(words), _modifiers(self.networks.get(TERM, ()))
        )

    def _problems_of(self, networks: Mapping[str, Sequence[Staged]]) -> list[Problems]:
        return [Problems(*pair, self._roving, self._stops, self._heads) for pair in networks.items()]

    def wordings_with(self, features: Mapping[str, Test]) -> list[Problem]:
        """The same problems, where a test may also ask about these features."""
        networks = staged(self._lessons)
        set_features((it.phrase for own in networks.values() for it in own), features)
        return [it for own in self._problems_of(networks) for it in own.of_wording()]

    def attributes(self) -> list[Problem]:
        return [it for own in self._problems for it in own.of_attributes()]


def _heads(problems: Sequence[Problem]) -> dict[str, str]:
    counts = Counter(it[:2] for problem in problems if problem.key == CONCEPT for it in problem.outcomes)
    return dict(sorted(counts, key=lambda it: (counts[it], it)))


def _modifiers(terms: Sequence[Staged]) -> frozenset[str]:
    """The concepts that, as terms, only hang from other terms, and have no link or attribute that other terms have."""
    phrases = [it.phrase for it in terms]
    traits = [{it.link, *(name for name in it.registers if name[0] == ":")} for it in phrases]
    nouns = {it.concept for it in phrases if not it.parent or it.parent.network != TERM}
    of_nouns = {trait for it, own in zip(phrases, traits, strict=True) if it.concept in nouns for trait in own}
    nouns |= {it.concept for it, own in zip(phrases, traits, strict=True) if own & of_nouns}
    found = {it.concept for it in phrases} - nouns
    return frozenset(found if len(found) >= SETTINGS.least_modifiers else ())


def _roving(networks: Mapping[str, Sequence[Staged]]) -> frozenset[str]:
    """Concepts that no one route leads to: they have no children and several roles, or are one of several modifiers."""
    links: dict[str, set[str]] = defaultdict(set)
    parents, hidden, counts = set(), set(), Counter[str]()
    for phrase in (it.phrase for phrases in networks.values() for it in phrases):
        links[phrase.concept].add(phrase.link.label)
        counts[phrase.concept] += 1
        parents |= {phrase.concept} if phrase.children else set()
        uses = Counter(child.link for child in phrase.children)
        hidden |= {child.concept for child in phrase.children if uses[child.link] > 1}
    roving = hidden | {concept for concept, own in links.items() if len(own) > 1 and concept not in parents}
    return frozenset(sorted(roving, key=lambda it: (-counts[it], it))[: SETTINGS.most_roving])
