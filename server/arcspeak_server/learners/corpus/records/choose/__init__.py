"""Works out from the cut lessons what Speak says: each object's patterns, and the words at each site in them.

Speaking is exact where reading is generous. Each choice is a table over the few features that decide it. A cell that no
lesson fills is guessed by analogy. In a message it is marked as a doubt unless the guess is sure. Commands have too
many wordings for such tables to be right, so their sentences are revised by the forms that go together in lessons.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from arcspeak_server.atn.compounds import Compound
from arcspeak_server.atn.concord import Form
from arcspeak_server.atn.value_rules import DIGITS, ORDINAL, PLURAL, UNIT
from arcspeak_server.learners.corpus.records.anchors import PHRASE
from arcspeak_server.learners.corpus.records.choose import instances as aspects
from arcspeak_server.learners.corpus.records.choose.analogy import Analogy
from arcspeak_server.learners.corpus.records.choose.exceptions import miscut_values
from arcspeak_server.learners.corpus.records.choose.forms import Senses, forms_in, outline_of
from arcspeak_server.learners.corpus.records.choose.instances import (
    FIRST_ITEM,
    REST,
    Feature,
    Instance,
    instances_of,
    slots_of,
)
from arcspeak_server.learners.corpus.records.choose.numbers import Range, compounds_in, ranges_of
from arcspeak_server.learners.corpus.records.choose.options import Context, Option, options_of
from arcspeak_server.learners.corpus.records.choose.patterns import Pattern, patterns_of, precedence_in
from arcspeak_server.learners.corpus.records.choose.recutting import recut
from arcspeak_server.learners.corpus.records.choose.sites import AFTER, BEFORE, FORMAT, STOP, WORDS, Site, sites_in
from arcspeak_server.learners.corpus.records.choose.tables import Observation, Table, table_of
from arcspeak_server.learners.corpus.records.frames import Frames
from arcspeak_server.learners.corpus.records.settings import Settings
from arcspeak_server.learners.corpus.records.shapes import Key, Shape
from arcspeak_server.learners.protocol import Progress
from arcspeak_server.meaning.schema import Choice
from arcspeak_server.text import Spelling
from arcspeak_server.text.number_formats import NumberFormat

_OPEN_ENDED = (aspects.VALUE, PLURAL, ORDINAL, UNIT, DIGITS)
"""Aspects whose values in other tables are guessed at in this one."""
_SAMPLE = Decimal(1)
PATTERN = Feature((), aspects.PATTERN)
WHOLE = Key("")
"""The key of the site at which an object's pattern is chosen."""


class Choices(NamedTuple):
    patterns: Mapping[Shape, Mapping[str, Pattern]]
    options: Mapping[Site, Sequence[Option]]
    tables: Mapping[Site, Table]
    formats: Mapping[str, NumberFormat]
    usual: NumberFormat
    ranges: Mapping[tuple[Shape, Key], Sequence[Range]]
    compounds: Mapping[str, tuple[Compound, ...]]
    outlines: tuple[tuple[str, ...], ...]
    forms: Mapping[str, Form]
    confirmed: tuple[tuple[str, ...], ...] = ()

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        for (owner, key, choice), table in self.tables.items():
            features = ", ".join(map(str, table.features))
            yield f"{owner}/{key} {choice}" + f", by {features}" * bool(features) + ", freely" * (not table.steady)
            for cell, counts in table.cells.items():
                texts = [f"“{self.patterns[owner].get(it) or it}” {count}" for it, count in counts.most_common()]
                yield f"  {', '.join(cell)}{': ' * bool(cell)}{' | '.join(texts)}"


