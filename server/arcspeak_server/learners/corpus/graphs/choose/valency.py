"""Tests of which roles a concept must have and which it cannot: "above" needs an object, and "sleep" takes none."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from arcspeak_server.atn.choices import CONCEPT, NO, YES, Branch, Leaf, Option, Question, Test
from arcspeak_server.learners.corpus.graphs.samples import CLAUSE, Sample
from arcspeak_server.learners.corpus.graphs.settings import SETTINGS


def role_tests(network: str, samples: Sequence[Sample]) -> dict[str, Test]:
    """A noun that no lesson describes further can be described all the same. So of a term's roles, only those are
    tested that one concept alone has, and always has, as "and" does."""
    uses: Counter[str] = Counter()
    having: dict[str, Counter[str]] = defaultdict(Counter)
    for sample in samples:
        for node in (it for it in sample.nodes if it.network == network):
            links = [*(sample.nodes[child].link for child in node.children), *(link for link, _ in node.shares)]
            uses[node.concept] += 1
            for role in {link.role for link in links if not link.inverse} | (
                {node.link.role} if node.link.inverse else set()
            ):
                having[role][node.concept] += 1
    tests = {}
    for role, counts in sorted(having.items()):
        never, always = _never(counts, uses), _never(uses - counts, {it: uses[it] for it in counts})
        if (never or always) and (network == CLAUSE or (always == counts.keys() and len(counts) == 1)):
            tree = Branch(Question(CONCEPT, never), Leaf(0), Branch(Question(CONCEPT, always), Leaf(1), Leaf(2)))
            beliefs = (SETTINGS.unlikely_role, 1.0), (1.0, SETTINGS.unlikely_role), (1.0, 1.0)
            tests[role] = Test(((1.0, tree),), tuple({"": {YES: Option(yes), NO: Option(no)}} for yes, no in beliefs))
    return tests


def _never(counts: Counter[str], uses: Mapping[str, int]) -> frozenset[str]:
    """The concepts that would have done a thing by now, if they did it as often as those that do."""
    rates = [counts[concept] / count for concept, count in uses.items() if counts[concept]]
    rate, odds = (sum(rates) + 0.2) / (len(rates) + 1), (len(rates) + 0.5) / (len(uses) - len(rates) + 0.5)
    return frozenset(
        it for it, count in uses.items() if not counts[it] and odds * (1 - rate) ** count < SETTINGS.unlikely_role
    )
