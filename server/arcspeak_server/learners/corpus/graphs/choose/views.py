"""What a test may ask about: the registers in view from a phrase.

Of the meaning, it sees itself, its children and theirs, its parent and siblings, and the clause around its noun phrase.
Of the wording, it sees only what the generator will have decided by then. A route that is worth following from one
phrase is followed from all, since that is what the engine will do.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from arcspeak_server.atn.choices import Register
from arcspeak_server.atn.phrases import HEAD, OUTER, PARENT, Holder, Phrase, held_slot
from arcspeak_server.learners.corpus.graphs.samples import TERM
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS

View = dict[Register, str]
Route = tuple[str, ...]


FEATURE = "feature "

NOUN = PARENT + TERM
"""The step to the parent, if that is a term."""

_register = cache(Register)


def meaning_views(phrases: Sequence[Phrase], roving: frozenset[str]) -> list[View]:
    """`roving` concepts, such as a question word, may matter to their parent in whatever role they stand."""
    counts = Counter(route for phrase in phrases for route in _routes(phrase))
    routes = sorted(
        (it for it in counts if len(it) == 1 or counts[it] > 1), key=lambda it: (len(it) > 1, -counts[it], it)
    )
    withs = {f"with {concept}" for concept in roving}
    views = []
    for phrase in phrases:
        view = {
            _register((), name): value
            for name, value in phrase.registers.items()
            if not name.startswith("says ")
            and " < " not in name
            and name != "network"
            and (name[:5] != "with " or name in withs)
        }
        for route in routes[: SETTINGS.most_routes]:
            holder: Holder | None = phrase
            for step in route:
                holder = holder and holder.kin.get(step)
            if holder and route[-1] == OUTER:
                view[_register(route, "link")] = holder.registers.get("link", "")
            elif holder:
                _describe(view, route, holder, fully=len(route) == 1)
        views.append(view)
    return views


def is_wording(name: str) -> bool:
    return (name.startswith("says ") and not name.startswith(f"says {held_slot('')}")) or " < " in name


def _describe(view: View, route: Route, holder: Holder, fully: bool) -> None:
    for name, value in holder.registers.items():
        is_own = name == "concept" or name[0] == ":" or (name == "link" and route[-1][0] != ">")
        if is_own or (fully and name.startswith(("has ", FEATURE))):
            view[_register(route, name)] = value


def _children(holder: Holder) -> Iterator[tuple[str, Holder]]:
    return ((step, kin) for step, kin in holder.kin.items() if step[0] == ">")


def _routes(phrase: Phrase) -> Iterator[Route]:
    parent = phrase.parent
    for step, child in _children(phrase):
        yield (step,)
        yield from ((step, further) for further, it in _children(child) if it is not phrase and child is not parent)
    if parent:
        yield (PARENT,)
        yield from ((PARENT, step) for step, it in _children(parent) if it is not phrase and it is not parent.parent)
        inner, route = (parent, (NOUN, OUTER)) if phrase.link.inverse else (phrase, (OUTER,))
        if inner.network == TERM:
            yield from (route, (*route, PARENT))


def wording(phrase: Holder) -> View:
    return {_register((), name): value for name, value in phrase.registers.items() if is_wording(name)}


def child_view(step: str, child: Holder) -> View:
    """Of one of two children that are being put in order."""
    view = {_register((step,), name): value for name, value in child.registers.items() if name.startswith("says ")}
    _describe(view, (step,), child, fully=True)
    return view


def word_view(
    phrase: Phrase, slot: str, neighbours: Sequence[Holder | None], is_swallowed: bool, swallows: bool
) -> View:
    """A word hears its neighbours, a head its own function words, and any word those of the noun above it.

    A slot that `swallows` the word before it cannot hear that word's end, which depends on its own choice.
    """
    view = {}
    for step, neighbour, name in zip(("previous", "next"), neighbours, ("end", "start"), strict=True):
        if neighbour and (step == "next" or not (slot == HEAD or swallows)):
            view[_register((step,), name)] = neighbour.registers[name]
    if slot == HEAD and phrase.network == TERM and (previous := neighbours[0]):
        view[_register(("previous",), "text")] = previous.registers["text"]
    if is_swallowed and (following := neighbours[1]):
        view[_register(("next",), "text")] = following.registers["text"]
    if swallows and (previous := neighbours[0]):
        view[_register(("previous",), "slot")] = previous.registers["slot"]
    for step, word in phrase.kin.items() if slot == HEAD else ():
        if step[0] == "#" and step != f"#{HEAD}":
            view[_register((step,), "text")] = word.registers["text"]
    if parent := phrase.parent:
        for step, word in parent.kin.items() if parent.network == TERM else ():
            if step[0] == "#":
                view.update({_register((NOUN, step), name): word.registers[name] for name in ("end", "ending")})
        view.update({_register((PARENT,), name): value for name, value in parent.registers.items() if is_wording(name)})
    return view
