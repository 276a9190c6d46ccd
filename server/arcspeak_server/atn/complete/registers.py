"""Openings in a grammar with registers. The chart gives them, and an A* search through the arcs gives their endings."""

from collections.abc import Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import count
from math import inf, log

from arcspeak_server.atn.compiled.configurations import Configuration, Return
from arcspeak_server.atn.compiled.lexicon import ANY_TOKEN, Entry
from arcspeak_server.atn.compiled.moves import Column
from arcspeak_server.atn.compiled.states import Rule, State
from arcspeak_server.atn.compiled.tables import Tables
from arcspeak_server.atn.complete.openings import Ending, Latitude, Opening, samples_of
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.networks import Kind
from arcspeak_server.atn.parse.chart import Chart, is_whole

_Stack = tuple[Return, ...]
"""The calls under way, innermost first."""

_Point = tuple[Configuration, _Stack, int]
"""A configuration, its callers, and the lookaheads that the next token must pass."""

_STACKS, _ENDINGS, _WORDS, _POINTS = 4, 6, 6, 4000
"""Tried: the ways to have reached a call, the endings from a point, an arc's words, and the points of one search."""

_WEIGHT = 0.25
"""What an ending's weights count for, where each of its words costs 1."""


def openings(
    tables: Tables, text: str, keys: list[str], columns: list[Column], effort: Effort, attempt: Latitude
) -> Iterator[Opening]:
    """After these tokens. Of a grammar's attempts, the first is free, the second speaks too, and the third is loose."""
    table = tables.columns.table(ANY_TOKEN)
    latitudes = (Latitude.FREE, Latitude.SPOKEN, Latitude.LOOSE) if tables.starts[1:] else [Latitude.SPOKEN]
    for start in [start for own, start in zip(latitudes, tables.starts, strict=True) if own is attempt]:
        chart = Chart(text, keys, [*columns, Column(table, [])], tables.spelling, effort)
        chart.parse(start)
        for (configuration, call), _ in chart.agenda if chart.reached == len(keys) else ():
            for before, rule in tables.store.by_key(("openings", configuration), _word_arcs, tables, configuration):
                arc = rule.arc
                is_loose = attempt and (arc.guessed or arc.source == arc.target)
                admits = partial(_cost, tables, before, rule)
                endings = partial(_endings, tables, chart, call, before, rule, effort)
                yield Opening(rule, -log(1 + arc.support), admits, endings, Latitude.LOOSE if is_loose else attempt)


def _word_arcs(tables: Tables, start: Configuration) -> list[tuple[Configuration, Rule]]:
    reached = dict.fromkeys(before for before, _, _ in tables.columns.table(ANY_TOKEN).runs(start))
    arcs = [(before, rule) for before in reached for rule in before.state.rules if rule.kind is Kind.WORD]
    return [it for it in arcs if tables.configurations.after(*it)]


def _cost(tables: Tables, before: Configuration, rule: Rule, entry: Entry) -> float | None:
    word = entry.word
    if not tables.configurations.after(before, rule, word.registers):
        return None
    return -word.weight - rule.arc.biases.get(word.meaning, 0)


def _endings(
    tables: Tables, chart: Chart, call: int, before: Configuration, rule: Rule, effort: Effort, entry: Entry
) -> Iterator[Ending]:
    after = tables.configurations.after(before, rule, entry.word.registers)
    if after is None:
        return
    for wanted in 1, _ENDINGS:
        for stack in _stacks(chart, call):
            point = after, stack, entry.tests
            yield from tables.store.by_key(("endings", point, wanted), _search, tables, point, wanted, effort)


def _stacks(chart: Chart, call: int) -> list[_Stack]:
    """The shallowest."""
    found: list[_Stack] = []
    queue: list[tuple[int, _Stack]] = [(call, ())]
    visits: dict[int, int] = {}
    for inner, stack in queue:
        visits[inner] = visits.get(inner, 0) + 1
        if visits[inner] <= _STACKS:
            found += [stack] * (not inner)
            queue += dict.fromkeys((caller, (*stack, move.returns)) for _, move, caller in chart.callers(inner))
    return found


