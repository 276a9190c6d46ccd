"""Small lesson sets of the kinds that have broken parsers and generators, with their right results.

With its language declared, a case must give them. With none, or where it says `may_refuse`, a refusal will do too.
"""

import json

import pytest

from tests.rig.records import CORPORA, grammar, read, said

CASES = [
    case
    for name in ("values", "wrong-answers")
    for case in json.loads((CORPORA / f"inputs/{name}.json").read_bytes())
    if isinstance(case["lessons"][0][1], dict)
]
RUNS = [(case, language) for case in CASES for language in dict.fromkeys([case.get("language", ""), ""])]


def spaced(text):
    return text and text.replace("\xa0", " ").replace("\u202f", " ")


@pytest.mark.parametrize(("case", "language"), RUNS, ids=[f"{case['kind']} [{language}]" for case, language in RUNS])
def test_case(case, language):
    atn = grammar(case["lessons"], language=language)
    found = [(read(atn, sentence), meaning) for sentence, meaning, *_ in case.get("understand", ())]
    found += [(spaced(said(atn, meaning)), spaced(sentence)) for meaning, sentence, *_ in case.get("speak", ())]
    may_refuse = case.get("may_refuse") or not language
    assert [(got, wanted) for got, wanted in found if got != wanted and not (may_refuse and got is None)] == []
