"""show: the text, and the drawings as Graphviz really makes them."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"


def drawn(run, *arguments):
    assert run("show", *arguments, "--output", "it.svg").status == 0
    return ElementTree.parse("it.svg")


def texts(picture):
    return [text.text for text in picture.iter(f"{SVG}text")]


def test_a_grammar_is_drawn_in_each_format(run):
    assert {"START", "NP", "“the | a”", ":subject"} <= set(texts(drawn(run, "las-en")))
    for name, start in (("it.PNG", b"\x89PNG"), ("it.dot", b"digraph")):
        run("show", "las-en", "--network", "NP", "--output", name)
        assert Path(name).read_bytes().startswith(start)


def test_a_path_marks_only_the_networks_that_it_takes(run):
    picture = drawn(run, "las-en", "--sentence", "The square is red")
    assert "NP" in texts(picture) and "CLAUSE-above" not in texts(picture)
    assert any("marked" in group.get("class", "") for group in picture.iter(f"{SVG}g"))
    assert run("show", "las-en", "--sentence", "The zorp is red").status == 1


@pytest.mark.parametrize(
    ("grammar", "sentence", "notation", "labels"),
    [
        ("las-en", "The square is above the circle", "graph", {"above", ":object"}),
        ("las-en", "The square is above the circle", "ham", {"S", "P", "R", "O", "W", "above"}),
        ("synner-en", "The girl hit the boy with her hand", "cd", {"PROPEL", "girl1", "⇔", "O"}),
    ],
)
def test_meanings_are_drawn(run, grammar, sentence, notation, labels):
    assert labels <= {text.strip() for text in texts(drawn(run, grammar, "--sentence", sentence, "--as", notation))}


def test_a_change_shows_only_what_is_new(run, pets):
    run("add", pets, "the owl sees the cat", "(v / see :agent (a / owl) :patient (b / cat))")
    text = run("show", pets, "--changes").out
    assert "+owl" in text and "+cat" not in text and "chases" not in text


@pytest.mark.parametrize("text", ['<b>x</b> &amp; "y" ]]>', r"\N \G a\\b", "> ]; x -> y [label=<z"])
@pytest.mark.parametrize("notation", ["graph", "ham"])
def test_users_text_stays_text_in_a_drawing(run, text, notation):
    quoted = text.replace("\\", "\\\\").replace('"', '\\"')
    assert text in texts(drawn(run, "las-en", "--meaning", f'(x / "{quoted}")', "--as", notation))


def test_wrong_calls_name_their_cause(run, monkeypatch):
    assert "START" in run("show", "las-en", "--network", "nope").err
    assert ".svg" in run("show", "las-en", "--output", "it.jpg").err
    assert "dictionary" in run("show", "las-en", "--meaning", "(x / square)", "--as", "cd").err
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert "`draw` extra" in run("show", "las-en", "--output", "it.svg").err
    assert not Path("it.svg").exists()


def test_the_tests_of_a_graph_grammar_are_printed(run):
    everything, clause = (run("show", "everyday-fr", "--tests", *it).out for it in ([], ["--network", "clause"]))
    assert clause in everything and "term: " in everything and "term: " not in clause
    assert "if :polarity is -:" in clause.partition("whether to say “ne”")[2].partition("clause: ")[0]
    assert "--tests" in run("show", "everyday-fr").out
    assert "has no tests" in run("show", "las-en", "--tests").err
    assert "those that do are" in run("show", "everyday-fr", "--tests", "--network", "nope").err