def _search(tables: Tables, start: _Point, wanted: int, effort: Effort) -> list[Ending]:
    distances: dict[State, float] = tables.store.by_key("distances", _distances, tables)
    found: dict[Ending, None] = {}
    seen: dict[_Point, set[Ending]] = {}
    serial = count(1)
    heap: list[tuple[float, int, float, _Point, Ending]] = [(0.0, 0, 0.0, start, ())]
    for _ in range(_POINTS):
        if not heap or len(found) == wanted:
            break
        _, _, cost, point, texts = heappop(heap)
        if texts in (earlier := seen.setdefault(point, set())) or len(earlier) == wanted:
            continue
        earlier.add(texts)
        configuration, stack, tests = point
        effort.spend(1 + len(configuration.state.rules))
        if not stack and is_whole((configuration, 0)) and not tests & tables.lexicon.fails(""):
            found[texts] = None
        for onward, more, said in _steps(tables, configuration, stack, tests):
            rest = sum(distances.get(it.state, inf) for it in (onward[0], *(it.caller for it in onward[1])))
            if rest < inf:
                heappush(heap, (cost + more + rest, -next(serial), cost + more, onward, texts + said))
    return list(found)


def _steps(
    tables: Tables, configuration: Configuration, stack: _Stack, tests: int
) -> Iterator[tuple[_Point, float, Ending]]:
    if not configuration.state.rules and stack and (after := stack[0][configuration]):
        yield (after, stack[1:], tests), 0.0, ()
    for rule in configuration.state.rules:
        cost = _WEIGHT * max(0.0, -rule.arc.weight)
        if rule.callee:
            if call := tables.configurations.call(configuration, rule):
                yield (call[0], (call[1], *stack), tests), cost + _WEIGHT / 10, ()
        elif rule.kind is not Kind.WORD:
            if after := tables.configurations.after(configuration, rule):
                yield (after, stack, tests), cost, ()
        elif rule.source is not rule.target or rule.arc.action.link.role:
            key = "words", configuration, rule, tests
            for after, entry in tables.store.by_key(key, _few_words, tables, configuration, rule, tests):
                more = cost + bool(entry.keys) + _WEIGHT * max(0.0, -entry.word.weight)
                left = entry.tests | (0 if entry.keys else tests)
                yield (after, stack, left), more, (entry.word.text,) * bool(entry.keys)


def _few_words(tables: Tables, before: Configuration, rule: Rule, tests: int) -> list[tuple[Configuration, Entry]]:
    """The cheapest, with at most two that lead to the same configuration."""
    value = rule.arc.open_value
    entries = samples_of(value, tables.spelling) if value else rule.words.entries if rule.words else []
    found: dict[Configuration, list[Entry]] = {}
    for entry in sorted(entries, key=rule.cost_of):
        fits = not (entry.keys and tests & tables.lexicon.fails(entry.keys[0]))
        if fits and (after := tables.configurations.after(before, rule, entry.word.registers)):
            found.setdefault(after, []).append(entry)
    return [(after, entry) for after, own in list(found.items())[:_WORDS] for entry in own[:2]]


def _distances(tables: Tables) -> dict[State, float]:
    """The least cost from each state to the end of its call, whatever the registers."""
    rules = tables.states.rules
    distances = {rule.target: 0.0 for rule in rules if rule.kind is Kind.POP}
    is_changing = True
    while is_changing:
        is_changing = False
        for rule in reversed(rules):
            takes_one = rule.kind is Kind.WORD and not (rule.words and rule.words.silent)
            inside = distances.get(rule.callee, inf) if rule.callee else takes_one
            distance = inside + _WEIGHT * max(0.0, -rule.arc.weight) + distances.get(rule.target, inf)
            if distance < distances.get(rule.source, inf):
                distances[rule.source], is_changing = distance, True
    return distances
