"""A sentence that is cut short, or has a word that the cuts misplaced, is read as it is meant or refused."""

import pytest

from tests.rig.records import read, written


@pytest.mark.parametrize(
    ("name", "sentence", "meaning"),
    [
        ("clinic-cs", "objednej psa na", None),
        ("clinic-cs", "objednej psa", {"intent": "book", "animal": "dog"}),
        ("servers-en", "get warnings from", None),
        ("bar-es", "me pones un", None),
        ("hours-fr", "ajoute deux", None),
        ("hours-fr", "ajoute 2 heures 20", {"intent": "log", "minutes": 140}),
        ("photos-en", "make it darker", {"steps": [{"op": "decrease", "setting": "brightness"}]}),
        ("photos-en", "turn the photo 3 degrees", {"steps": [{"op": "rotate", "degrees": 3}]}),
        ("flowers-de", "sind Sonnenblumen vorrätig?", {"intent": "stock", "flower": "sunflower"}),
    ],
)
def test_reading(name, sentence, meaning):
    assert read(written(name), sentence) == meaning
