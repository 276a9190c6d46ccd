"""Why a sentence has no parse: its unknown words, or else how far it got and what could have come there."""

from arcspeak_server.atn.compiled.configurations import Configuration
from arcspeak_server.atn.compiled.lexicon import ANY_TOKEN, NUMBER_BIT
from arcspeak_server.atn.compiled.moves import Column
from arcspeak_server.atn.compiled.tables import Tables
from arcspeak_server.atn.effort import Effort
from arcspeak_server.atn.parse.chart import Chart, is_whole
from arcspeak_server.atn.parse.naming import Naming
from arcspeak_server.atn.results import Failure
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import Token

MAX_EXPECTED = 50
_QUOTED = 8
"""Of those, how many the message lists."""


def why_not_understood(tables: Tables, sentence: str, reached: int, effort: Effort) -> Failure:
    tokens = tables.spelling.tokens(sentence)
    if not tokens:
        return Failure("the sentence has no words")
    position = tokens[reached].start if reached < len(tokens) else tokens[-1].end
    words, others = _expected(tables, sentence, [token.key for token in tokens[:reached]], effort)
    expected = (*others, *words)[:MAX_EXPECTED]
    if unknown := _unknown(tables, sentence, tokens[reached:]):
        message = f"unknown word{'s' * (len(unknown) > 1)}: {', '.join(map(shown, unknown))}"
        return Failure(message, unknown, position, expected)
    if reached < len(tokens) and any(tables.spelling.word_keys(word) == [tokens[reached].key] for word in words):
        place = f"before {shown(tokens[reached + 1].text)}" if reached + 1 < len(tokens) else "last"
        message = f"{shown(tokens[reached].text)} cannot come {place}, at character {position + 1}"
        return Failure(message, (), position, expected)
    if reached < len(tokens):
        message = f"{shown(tokens[reached].text)} cannot come at character {position + 1}"
    else:
        message = "the sentence ends too soon"
    return Failure(message + expecting([*others, *words]), (), position, expected)


def expecting(expected: list[str], has_more: bool = False) -> str:
    """The end of a message. What is no word is in brackets, as "(a number)" is."""
    others = [it for it in expected if it[0] == "(" and it[1:]]
    words = [it for it in expected if it not in others]
    choices = ", ".join([*map(shown, words[:_QUOTED]), *others])
    more = " or more" if has_more else f" or {len(words) - _QUOTED} more" * (len(words) > _QUOTED)
    return f"; expected {choices}{more}" if choices else ""


def _unknown(tables: Tables, sentence: str, tokens: list[Token]) -> tuple[str, ...]:
    """Tokens that touch are named as one word."""
    numbers = any(rule.classes == NUMBER_BIT for rule in tables.states.rules)
    spans: list[tuple[int, int]] = []

    def is_number(key: str) -> bool:
        return key.isdecimal() or bool(tables.spelling.language and tables.spelling.numbers.read(key))

    for key, _, start, end in tokens:
        if key in tables.lexicon.vocabulary or key in tables.rote.vocabulary or (numbers and is_number(key)):
            continue
        if any(key in directory.tokens for directory in tables.directories):
            continue
        joined = spans and spans[-1][1] == start and sentence[start - 1 : start + 1].isalnum()
        spans.append((spans.pop()[0] if joined else start, end))
    return tuple(dict.fromkeys(sentence[start:end] for start, end in spans))


def _expected(tables: Tables, sentence: str, keys: list[str], effort: Effort) -> tuple[list[str], list[str]]:
    """The words that could follow these keys, likeliest first and marks last, and what else could."""
    table = tables.columns.table(ANY_TOKEN)
    chart = Chart(sentence, keys, [*Naming(tables, keys).columns[:-1], Column(table, [])], tables.spelling, effort)
    chart.parse(tables.starts[0])
    queue: list[Configuration] = list(dict.fromkeys(configuration for (configuration, _), _ in chart.agenda))
    costs: dict[str, int] = {}
    others = {"(the end)"} if any(is_whole(item) for item, _ in chart.agenda) else set()
    for before in dict.fromkeys(before for start in queue for before, _, _ in table.runs(start)):
        for rule in before.state.rules:
            if rule.arc.open_value and tables.configurations.after(before, rule):
                others.add("(a number)" if rule.classes == NUMBER_BIT else "(any text)")
            for registers, entries in rule.words.by_registers.items() if rule.words else ():
                if tables.configurations.after(before, rule, registers):
                    costs |= entries
    return sorted(costs, key=lambda it: (not any(map(str.isalnum, it)), costs[it])), sorted(others)
