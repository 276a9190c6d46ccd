"""Random small ATNs, and their languages found by brute force. Shares no code with the parser or the generator.

Every call picks one value for each register, and every path is followed up to a number of arcs.
"""

from itertools import product

from arcspeak_server.atn import Act, Action, Arc, Atn, Kind, Lookahead, Word
from arcspeak_server.meaning import Link, Meaning

REGISTERS = ("g", "n")
VALUES = ("1", "2")


def random_atn(rng, cyclic):
    """Without `cyclic`, arcs and calls only lead onward, so the language is finite."""
    names = ["A", "B", "C"]

    def tests(chance):
        return tuple((name, frozenset([rng.choice(VALUES)])) for name in REGISTERS if rng.random() < chance)

    def weight():
        return rng.choice([0, 0, -1, -0.5, -2.25])

    def random_word(meanings):
        looks = (Lookahead(frozenset(rng.choice(["a", "ab", [""]])), rng.random() < 0.5),) * (rng.random() < 0.15)
        text = rng.choice(["a", "b", "c", "d", "a b", ""])
        return Word(text, rng.choice(meanings), tests(0.2), looks, weight(), spoken=rng.random() > 0.1)

    def random_arc(name, source, target, act):
        link = Link(rng.choice("rs"), rng.random() < 0.2)
        fields = {"registers": tests(0.1), "weight": weight()}
        callees = names if cyclic else names[names.index(name) + 1 :]
        if act in (Act.ATTACH, Act.HOLD, None) and callees:
            agrees = tuple(zip(REGISTERS, rng.sample(REGISTERS, 2), strict=True))[: rng.randrange(3)]
            action = Action(act, link, "h" * (act is Act.HOLD)) if act else Action()
            return Arc(
                source, Kind.PUSH, target, rng.choice(callees), action, sends=tests(0.1), agrees=agrees, **fields
            )
        if act is Act.GAP:
            return Arc(source, Kind.JUMP, target, action=Action(act, link, "h"), **fields)
        act = act if act in (Act.CONCEPT, Act.ATTRIBUTE) else Act.NONE
        action = Action(act, Link("k" * (act is Act.ATTRIBUTE)), "" if act is Act.NONE else "x")
        if rng.random() < 0.25:
            return Arc(source, Kind.JUMP, target, action=action, **fields)
        label = "F" if act is Act.NONE else rng.choice("MN")
        return Arc(source, Kind.WORD, target, label, action, biases={"y": weight()}, **fields)

    def network(name):
        acts = [Act.ATTACH, Act.ATTACH, Act.ATTRIBUTE, None]
        naming, one, other = rng.sample(range(3), 3)
        arcs = [Arc(3, Kind.POP), Arc(rng.randrange(4), Kind.POP, registers=tests(0.2))]
        arcs.append(random_arc(name, naming, naming + 1, Act.CONCEPT))
        for state, displacing in (one, Act.HOLD), (other, Act.GAP):
            plain = Arc(state, Kind.JUMP, state + 1)
            arcs.append(random_arc(name, state, state + 1, Act.NONE) if rng.random() < 0.3 else plain)
            if holds and rng.random() < (0.8 if name == "A" else 0.4):
                arcs.append(random_arc(name, state, state + 1, displacing))
        for state in rng.choices([one, other, one, other, naming], k=rng.randrange(2 if name == "C" else 4)):
            target = rng.randrange(4) if cyclic and rng.random() < 0.4 else state + 1
            arcs.append(random_arc(name, state, target, rng.choice(acts)))
        return tuple(arcs)

    holds = rng.random() < 0.5
    classes = {"F": [""], "M": ["x", "y", ""], "N": ["y", "z"]}
    words = {name: tuple(random_word(meanings) for _ in range(2)) for name, meanings in classes.items()}
    return Atn("A", {name: network(name) for name in names}, words)