def choices_in(
    frames: Frames,
    spelling: Spelling,
    settings: Settings,
    progress: Progress,
    settled: Choices | None = None,
    confirmed: Container[str] = (),
) -> Choices:
    """`settled` is what the lessons chose before any verdict, and `confirmed` has the sentences that had a yes."""
    instances = [
        it
        for it in instances_of(recut(frames.cuts, spelling.numbers.language), spelling)
        if it.shape in frames.objects or it.shape in frames.separators
    ]
    patterns, observations = _patterns(instances, frames)
    sites = sites_in(instances, frames, spelling)
    observations |= sites.observations
    earlier = settled.tables if settled else {}
    tables = _tables(observations, False, earlier, settings, progress)
    unexplained = sum(it.total() - max(it.values()) for table in tables.values() for it in table.cells.values())
    if is_exact := not settled.outlines if settled else unexplained <= settings.unexplained * len(frames.cuts):
        observations |= _stops(instances, spelling)
        tables = _tables(observations, True, earlier, settings, progress)
    distinct = {id(table): (table, site.choice == WORDS) for site, table in tables.items()}
    analogy = Analogy(list(distinct.values()), _cores(instances), spelling)
    domains = _domains(instances, observations, frames)
    names = {name: str(it) for found in patterns.values() for name, it in found.items()}
    names |= {name: it.write(_SAMPLE, spelling.numbers.language) or name for name, it in sites.formats.items()}
    miscut = miscut_values(tables, observations) if is_exact else set()
    options: dict[Site, list[Option]] = {}
    for site, table in tables.items():
        progress("choosing words", len(options), len(tables))
        is_own = site.choice == WORDS
        values = [
            sorted(
                {cell[axis] for cell in table.cells}
                | (domains[it.path[-1:], it.aspect] if it.aspect in _OPEN_ENDED else set())
            )
            for axis, it in enumerate(table.features)
        ]
        if is_own:
            values[0] = _codes(site, table, frames)
        habits = [Feature((str(site.key),), aspects.MARKER)] * (site.choice in (FORMAT, AFTER))
        habits += [Feature((str(site.key),))] * (site.choice in (BEFORE, AFTER) and site.key not in (FIRST_ITEM, REST))
        habits = [it for it in habits if len({seen.features.get(it) for seen in observations[site]}) > 1]
        habits += [PATTERN] * (
            site.key != WHOLE and len({it.features[PATTERN] for it in observations[site]} | {*patterns[site.owner]}) > 1
        )
        guesses = analogy.guesses(table, is_own, values) if table.features else {}
        context = Context(is_own, tuple(habits), is_exact, names, {it for key, it in miscut if key == str(site.key)})
        options[site] = options_of(table, guesses, observations[site], context, settings)
    for shape, all_patterns in patterns.items():
        site = Site(shape, WHOLE, aspects.PATTERN)
        most = settings.most_patterns if tables[site].steady and tables[site].features else settings.free_patterns
        kept = settled.patterns.get(shape, {}) if settled else {}
        patterns[shape] = _commonest(all_patterns, observations[site], most)
        patterns[shape] |= {name: it for name, it in all_patterns.items() if name in kept}
    ranges = {
        site[:2]: ranges_of(site, sites.parts[slots_of(site.owner, frames.shapes)[site.key].label], instances, spelling)
        for site in tables
        if site.choice == FORMAT
    }
    choices = Choices(patterns, options, tables, sites.formats, sites.usual, ranges, compounds_in(frames.cuts), (), {})
    return choices if is_exact else _with_concord(choices, frames, confirmed, spelling)


def _stops(instances: Sequence[Instance], spelling: Spelling) -> dict[Site, tuple[Observation, ...]]:
    """For the messages that do not end as most do. One lesson that differs from its like is taken for a slip."""
    found = defaultdict(list)
    for instance in instances:
        if instance.stop is not None:
            found[instance.shape].append(Observation(instance.features, instance.stop))
    stops = {}
    for shape, own in found.items():
        counts = Counter(it.outcome for it in own)
        kept = tuple(it for it in own if counts[it.outcome] > 1 or len(own) == 1)
        if any(it.outcome != spelling.full_stop for it in kept):
            stops[Site(shape, WHOLE, STOP)] = kept
    return stops


def _with_concord(choices: Choices, frames: Frames, confirmed: Container[str], spelling: Spelling) -> Choices:
    """A confirmed sentence is a precedent. But it is the grammar's own, and so shows nothing new of a word's kind."""
    offered, settled = _senses_offered(choices.options, frames, spelling), _settled(choices.tables, frames)
    written = [it for it in frames.cuts if it.example.sentence.text not in confirmed]
    outlines = [outline_of(it, spelling) for it in written]
    later = {outline_of(it, spelling) for it in frames.cuts}.difference(outlines)
    forms = forms_in(written, outlines, offered, settled, spelling)
    return choices._replace(outlines=tuple(sorted(set(outlines))), forms=forms, confirmed=tuple(sorted(later)))


def _settled(tables: Mapping[Site, Table], frames: Frames) -> set[str]:
    """The shapes whose forms the tables foretell, as a count does a noun's, so that no neighbour need change them."""
    balance: Counter[str] = Counter()
    for site, table in (it for it in tables.items() if it[0].choice == WORDS):
        name = _kind_at(site, frames)
        for counts in table.cells.values():
            is_foretold = table.steady and len(counts) == 1 and counts.total() > 1
            balance[name] += counts.total() * (1 if is_foretold else -2)
    return {name for name, it in balance.items() if it > 0}


def _kind_at(site: Site, frames: Frames) -> str:
    return next((it.name for it in slots_of(site.owner, frames.shapes)[site.key].options if it.is_scalar), "")


