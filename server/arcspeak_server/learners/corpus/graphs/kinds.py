"""Classes of concepts by how the lessons' meanings use them, such as the pronouns or the verbs that take a clause."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from arcspeak_server.learners.corpus.graphs.decisions.likeness import usage_classes
from arcspeak_server.learners.corpus.graphs.samples import Sample


def concept_classes(samples: Sequence[Sample]) -> list[frozenset[str]]:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for sample in samples:
        for node in sample.nodes:
            links = {f"has {sample.nodes[child].link.label}" for child in node.children}
            attributes = {f":{role}" for role, _ in node.attributes}
            uses[node.concept].update({"", node.network, f"as {node.link.label}", *links, *attributes})
    return usage_classes(uses)
