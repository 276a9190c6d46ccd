"""The sentences for a meaning under a grammar with tests, each with the doubts that it rests on."""

from collections.abc import Sequence
from operator import itemgetter

from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.compiled.tables import Tables
from arcspeak_server.atn.doubts import Passed, confidence_of, doubts_of, leanings_of, silence_doubt
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.generate.arranging import Arranger, Layout
from arcspeak_server.atn.generate.casting import Cast, Unsayable
from arcspeak_server.atn.generate.inflecting import Inflector
from arcspeak_server.atn.generate.read_back import values_read_back
from arcspeak_server.atn.generate.unsayable import listed
from arcspeak_server.atn.mentions import Mentions
from arcspeak_server.atn.networks import Act, Word
from arcspeak_server.atn.phrases import Holder, Phrase, dissolve
from arcspeak_server.atn.results import Answer, Failure, Result, Step
from arcspeak_server.atn.silences import unsaid_parts
from arcspeak_server.atn.steps import Taken, placed
from arcspeak_server.atn.turns import turned
from arcspeak_server.meaning import Meaning, Tree, unfold
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text.tokens import FULL_STOPS

_SPARE = 3
"""Layouts beyond those wanted, in case the best need a form that is unsure."""

_SEARCH_FOR_TAUGHT = 32
"""Sentences among which a lesson's own is looked for."""


def tested_sentences(
    tables: Tables,
    meaning: Meaning,
    tree: Tree,
    mention: Sequence[int],
    keep: int,
    taught: str | None,
    explain: bool,
    effort: Effort,
) -> Answer:
    """At least the best `keep`, doubtful or not. `taught` is a sentence to put first."""
    if taught and keep == 1 and not explain:
        return Answer((Result(taught, meaning, 0.0),))
    own = turned(meaning, tables.turns)
    try:
        speaker = _Speaker(tables, own, tree if own is meaning else unfold(own), explain, effort)
        results = speaker.results(mention, max(keep, _SEARCH_FOR_TAUGHT) if taught else keep)
    except Unsayable as lack:
        return Answer((), failure=_failure(lack))
    if not results:
        return Answer((), failure=Failure("every sentence for this meaning would be read back as something else"))
    dissolve(speaker.cast.phrases)
    if own is not meaning:
        results = [it._replace(meaning=meaning) for it in results]
    if taught:
        keys = tables.spelling.keys(taught)
        same = [it for it in results if tables.spelling.keys(it.sentence) == keys and not it.doubts]
        results.insert(0, same[0] if same else Result(taught, meaning, 0.0))
    return Answer(tuple(results))


def _failure(lack: Unsayable) -> Failure:
    parts = tuple(dict.fromkeys(lack.parts))
    if not lack.place:
        return Failure(f"the grammar has no wording for {listed(lack.parts)}", unsayable=parts)
    having = f"with {listed(lack.parts[1:])}" if lack.parts[1:] else "by itself"
    return Failure(f"the grammar has no wording for {shown(parts[0])} {having} {lack.place}", unsayable=parts)


