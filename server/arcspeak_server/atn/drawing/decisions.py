"""A grammar's tests as text, for people who want to see what was learned."""

from collections.abc import Iterator, Mapping

from arcspeak_server.atn.choices import YES, Choices, Condition, Leaf, Question, Test, Tree
from arcspeak_server.text import first_few

_SHOWN = 8
_NOTABLE = 0.1
"""A smaller risk or belief is left out."""


def decision_lines(choices: Mapping[str, Choices], features: Mapping[str, Test]) -> list[str]:
    """Each test under its name: what verdicts have ruled, and then the tree with the most votes."""
    tests = dict(features)
    for network, own in choices.items():
        tests |= {f"{network}: the values of :{role}": it for role, it in own.attributes.items()}
        tests |= {f"{network}: whether it has :{role}": it for role, it in own.roles.items()}
        tests |= {f"{network}: where it is said": own.placing} if own.placing else {}
        tests |= {f"{network}: whether to say {slot}": it for slot, it in own.presence.items()}
        tests |= {f"{network}: whether {one} comes before {other}": it for (one, other), it in own.order.items()}
        tests |= {f"{network}: the word for {slot}": it for slot, it in own.words.items()}
    return [line for name, test in tests.items() for line in (name, *_test_lines(test))]


def _test_lines(test: Test) -> Iterator[str]:
    for ruling in test.rulings:
        conditions = " and ".join(map(_condition, ruling.conditions))
        yield f"  by a verdict, if {conditions}:" if conditions else "  by a verdict:"
        yield f"    {_table(test, ruling)}"
    vote, tree = max(test.trees, key=lambda it: it[0])
    if len(test.trees) > 1:
        yield f"  ({vote:.0%} of the vote of {len(test.trees)} trees)"
    yield from _tree_lines(test, tree, "  ")


def _tree_lines(test: Test, tree: Tree, indent: str) -> Iterator[str]:
    while not isinstance(tree, Leaf):
        if tree.question.values or tree.question.perhaps:
            yield f"{indent}if {_question(tree.question)}:"
            yield from _tree_lines(test, tree.yes, indent + "  ")
        tree = tree.no
    wary = [_condition(it) for it in tree.conditions if it.risk > _NOTABLE]
    yield indent + _table(test, tree) + f"   [met only where {'; '.join(wary)}]" * bool(wary)


def _condition(condition: Condition) -> str:
    return _question(condition.question, condition.answer)


def _question(question: Question, answer: bool = True) -> str:
    if question.values == {YES}:
        return "not " * (not answer) + str(question.register)
    certain = [value or "empty" for value in sorted(question.values)]
    values = first_few(certain or [f"{value}?" for value, _ in question.perhaps], _SHOWN)
    return f"{question.register} {'is' if answer else 'is not'} {values}"


def _table(test: Test, leaf: Leaf) -> str:
    is_yes_or_no = any(YES in row for table in test.tables for row in table.values())
    empty = "no" if is_yes_or_no else "nothing"
    rows = [
        " or ".join(
            f"{value or empty}{'?' * (option.belief < 1)}" for value, option in row.items() if option.belief > _NOTABLE
        )
        for row in test.tables[leaf.table].values()
    ]
    return first_few([row for row in rows if row], _SHOWN) or "(not known)"
