"""Rewords a refused sentence as little as possible, in search of the right wording.

A yes to such a variant says exactly which word was wrong, and gives the learner the lesson that it lacked.
"""

from collections.abc import Callable, Iterator
from os.path import commonprefix

from arcspeak_server.atn import Pair, Word
from arcspeak_server.guard.derivations import Derivation, Deriver
from arcspeak_server.guard.facts import SHORTEST_STEM, Facts

MOST_CHANGED = 3
"""Words changed in one variant: an article and two adjectives may all have to agree anew."""
BEAM = 3
"""Variants that are changed further."""
MOST_FORMS = 16
"""Forms tried for one word, and other words that lend their endings."""


def variants(deriver: Deriver, refused: Derivation, doubt: Callable[[Derivation], float]) -> list[Derivation]:
    """Those with the least `doubt` first."""
    found = {refused.pair.sentence: (0.0, refused)}
    beam = [refused]
    for _ in range(MOST_CHANGED):
        new = {it.pair.sentence: it for base in beam for it in _changed(deriver, base) if it.pair.sentence not in found}
        found |= {sentence: (doubt(it), it) for sentence, it in new.items()}
        beam = [new[sentence] for sentence in sorted(new, key=lambda it: found[it][0])[:BEAM]]
    del found[refused.pair.sentence]
    return [it for _, it in sorted(found.values(), key=lambda it: it[0])]


def _changed(deriver: Deriver, base: Derivation) -> Iterator[Derivation]:
    for at, step in enumerate(base.steps):
        arc = deriver.atn.networks[step.network][step.arc]
        if step.word and not arc.open_value:
            for text in _forms(deriver.facts, arc.label, step.word):
                steps = [*base.steps[:at], step._replace(word=Word(text, step.word.meaning)), *base.steps[at + 1 :]]
                sentence = deriver.atn.spelling.join([it.word.text for it in steps if it.word and it.word.text])
                yield deriver.read(Pair(sentence, base.pair.meaning), steps)


def _forms(facts: Facts, label: str, word: Word) -> list[str]:
    """The word's other forms, then those made by changing its ending as another word of the class changes."""
    found = dict.fromkeys(facts.forms(label, word.meaning))
    for meaning in list(facts.senses(label))[:MOST_FORMS] if word.meaning else ():
        forms = facts.forms(label, meaning)
        stem = len(commonprefix(forms))
        for old in forms if stem >= SHORTEST_STEM and meaning != word.meaning else ():
            if word.text.endswith(old[stem:]) and (old[stem:] or len(found) == 1):
                found |= dict.fromkeys(word.text.removesuffix(old[stem:]) + new[stem:] for new in forms)
    return [text for text in found if text != word.text][:MOST_FORMS]
