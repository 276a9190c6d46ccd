"""A test as text, for people who want to see what was learned."""

from collections.abc import Iterator

from arcspeak_server.atn.choices import Leaf, Question, Table, Test, Tree

_SHOWN = 8


def shown_test(test: Test) -> str:
    """Its tree with the most votes, one line for each question and each leaf."""
    vote, tree = max(test.trees, key=lambda it: it[0])
    heading = [f"  ({vote:.0%} of the vote of {len(test.trees)} trees)"] * (len(test.trees) > 1)
    return "\n".join([*heading, *_lines(test, tree, "  ")])


def _lines(test: Test, tree: Tree, indent: str) -> Iterator[str]:
    while not isinstance(tree, Leaf):
        yield f"{indent}if {_question(tree.question)}:"
        yield from _lines(test, tree.yes, indent + "  ")
        tree = tree.no
    wary = [
        f"{'' if it.answer else 'not '}{_question(it.question)} ({it.risk})" for it in tree.conditions if it.risk > 0.1
    ]
    yield indent + _table(test.tables[tree.table]) + f"   [met only with {'; '.join(wary)}]" * bool(wary)


def _listed(texts: list[str]) -> str:
    return ", ".join(texts[:_SHOWN]) + f" and {len(texts) - _SHOWN} more" * (len(texts) > _SHOWN)


def _question(question: Question) -> str:
    return f"{question.register} is {_listed([value or 'empty' for value in sorted(question.values)])}"


def _table(table: Table) -> str:
    rows = [
        " or ".join(
            f"{value or 'no'}{'?' * (option.belief < 1)}" for value, option in row.items() if option.belief > 0.1
        )
        for row in table.values()
    ]
    return _listed([row for row in rows if row])
