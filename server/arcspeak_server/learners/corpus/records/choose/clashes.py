"""Finds the forms that do not go together, such as "das" and a colour in -en.

Each word of a lesson that has other forms was a choice among them. A relation is between a paradigm and one sort of
word beside it: a colour's ending and the word before it, or an article and the noun after it. The relation that best
foretells the choices, each left out in turn, is kept first; the next must explain what that one leaves open. The more
strictly a relation holds, and the more often a form was passed over beside some word and never taken, the more that
word counts against the form.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import exp, log
from typing import NamedTuple

from arcspeak_server.atn.concord import END, NUMBER, START, Form, form_of, paired, unelided, views_of
from arcspeak_server.meaning.schema.kinds import overlapping
from arcspeak_server.text.number_words import ORDINAL
from arcspeak_server.text.tokens import fold

_LOOSENESS = (0.3, 0.8, 2.0, 5.0)
"""How many lessons' worth of weight a relation may give to forms that it has not shown."""
_CHANCE = 1.0
"""What a relation must gain to be as likely real as not."""
_BY_COUNT = 2.0
"""The head start of a relation to the plural category of a count before the word."""
_MOST_RELATIONS, _NEGLIGIBLE, _DECISIVE = 4, 0.3, 1.0

_Relation = tuple[bool, str, int]
"""Whether the other word comes first, its kind, and which view of it is taken."""


class _Choice(NamedTuple):
    taken: str
    offered: frozenset[str]
    contexts: tuple[tuple[_Relation, str], ...]


def clashes_in(outlines: Sequence[Sequence[str]], forms: Mapping[str, Form]) -> dict[str, float]:
    clashes: dict[str, float] = {}
    for choices in _choices(outlines, forms).values():
        relations = sorted({relation for it in choices for relation, _ in it.contexts})
        for _ in range(min(_MOST_RELATIONS, len(relations))):
            fits = {it: _fit(choices, it) for it in relations}
            relation = max(fits, key=lambda it: fits[it][0])
            gain, looseness = fits[relation]
            if gain <= 0:
                break
            relations.remove(relation)
            passed = _passed_over(choices, relation)
            strengths = {it: log(1 + count / looseness) / (1 + exp(_CHANCE - gain)) for it, count in passed.items()}
            for (context, form), strength in strengths.items():
                cell = f"{context} {form}" if relation[0] else f"{form} {context}"
                clashes[cell] = max(clashes.get(cell, 0.0), round(strength, 2))
            choices = [_narrowed(it, relation, strengths) for it in choices]
    return dict(sorted(it for it in clashes.items() if it[1] > _NEGLIGIBLE))


def _choices(outlines: Sequence[Sequence[str]], forms: Mapping[str, Form]) -> dict[str, list[_Choice]]:
    """By paradigm."""
    rivals = {key: {key, *map(fold, (*it.others, *it.guesses))} for key, it in forms.items() if it.others or it.guesses}
    ordinals = {it for keys in outlines for it in keys if it.startswith(f"<{ORDINAL}>:-")}
    rivals |= dict.fromkeys(ordinals, ordinals)
    small = {key: found for key, found in rivals.items() if _told(key, forms) == key}
    paradigms = {key: min(group) for group in overlapping(small) for key in group}
    choices = defaultdict(list)
    for outline in outlines:
        contexts: dict[int, list[tuple[_Relation, str]]] = defaultdict(list)
        keys = [START, *unelided(outline), END]
        for pair in paired(keys, forms):
            for own, other in (it for it in (pair, pair[::-1]) if keys[it[0]] in rivals):
                relation = other < own, form_of(keys[other], forms).kind
                contexts[own] += [((*relation, n), view) for n, view in enumerate(views_of(keys[other], forms))]
        for key, found in ((keys[position], it) for position, it in contexts.items()):
            offered = frozenset(_told(it, forms) for it in rivals[key])
            choice = _Choice(_told(key, forms), offered, tuple(found))
            choices[paradigms.get(key) or form_of(key, forms).kind].append(choice)
    return choices


def _told(key: str, forms: Mapping[str, Form]) -> str:
    """The view that tells a token from its other forms."""
    return key if form_of(key, forms).kind == NUMBER else views_of(key, forms)[-1]


def _in_context(choices: Sequence[_Choice], relation: _Relation) -> Iterator[tuple[str, _Choice]]:
    return ((view, it) for it in choices for own, view in it.contexts if own == relation)


def _fit(choices: Sequence[_Choice], relation: _Relation) -> tuple[float, float]:
    """How much better the choices are foretold with the relation than without, and at which looseness."""
    found = list(_in_context(choices, relation))
    taken, totals = Counter((view, it.taken) for view, it in found), Counter(it.taken for it in choices)
    cases = Counter[tuple[float, int]]()
    for view, (form, offered, _) in found:
        usual = (totals[form] - 0.5) / (sum(totals[it] + 0.5 for it in offered) - 1)
        cases[(taken[view, form] - 1) / usual, sum(taken[view, it] for it in offered) - 1] += 1
    gains = {it: sum(n * log((own + it) / (others + it)) for (own, others), n in cases.items()) for it in _LOOSENESS}
    best = max(gains, key=lambda it: round(gains[it], 6))
    return round(gains[best] + _BY_COUNT * (relation == (True, NUMBER, 1)), 6), best


def _passed_over(choices: Sequence[_Choice], relation: _Relation) -> Counter[tuple[str, str]]:
    found = list(_in_context(choices, relation))
    taken = {(view, it.taken) for view, it in found}
    return Counter((view, form) for view, it in found for form in it.offered if (view, form) not in taken)


def _narrowed(choice: _Choice, relation: _Relation, strengths: Mapping[tuple[str, str], float]) -> _Choice:
    """Without the forms that the relation rules out."""
    views = [view for own, view in choice.contexts if own == relation]
    left = (form for form in choice.offered if all(strengths.get((it, form), 0.0) < _DECISIVE for it in views))
    return choice._replace(offered=frozenset(left))