def language(atn, most_arcs):
    """For each sentence and meaning, the best score as it is understood and as it is spoken (None if it never is)."""
    paths = {}

    def walk(name, state, values, budget):
        key = name, state, values, budget
        if key not in paths:
            paths[key] = set(follow(*key)) if budget > 0 else set()
            if len(paths[key]) > 2000:
                raise OverflowError
        return paths[key]

    def follow(name, state, values, budget):
        for index, arc in enumerate(atn.networks[name]):
            if arc.source == state and _allows(arc.registers, values):
                if arc.kind is Kind.POP:
                    yield 1, ((name, index, None),)
                    continue
                for used, taken in take(arc, values, budget - 1):
                    for more, rest in walk(name, arc.target, values, budget - 1 - used):
                        yield 1 + used + more, ((name, index, taken), *rest)

    def take(arc, values, budget):
        if arc.kind is Kind.JUMP:
            return [(0, None)]
        if arc.kind is Kind.WORD:
            return [(0, word) for word in atn.classes[arc.label] if _allows(word.registers, values)]
        return {
            path
            for theirs in product(VALUES, repeat=2)
            if _allows(arc.sends, theirs)
            and all(values[REGISTERS.index(one)] == theirs[REGISTERS.index(other)] for one, other in arc.agrees)
            for path in walk(arc.label, 0, theirs, budget - 1)
        }

    found = {}
    for _, path in {path for values in product(VALUES, repeat=2) for path in walk(atn.start, 0, values, most_arcs)}:
        derivation = _Derivation(atn, path)
        if pair := derivation.pair():
            understood, spoken = found.get(pair, (derivation.score, None))
            if all(word.spoken for word in derivation.words):
                spoken = derivation.score if spoken is None else max(spoken, derivation.score)
            found[pair] = max(understood, derivation.score), spoken
    return found


def _allows(tests, values):
    return all(values[REGISTERS.index(name)] in allowed for name, allowed in tests)


class _Derivation:
    def __init__(self, atn, path):
        self.atn, self.score = atn, 0.0
        self.concepts, self.edges, self.attributes, self.words = [[]], [], [], []
        self.holds, self.gaps = [], []
        self.run(path, 0, [])

    def run(self, path, node, scopes):
        scopes = [[], *scopes]
        for name, index, taken in path:
            arc = self.atn.networks[name][index]
            act, link, value, _ = arc.action
            self.score += arc.weight
            if arc.kind is Kind.WORD:
                self.words.append(taken)
                self.score += taken.weight + arc.biases.get(taken.meaning, 0)
                value = taken.meaning or value
            if act is Act.CONCEPT:
                self.concepts[node].append(value)
            elif act is Act.ATTRIBUTE:
                self.attributes.append((node, link.role, value))
            elif act is Act.GAP:
                self.gaps.append((node, link, scopes))
            elif act is not Act.NONE:
                child = len(self.concepts)
                self.concepts.append([])
                if act is Act.HOLD:
                    scopes[0].append(child)
                    self.holds.append(child)
                else:
                    self.edges.append((node, link, child))
                self.run(taken, child, scopes)
            elif arc.kind is Kind.PUSH:
                self.run(taken, node, scopes)

    def pair(self):
        filled = [(node, link, next((scope[0] for scope in scopes if scope), -1)) for node, link, scopes in self.gaps]
        if sorted(child for _, _, child in filled) != self.holds or any(len(it) != 1 for it in self.concepts):
            return None
        links, reached = self.edges + filled, [0]
        for node in reached:
            reached += [child for parent, _, child in links if parent == node]
        if len(reached) != len(self.concepts) or not self.looks_pass():
            return None
        edges = [(child, role, node) if inverse else (node, role, child) for node, (role, inverse), child in links]
        meaning = Meaning(tuple(it for (it,) in self.concepts), tuple(edges), tuple(self.attributes))
        return " ".join(word.text for word in self.words if word.text), meaning

    def looks_pass(self):
        for place, word in enumerate(self.words, 1):
            following = "".join(later.text for later in self.words[place:])[:1]
            if any((following in beginnings) != wanted for beginnings, wanted in word.lookaheads):
                return False
        return True
