"""An outline as phrases, with the checks that they must pass. Their attributes are still open."""

from collections.abc import Mapping

from arcspeak_server.atn.compiled.choosers import Check, Chooser, Topic
from arcspeak_server.atn.compiled.deciders import Bindings, Holders
from arcspeak_server.atn.compiled.lexicon import Entry
from arcspeak_server.atn.compiled.partials import OPEN
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.networks import Act, Action
from arcspeak_server.atn.parse.outlines import Outline
from arcspeak_server.atn.phrases import (
    AT_TOP,
    UNSAID,
    Holder,
    Item,
    Phrase,
    holding,
    link_outer,
    member_role,
    word_registers,
)
from arcspeak_server.atn.routes import Routes
from arcspeak_server.atn.steps import Taken
from arcspeak_server.meaning import Edge, Link, Meaning, unfold


class Draft:
    """`is_whole` is false if its holds, gaps or shares lead nowhere."""

    def __init__(self, outline: Outline, choosers: Mapping[str, Chooser]) -> None:
        self._choosers = choosers
        self.phrases: list[Phrase] = []
        self.outlines: list[Outline] = []
        """By node."""
        self.mention: list[int] = []
        self.entries: list[Entry] = []
        self.words: list[Holder] = []
        """These two are in the order of the sentence."""
        self.untested: set[Holder] = set()
        """Words that only stand in for those to be chosen."""
        self._positions: dict[Holder, int] = {}
        self._steps: list[tuple[Rule, int, Entry | None]] = []
        self._edges: list[Edge] = []
        self._holds: dict[tuple[Phrase, str], Phrase] = {}
        self._gaps: list[tuple[Phrase, Action]] = []
        self._shares: list[tuple[Phrase, Action]] = []
        self._callers: dict[Phrase, Phrase] = {}
        self._build(outline)
        self.is_whole = self._fill_gaps() and self._fill_shares()
        if self.is_whole:
            link_outer(self.phrases[0].walk() if self._gaps else self.phrases)
            for phrase in self.phrases:
                phrase.arrange(phrase.items)

    def _new(self, outline: Outline) -> Phrase:
        phrase = Phrase(outline.network, outline.concept, len(self.phrases))
        phrase.registers.update(self._choosers[outline.network].open_attributes)
        self.phrases.append(phrase)
        self.outlines.append(outline)
        return phrase

    def _join(self, parent: Phrase, link: Link, other: int) -> None:
        self._edges.append((other, link.role, parent.node) if link.inverse else (parent.node, link.role, other))

    def _build(self, top: Outline) -> None:
        stack = [(self._new(top), 0)]
        while stack:
            phrase, done = stack.pop()
            outline = self.outlines[phrase.node]
            for at in range(done, len(outline.rules)):
                rule, filler = outline.rules[at], outline.fillers[at]
                if rule.act is Act.CONCEPT:
                    self.mention.append(phrase.node)
                if isinstance(filler, Entry):
                    self._say(phrase, rule, filler)
                    continue
                self._steps.append((rule, phrase.node, None))
                if filler is not None:
                    stack.append((phrase, at + 1))
                    stack.append((self._call(phrase, rule, filler), 0))
                    break
                if rule.need and rule.act is not Act.CONCEPT:
                    self._jump(phrase, rule)

    def _say(self, phrase: Phrase, rule: Rule, entry: Entry) -> None:
        word = Holder(word_registers(entry.text, rule.slot))
        self._steps.append((rule, phrase.node, entry))
        self._positions[word] = len(self.words)
        self.entries.append(entry)
        self.words.append(word)
        phrase.items.append(Item(rule.slot, word))
        if rule.act is Act.ATTRIBUTE:
            phrase.registers[f":{rule.arc.action.link.role}"] = entry.meaning

    def _call(self, phrase: Phrase, rule: Rule, outline: Outline) -> Phrase:
        child, action = self._new(outline), rule.arc.action
        self._callers[child] = phrase
        phrase.items.append(Item(rule.slot, child))
        if rule.act is Act.HOLD:
            self._holds[phrase, action.value] = child
        else:
            phrase.adopt(action.link, child)
            self._join(phrase, action.link, child.node)
        return child

    def _jump(self, phrase: Phrase, rule: Rule) -> None:
        action = rule.arc.action
        if rule.act is Act.IMPLY:
            child = self._new(Outline(0.0, rule.arc.label, action.value, (), ()))
            child.registers["placing"] = UNSAID
            phrase.adopt(action.link, child)
            self._join(phrase, action.link, child.node)
        elif rule.act in (Act.GAP, Act.SHARE):
            (self._gaps if rule.act is Act.GAP else self._shares).append((phrase, action))

    def _fill_gaps(self) -> bool:
        for phrase, (_, link, name, _) in self._gaps:
            holder, levels = phrase, 1
            while (holder, name) not in self._holds:
                holder, levels = self._callers[holder], levels + 1
            held, placing = self._holds[holder, name], AT_TOP if name == AT_TOP else str(levels)
            if held is phrase or held in phrase.above() or holding(phrase, link, placing) != (holder, name):
                return False
            held.registers["placing"] = placing
            phrase.adopt(link, held, holder)
            self._join(phrase, link, held.node)
        return len(self.phrases[0].walk()) == len(self.phrases) if self._gaps else True

    def _fill_shares(self) -> bool:
        if not self._shares:
            return True
        tree = unfold(Meaning(tuple([it.concept for it in self.phrases]), tuple(self._edges)))
        routes = Routes(tree)
        for phrase, (_, link, _, route) in sorted(self._shares, key=lambda it: routes.depths[it[0].node]):
            other = routes.follow(phrase.node, route)
            if other is None:
                return False
            tree.shares[phrase.node].append((link, other))
            phrase.share(link, route)
            self._join(phrase, link, other)
        return True

    def taken(self) -> list[Taken]:
        return [Taken(rule, node, it.word, it.width) if it else Taken(rule, node) for rule, node, it in self._steps]

    def meaning(self, bindings: Bindings) -> Meaning:
        attributes = []
        for phrase in self.phrases:
            for name in self._choosers[phrase.network].attribute_registers:
                value = phrase.registers.get(name, "")
                if value := bindings[phrase, name] if value is OPEN else value:
                    attributes.append((phrase.node, name[1:].removesuffix(member_role("", value)), value))
        return Meaning(tuple([it.concept for it in self.phrases]), tuple(self._edges), tuple(attributes))

    def around(self, phrase: Phrase, word: Holder) -> Holders:
        """A word's phrase, and the words before and after it."""
        at, words = self._positions[word], self.words
        return phrase, words[at - 1] if at else None, words[at + 1] if at + 1 < len(words) else None

    def tested_words(self, phrase: Phrase) -> list[str]:
        """For each item, its text if it is a word with a test, or else `OPEN`."""
        tests, untested = self._choosers[phrase.network].words, self.untested
        return [it.registers["text"] if slot in tests and it not in untested else OPEN for slot, it in phrase.items]

    def checks(self) -> list[Check]:
        """Children before parents."""
        return [check for phrase in reversed(self.phrases) for check in self.checks_on(phrase)]

    def checks_on(self, phrase: Phrase) -> list[Check]:
        """Its attributes come last, when its words have narrowed them."""
        chooser = self._choosers[phrase.network]
        checks = chooser.role_checks(phrase) + chooser.structure_checks(phrase)
        for slot, word in phrase.items:
            if slot in chooser.words and word not in self.untested:
                text = word.registers["text"]
                checks.append(Check(Topic.WORD, (slot,), chooser.words[slot], self.around(phrase, word), text))
        for role, decider in chooser.attributes.items():
            if phrase.registers[f":{role}"] is OPEN:
                checks.append(Check(Topic.ATTRIBUTE, (role,), decider, (phrase, None, None), OPEN))
        return checks