def _senses_offered(options: Mapping[Site, Sequence[Option]], frames: Frames, spelling: Spelling) -> Senses:
    return {
        key: (_kind_at(site, frames), min(option.conditions[0][1]))
        for site, found in options.items()
        for option in (found if site.choice == WORDS else ())
        for key in spelling.word_keys(option.outcome)
    }


def _tables(
    observations: Mapping[Site, Sequence[Observation]],
    is_exact: bool,
    settled: Mapping[Site, Table],
    settings: Settings,
    progress: Progress,
) -> dict[Site, Table]:
    fitted: dict[int, Table] = {}
    for site, found in observations.items():
        progress("choosing words", len(fitted), len(observations))
        if id(found) not in fitted:
            own = Feature((str(site.key),)) if site.choice == WORDS else None
            seen = found if site.key != WHOLE else [it._replace(features=_without_pattern(it)) for it in found]
            fitted[id(found)] = table_of(seen, str(site.key), own, is_exact, settings, settled.get(site))
            if site.key == WHOLE and fitted[id(found)].features and not fitted[id(found)].steady:
                # the nearest lesson is then the best guide
                fitted[id(found)] = Table((), {(): Counter(it.outcome for it in found)}, False)
    return {site: fitted[id(found)] for site, found in observations.items()}


def _without_pattern(observation: Observation) -> dict[Feature, str]:
    return {it: value for it, value in observation.features.items() if it != PATTERN}


def _patterns(
    instances: Sequence[Instance], frames: Frames
) -> tuple[dict[Shape, dict[str, Pattern]], dict[Site, tuple[Observation, ...]]]:
    """Notes each instance's pattern among its features."""
    by_shape: dict[Shape, list[Instance]] = defaultdict(list)
    for instance in instances:
        by_shape[instance.shape].append(instance)
    order, patterns, observations = precedence_in(instances), {}, {}
    for shape, found in by_shape.items():
        own, numbers = patterns_of(found, list(slots_of(shape, frames.shapes)), order)
        patterns[shape] = {f"{shape}: {it}": it for it in own}
        for instance, number in zip(found, numbers, strict=True):
            instance.features[PATTERN] = f"{shape}: {own[number]}"
        observations[Site(shape, WHOLE, aspects.PATTERN)] = tuple(
            Observation(it.features, it.features[PATTERN]) for it in found
        )
    return patterns, observations


def _commonest(patterns: Mapping[str, Pattern], observations: Sequence[Observation], most: int) -> dict[str, Pattern]:
    """And for each slot that these lack in their lessons, the commonest pattern that has it."""
    ranked = [name for name, _ in Counter(it.outcome for it in observations).most_common()]
    keys = {
        name: {
            f
            for it in observations
            if it.outcome == name
            for f in it.features
            if f.aspect == aspects.GIVEN and len(f.path) == 1
        }
        for name in ranked
    }
    kept = ranked[:most]
    for name in ranked[most:]:
        kept += [name] * bool(len(kept) < 2 * most and keys[name].difference(*(keys[it] for it in kept)))
    return {name: patterns[name] for name in kept}


def _cores(instances: Sequence[Instance]) -> dict[str, list[str]]:
    """The words for each value, without markers, shortest first."""
    found = defaultdict(set)
    for part in (part for it in instances for part in it.parts if part.way == PHRASE and part.text):
        found[part.node.code if part.node else ""].add(part.text)
    return {code: sorted(texts, key=lambda it: (len(it), it)) for code, texts in found.items()}


def _domains(
    instances: Sequence[Instance], observations: Mapping[Site, Sequence[Observation]], frames: Frames
) -> dict[tuple[tuple[str, ...], str], set[str]]:
    """The values of each aspect of each key, wherever it is."""
    domains: dict[tuple[tuple[str, ...], str], set[str]] = defaultdict(lambda: {""})
    for features in {id(it.features): it.features for found in observations.values() for it in found}.values():
        for feature, value in features.items():
            domains[feature.path[-1:], feature.aspect].add(value)
    heard = {part.node.code for it in instances for part in it.parts if part.node}
    for shape in {it.shape for it in instances}:
        for key, slot in slots_of(shape, frames.shapes).items():
            listed = (code for it in slot.options if isinstance(it.type, Choice) for code in it.type.literals)
            domains[(str(key),), aspects.VALUE] |= heard.intersection(listed)
    return domains


def _codes(site: Site, table: Table, frames: Frames) -> list[str]:
    """The literals that may have words at a site."""
    slot = slots_of(site.owner, frames.shapes)[site.key]
    listed = [code for it in slot.options if isinstance(it.type, Choice) for code in it.type.literals if code[0] == '"']
    return sorted({*listed, *(cell[0] for cell in table.cells)})
