"""Whether the open values of a sentence would be read back as they were meant."""

from arcspeak_server.atn.open_values import read_value
from arcspeak_server.atn.steps import Taken
from arcspeak_server.text import Layout, Spelling


def values_read_back(taken: list[Taken], layout: Layout, spelling: Spelling) -> bool:
    """An open value is changed if it takes the sentence's capital, or runs into what stands beside it."""
    tokens = spelling.tokens(layout.sentence)
    starts, ends = {token.start for token in tokens}, {token.end for token in tokens}
    for (rule, _, word, _), (start, end) in zip([it for it in taken if it.width], layout.spans, strict=True):
        if word and (value := rule.arc.open_value) and value.rule is None:
            read = read_value(value, layout.sentence[start:end], spelling)
            if read != word.meaning or start not in starts or end not in ends:
                return False
    return True
