"""The calls that the README and docs/api.md show, made by reflection alone."""

import json
import subprocess

import pytest

from arcspeak_server.meaning import read_penman
from tests.rig.programs import program

MEANING = "(p / red :subject (s / star :definite +))"


@pytest.mark.parametrize(
    ("method", "request_json", "sentence"),
    [
        ("Understand", {"grammar": "shapes-en", "sentence": "The star is red."}, "The star is red."),
        ("Speak", {"grammar": "shapes-fr", "meaning": {"penman": MEANING}}, "L'étoile est rouge."),
        (
            "Translate",
            {"source": "shapes-en", "target": "shapes-fr", "sentence": "The star is red."},
            "L'étoile est rouge.",
        ),
    ],
)
def test_grpcurl(server, method, request_json, sentence):
    call = ["-plaintext", "-d", json.dumps(request_json), server.address, f"arcspeak.v1.LanguageService/{method}"]
    done = subprocess.run([program("grpcurl"), *call], capture_output=True, check=True, timeout=60)
    (result,) = json.loads(done.stdout)["results"]
    assert result["sentence"] == sentence
    assert read_penman(result["meaning"]["penman"]) == read_penman(MEANING)
