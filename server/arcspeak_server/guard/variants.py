"""Rewords a refused sentence as little as possible, in search of the right wording.

A yes to such a variant says exactly which word was wrong, and gives the learner the lesson that it lacked. The best
variant changes few words, escapes the blame for every no, and makes a choice that the evidence has had little chance
to show, rather than one that it has often passed over.
"""

import math
from collections.abc import Iterator, Sequence

from arcspeak_server.atn import Pair, Word
from arcspeak_server.atn.effort import Check
from arcspeak_server.guard.blame import Blame, overlap
from arcspeak_server.guard.derivations import Derivation, Deriver
from arcspeak_server.guard.evidence import Evidence
from arcspeak_server.guard.facts import SHORTEST_STEM, Facts
from arcspeak_server.text import shared_start

MOST_CHANGED, BEAM = 3, 3
"""Words changed in one variant (an article and two adjectives may have to agree anew), and variants changed further."""
MOST_FORMS = 16
"""Forms tried for one word, and other words that lend their endings."""
PER_CHANGE, PER_BLAME, PER_MISS, PER_DOUBT = 2.0, 2.7, 1.0, 1.0
"""What counts against a variant: words changed, blame kept, chances missed by its new doubts, and all its doubts."""
HOPELESS = 8.0
"""A variant that the evidence has passed over so many times is not worth a question."""
_NEVER_SURE = 1.02


def variants(evidence: Evidence, refused: Derivation, blames: Sequence[Blame], check: Check) -> list[Derivation]:
    """The likeliest first."""
    old = evidence.doubts(refused)

    def cost(variant: Derivation) -> float:
        check()
        doubts = evidence.doubts(variant)
        changes = sum(new.word != step.word for new, step in zip(variant.steps, refused.steps, strict=True))
        misses = [evidence.expected(doubt) for doubt in doubts if doubt not in old]
        if max(misses, default=0) > HOPELESS:
            return math.inf
        return (
            PER_CHANGE * changes
            - PER_BLAME * math.log(_NEVER_SURE - max((overlap(blame, doubts) for blame in blames), default=0))
            + PER_MISS * math.log1p(sum(misses))
            + PER_DOUBT * math.log1p(sum(doubts.values()))
        )

    found = {refused.pair.sentence: (-math.inf, refused)}
    beam = [refused]
    for _ in range(MOST_CHANGED):
        changed = (variant for base in beam for variant in _changed(evidence.deriver, base, refused))
        new = {it.pair.sentence: (cost(it), it) for it in changed if it.pair.sentence not in found}
        found |= new
        beam = [it for _, it in sorted(new.values(), key=lambda it: it[0])[:BEAM]]
    return [it for price, it in sorted(found.values(), key=lambda it: it[0]) if math.isfinite(price)]


def _changed(deriver: Deriver, base: Derivation, refused: Derivation) -> Iterator[Derivation]:
    """With one more word changed. A function word may also vanish into the changed word after it, as in French du."""
    spoken = [(at, step) for at, step in enumerate(base.steps) if step.word]
    for (at, step), (following, _) in zip(spoken, [*spoken[1:], (0, None)], strict=False):
        absorbed = base.steps[following].word != refused.steps[following].word and following > at
        arc = deriver.atn.networks[step.network][step.arc]
        if step.word and not arc.open_value:
            for text in _forms(deriver.facts, arc.label, step.word) + [""] * (absorbed and not step.word.meaning):
                steps = [*base.steps[:at], step._replace(word=Word(text, step.word.meaning)), *base.steps[at + 1 :]]
                sentence = deriver.atn.spelling.join([it.word.text for it in steps if it.word and it.word.text])
                yield deriver.read(Pair(sentence, base.pair.meaning), steps)


def _is_unspaced(text: str, keys: list[str]) -> bool:
    """Whether it is several letters of a script without spaces, where a learner may have cut a word wrongly."""
    return len(keys) > 1 and text.isalpha()


def _forms(facts: Facts, label: str, word: Word) -> list[str]:
    """The word's other forms; then the word less a piece, or with its ending changed as another word's is."""
    keys = facts.atn.spelling.word_keys(word.text)
    trimmed = (
        [word.text.removesuffix(keys[-1]), word.text.removeprefix(keys[0])] if _is_unspaced(word.text, keys) else []
    )
    if not facts.rivals(label):
        return [text for text in trimmed if text != word.text]
    known = facts.forms(label, word.meaning)
    found = [] if word.meaning else [text.partition(" ")[2] for text in known if " " in text and text[0].isalpha()]
    for meaning in list(facts.senses(label))[:MOST_FORMS] if word.meaning else ():
        forms = facts.forms(label, meaning)
        stem = shared_start(forms)
        for old in forms if stem >= SHORTEST_STEM and meaning != word.meaning else ():
            ending = old[stem:]
            if word.text.endswith(ending) and (ending or word.text == min(known, key=len)):
                found += [word.text.removesuffix(ending) + new[stem:] for new in forms]
    return [text for text in dict.fromkeys(known + found + trimmed) if text != word.text][:MOST_FORMS]
