"""A meaning as phrases of a grammar with tests: which network says each node, and which nodes are displaced."""

from math import inf

from arcspeak_server.atn.compiled.choosers import Chooser
from arcspeak_server.atn.compiled.tables import Tables
from arcspeak_server.atn.networks import Act
from arcspeak_server.atn.open_values import write_value
from arcspeak_server.atn.phrases import IN_PLACE, TOP, UNSAID, Phrase, child_slot, held_slot, holding, link_outer
from arcspeak_server.atn.routes import Routes
from arcspeak_server.atn.turns import turned_role
from arcspeak_server.meaning import Link, Meaning, Tree


class Unsayable(Exception):
    """The grammar has no way to say these parts, or else to say them together at this place."""

    def __init__(self, parts: list[str], place: str = "") -> None:
        self.parts, self.place = parts, place


class Cast:
    def __init__(self, tables: Tables, meaning: Meaning, tree: Tree) -> None:
        self._tables, self._choosers, self._meaning, self._tree = tables, tables.choosers, meaning, tree
        self.held: dict[Phrase, list[tuple[str, Phrase]]] = {}
        """For a phrase, the slots of those that it holds."""
        self.gaps: dict[Phrase, str] = {}
        """For a displaced phrase, the name under which it is held."""
        self.routes: dict[Phrase, list[tuple[Link, tuple[Link, ...]]]] = {}
        """For a phrase, how it reaches each node that it shares."""
        self.phrases = self._phrases(self._networks())
        """By node."""
        link_outer([self.phrases[node] for node in tree.order])
        if len(meaning.edges) >= len(meaning.concepts):
            self._share()

    def _lacking(self) -> list[str]:
        choosers, tree = self._choosers.values(), self._tree
        lacking = {it for it in self._meaning.concepts if not any(it in chooser.concepts for chooser in choosers)}
        for _, role, value in self._meaning.attributes:
            if not any(self._takes(chooser, role, value) for chooser in choosers):
                lacking.add(f":{role} {value}")
        for children in tree.children:
            lacking |= {
                f":{link.label}" for link, _ in children if not any(link.label in it.callees for it in choosers)
            }
        return sorted(lacking)

    def _takes(self, chooser: Chooser, role: str, value: str) -> bool:
        if (role, value) in chooser.settings:
            return True
        role = chooser.role_of(role, value)
        copies = [how for copied, how in chooser.copies.values() if copied == role]
        return any(write_value(how, value, self._tables.spelling) for how in copies)

    def _takes_all(self, chooser: Chooser, attributes: list[tuple[str, str]]) -> bool:
        is_single = len({chooser.role_of(role, value) for role, value in attributes}) == len(attributes)
        return is_single and all(self._takes(chooser, role, value) for role, value in attributes)

    def _networks(self) -> list[str]:
        """The likeliest that can call each other."""
        tree, choosers = self._tree, self._choosers
        links = {child: link for children in tree.children for link, child in children}
        weights: list[dict[str, float]] = [{} for _ in tree.order]
        for node in reversed(tree.order):
            concept, link, attributes = self._meaning.concepts[node], links.get(node, TOP), tree.attributes[node]
            roles = [child_slot(it) for it, _ in tree.children[node] + tree.shares[node]]
            if link.inverse:
                roles.append(child_slot(Link(link.role)))
            for name, chooser in choosers.items():
                if concept in chooser.concepts and (not attributes or self._takes_all(chooser, attributes)):
                    below = 0.0
                    for own, child in tree.children[node]:
                        below += _best(weights[child], chooser, own)[0]
                    if below > -inf:
                        weights[node][name] = below + chooser.usual(concept, link.label, roles)
            if not weights[node]:
                raise Unsayable(lacking) if (lacking := self._lacking()) else self.misfit(node)
        tops = [rule.arc.label for rule in self._tables.states.start.rules if rule.arc.label in weights[0]]
        if not tops:
            raise self.misfit(0)
        networks = [max(tops, key=weights[0].__getitem__)] * len(weights)
        for node in tree.order:
            for link, child in tree.children[node]:
                networks[child] = _best(weights[child], choosers[networks[node]], link)[1]
        return networks

    def misfit(self, node: int) -> Unsayable:
        tree, concepts = self._tree, self._meaning.concepts
        parts = [f":{role} {value}" for role, value in sorted(tree.attributes[node])]
        parts += sorted(f":{self._label(node, *it)}" for it in (*tree.children[node], *tree.shares[node]))
        if not node:
            return Unsayable([concepts[node], *parts], "as a whole sentence")
        link = next(link for link, child in tree.children[tree.parent[node]] if child == node)
        return Unsayable(
            [concepts[node], *parts],
            f"as the ':{self._label(tree.parent[node], link, node)}' of {concepts[tree.parent[node]]!r}",
        )

    def _label(self, node: int, link: Link, other: int) -> str:
        """As the caller wrote it."""
        concept = self._meaning.concepts[other if link.inverse else node]
        return Link(turned_role(self._tables.turns, concept, link.role), link.inverse).label

    def _phrases(self, networks: list[str]) -> list[Phrase]:
        tree = self._tree
        phrases = [Phrase(networks[node], concept, node) for node, concept in enumerate(self._meaning.concepts)]
        for node, role, value in self._meaning.attributes:
            phrases[node].registers[f":{self._choosers[networks[node]].role_of(role, value)}"] = value
        for node in tree.order:
            parent = phrases[node]
            for link, below in tree.children[node]:
                child = phrases[below]
                placing = self._placing(parent, link, child)
                holder = holding(parent, link, placing) if placing else None
                parent.adopt(link, child, holder[0] if holder else None)
                if holder:
                    child.registers["placing"], self.gaps[child] = placing, holder[1]
                    self.held.setdefault(holder[0], []).append((held_slot(holder[1]), child))
        return phrases

    def _placing(self, parent: Phrase, link: Link, child: Phrase) -> str:
        """Where the child is held, if it is. Whether it is said at all is left to be chosen with its words."""
        chooser = self._choosers[child.network]
        if not (chooser.placing and chooser.displaces):
            return IN_PLACE
        child.registers["link"], child.kin["^"] = link.label, parent
        return next((it for it in chooser.placing.hope((child, None, None)).best if it != UNSAID), IN_PLACE)

    def _share(self) -> None:
        routes = Routes(self._tree)
        for phrase in self.phrases:
            known = [rule.arc.action for rule in self._choosers[phrase.network].rules if rule.act is Act.SHARE]
            for link, other in self._tree.shares[phrase.node]:
                fitting = (
                    it.route for it in known if it.link == link and routes.follow(phrase.node, it.route) == other
                )
                if (route := next(fitting, None)) is None:
                    raise self.misfit(phrase.node)
                phrase.share(link, route)
                self.routes.setdefault(phrase, []).append((link, route))


def _best(weights: dict[str, float], caller: Chooser, link: Link) -> tuple[float, str]:
    best = -inf, ""
    for name in caller.callees.get(link.label, []):
        if name in weights and (weights[name], name) > best:
            best = weights[name], name
    return best
