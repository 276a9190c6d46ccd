"""Why a meaning has no sentence: the parts that the grammar has no words for, or else the node that fits nowhere."""

from arcspeak_server.atn.compiled.plans import Part, Value
from arcspeak_server.atn.compiled.states import Rule
from arcspeak_server.atn.compiled.tables import Tables
from arcspeak_server.atn.generate.wordings import Search
from arcspeak_server.atn.networks import Act
from arcspeak_server.atn.open_values import write_value
from arcspeak_server.atn.results import Failure
from arcspeak_server.meaning import Tree
from arcspeak_server.meaning.literals import shown
from arcspeak_server.text import first_few

_QUOTED = 10


def why_not_spoken(tables: Tables, search: Search, tree: Tree) -> Failure:
    if lacking := lacking_words(tables, search, tree):
        return Failure(f"the grammar has no wording for {listed(lacking)}", unsayable=tuple(lacking))
    node = _misfit(search, tree)
    concept, *others = map(_name, search.parts(node))
    place = "as a whole sentence"
    if node:
        link = next(link for link, child in tree.children[tree.parent[node]] if child == node)
        place = f"as the {shown(_name(((Act.ATTACH, link), '')))} of {shown(_name(search.parts(tree.parent[node])[0]))}"
    having = f"with {listed(others)}" if others else "by itself"
    message = f"the grammar has no wording for {shown(concept)} {having} {place}"
    return Failure(message, unsayable=tuple(dict.fromkeys([concept, *others])))


def lacking_words(tables: Tables, search: Search, tree: Tree) -> list[str]:
    """The parts that no arc says, wherever it may be."""
    rules: dict[int | None, list[Rule]] = {}
    for rule in tables.states.rules:
        rules.setdefault(rule.need, []).append(rule)
    parts = dict.fromkeys(part for node in tree.order for part in search.parts(node))
    lacking = [
        _name((need, value))
        for need, value in parts
        if not any(_says(tables, rule, value) for rule in rules.get(tables.states.needs.get(need), ()))
    ]
    return sorted(set(lacking))


def _says(tables: Tables, rule: Rule, value: Value) -> bool:
    if rule.act not in (Act.CONCEPT, Act.ATTRIBUTE) or not isinstance(value, str):
        return True
    if rule.arc.open_value:
        return write_value(rule.arc.open_value, value, tables.spelling) is not None
    return value == rule.arc.action.value or bool(rule.words and value in rule.words.spoken)


def _misfit(search: Search, tree: Tree) -> int:
    """Go down from the top for as long as some child was called for and never said."""
    tried: set[int] = set()
    said: set[int] = set()
    for (parent, slot), options in search.options.items():
        if slot.link:
            tried.update(search.fillers(parent, slot))
            said.update(option[2] for option in options)
    node = 0
    while failed := [child for _, child in sorted(tree.children[node]) if child in tried and child not in said]:
        node = failed[0]
    return node


def _name(part: Part) -> str:
    (act, link), value = part
    if act is Act.CONCEPT:
        return str(value)
    return f":{link.role} {value}" if act is Act.ATTRIBUTE else f":{link.label}"


def listed(names: list[str]) -> str:
    return first_few(map(shown, names), _QUOTED)