class _Speaker:
    def __init__(self, tables: Tables, meaning: Meaning, tree: Tree, explain: bool, effort: Effort) -> None:
        self._tables, self._meaning, self._tree, self._explain, self._effort = tables, meaning, tree, explain, effort
        self.cast = Cast(tables, meaning, tree)
        self._installed: dict[Phrase, Layout] = {}

    def results(self, mention: Sequence[int], keep: int) -> list[Result]:
        tables, top = self._tables, self.cast.phrases[0]
        ranks = Mentions(self._tree, mention).ranks if mention else None
        found: list[tuple[float, str, Result]] = []
        for layout in Arranger(tables.choosers, self.cast, ranks, keep + _SPARE, self._effort).layouts():
            if len(found) >= keep and round(layout.cost, 6) > found[keep - 1][0]:
                break
            passed = self._install(layout)
            inflector = Inflector(tables.choosers, top.words(), tables.spelling, self._effort)
            for wording in inflector.wordings(keep + _SPARE)[:keep] if inflector.is_writable else []:
                cost = layout.cost + wording.cost
                score = round(layout.penalty + wording.penalty - cost, 6)
                if result := self._result(inflector.write(wording), score, [*passed, *wording.passed]):
                    found.append((round(cost, 6), result.sentence, result))
            if len(found) > 1:
                distinct = {it[1]: it for it in sorted(found, key=lambda it: -it[0])}
                found = sorted(distinct.values(), key=itemgetter(0, 1))
        return [result for _, _, result in found]

    def _install(self, layout: Layout) -> list[Passed]:
        """Make a layout the one that the phrases have. The result is the checks that it is not certain to pass."""
        layouts = [(self.cast.phrases[0], layout)]
        passed: list[Passed] = []
        for phrase, own in layouts:
            if self._installed.get(phrase) is not own:
                self._installed[phrase] = own
                phrase.registers = own.registers
                phrase.kin = {step: kin for step, kin in phrase.kin.items() if not step.startswith("#")}
                phrase.arrange(own.items)
            layouts += own.below
            passed += own.passed
        return passed

    def _result(self, texts: list[str], score: float, passed: list[Passed]) -> Result | None:
        """None if the sentence would not be read back as these words."""
        tables, top = self._tables, self.cast.phrases[0]
        spelling, full_stop = tables.spelling, tables.choosers[top.network].full_stop
        if full_stop and not any(full_stop.hope((top, None, None)).best[:1]):
            spelling = spelling.unstopped
        sentence = spelling.join(texts)
        if "".join(texts)[-1:] in FULL_STOPS and spelling.keys(sentence) != spelling.word_keys(sentence):
            return None
        arcs = self._arcs()
        steps: tuple[Step, ...] = ()
        copies = tables.states.copies and any(rule.arc.open_value for rule, _, _ in arcs)
        if copies or self._explain:
            taken, written = self._taken(arcs), spelling.layout(texts)
            if copies and not values_read_back(taken, written, spelling):
                return None
            steps = placed(taken, written.spans) if self._explain else ()
        mention = tuple([phrase.node for rule, phrase, _ in arcs if rule.act is Act.CONCEPT])
        result = Result(sentence, self._meaning, score, mention, steps)
        if passed:
            leanings = leanings_of(passed) if self._explain else ()
            result = result._replace(confidence=confidence_of(passed), doubts=doubts_of(passed), leanings=leanings)
        if unsaid := unsaid_parts(tables.choosers, top):
            doubts = list(dict.fromkeys([silence_doubt(phrase, contrast) for phrase, contrast in unsaid]))
            confidence = round(result.confidence * doubts[0].belief, 6)
            result = result._replace(confidence=confidence, doubts=(*doubts, *result.doubts))
        return result

    def _arcs(self) -> list[tuple[Rule, Phrase, Holder | None]]:
        """Those of the installed layout, in order, each with its phrase and its word or child."""
        found: list[tuple[Rule, Phrase, Holder | None]] = []
        stack = [(self.cast.phrases[0], 0)]
        while stack:
            phrase, done = stack.pop()
            arcs = self._installed[phrase].arcs
            for at in range(done, len(arcs)):
                rule, position = arcs[at]
                filler = phrase.items[position].filler if position >= 0 else None
                found.append((rule, phrase, filler))
                if isinstance(filler, Phrase):
                    stack += (phrase, at + 1), (filler, 0)
                    break
        return found

    def _taken(self, arcs: list[tuple[Rule, Phrase, Holder | None]]) -> list[Taken]:
        push = next(it for it in self._tables.states.start.rules if it.arc.label == self.cast.phrases[0].network)
        taken = [Taken(push, 0)]
        for rule, phrase, filler in arcs:
            if filler is None or isinstance(filler, Phrase):
                taken.append(Taken(rule, phrase.node))
            else:
                said = phrase.registers[f":{rule.arc.action.link.role}"] if rule.act is Act.ATTRIBUTE else ""
                word = Word(filler.registers["text"], phrase.concept if rule.act is Act.CONCEPT else said)
                taken.append(Taken(rule, phrase.node, word, 1))
        return [*taken, Taken(push.target.rules[0], 0)]
