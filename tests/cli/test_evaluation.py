"""evaluate, on lessons whose scores are known."""


def sees(one, other):
    return f"(z / see :patient (y / {other}) :agent (x / {one}))"


def test_wrong_answers_are_told_from_refusals_and_scored_by_case(run, pets, lesson_file):
    tests = [
        {"sentence": "the cat sees the dog", "meaning": sees("cat", "dog"), "case": "right"},
        {"sentence": "the cat sees the dog", "meaning": sees("dog", "cat"), "case": "swapped"},
        {"sentence": "the owl sees the dog", "meaning": sees("owl", "dog"), "case": "unknown"},
        {"sentence": "a cat sees a fox", "meaning": sees("cat", "fox"), "also": ["the cat sees the fox"]},
        {"sentence": "the fox sees the cat", "meaning": sees("cat", "fox"), "readings": [sees("fox", "cat")]},
    ]
    path = lesson_file(tests, "test.jsonl")
    (scores,) = run("evaluate", pets, path, "--json").records
    assert scores["understand"] == {"accuracy": 0.4, "right": 2, "wrong": 1, "refused": 2}
    assert scores["speak"] == {"accuracy": 0.4, "right": 2, "wrong": 2, "refused": 1}
    assert scores["round_trip"] == {"accuracy": 0.8, "right": 4, "wrong": 0, "refused": 1}
    by_case = {case: it["understand"]["accuracy"] for case, it in scores["cases"].items()}
    assert by_case == {"right": 1, "swapped": 0, "unknown": 0}
    assert [it["line"] for it in scores["failures"] if it["task"] == "understand"] == [2, 3, 4]
    text = run("evaluate", pets, path, "--failures", 2).out
    assert "40.0%" in text and "line 3: the owl sees the dog" in text and "2 more lessons failed" in text


def test_lenient_is_scored_on_request(run, pets, lesson_file):
    path = lesson_file([("now the cat sees the dog", sees("cat", "dog"))], "test.jsonl")
    scores = [run("evaluate", pets, path, "--json", *flags).records[0] for flags in ([], ["--lenient"])]
    assert [it["understand"]["right"] for it in scores] == [0, 1]


def test_cross_validation_holds_each_lesson_out_and_changes_nothing(run, pets):
    run("add", pets, "the owl sees the dog", sees("owl", "dog"))
    run("add", pets, "wolf", "wolf")
    before = run("list").out
    (scores,) = run("evaluate", pets, "--folds", 4, "--json").records
    assert (scores["folds"], scores["lessons"]) == (4, 12)
    assert {it["sentence"] for it in scores["failures"]} == {"the owl sees the dog"}
    assert run("list").out == before
    assert run("evaluate", pets, "--folds", 50).status == 2


def test_lessons_with_events_are_scored_by_the_grammars_dictionary(run, lesson_file):
    lessons = [{**it, "meaning": None} for it in run("lessons", "synner-en", "--json").records]
    assert run("evaluate", "synner-en", lesson_file(lessons), "--json").records[0]["understand"]["right"] == 15


def test_gates_set_the_exit_status(run, pets, lesson_file):
    tests = [
        ("the cat sees the dog", sees("cat", "dog")),
        ("a cat sees a fox", sees("cat", "fox")),
        ("the owl sings", None),
        ("the dog sees the cat", None),
    ]
    path = lesson_file(tests, "test.jsonl")
    for flags, status in {
        "": 0,
        "--max-wrong 0": 1,
        "--max-wrong 1 --min-right 50%": 0,
        "--max-wrong 1 --min-right 50.1": 1,
        "--task round-trip --max-wrong 0 --min-right 100": 0,
        "--min-right 101": 2,
        "--against 9": 2,
    }.items():
        assert run("evaluate", pets, path, *flags.split()).status == status, flags
    assert "FAILED: understand has 1 wrong" in run("evaluate", pets, path, "--max-wrong", 0).out


def test_a_command_in_other_words_is_reworded_and_a_message_is_wrong(run, lesson_file):
    crops = [("beans", 2), ("herbs", 5), ("leeks", 12), ("beans", 7), ("herbs", 9), ("leeks", 4)]
    test = ("sprinkle the leeks for 8 minutes", {"crop": "leeks", "minutes": 8})
    for name, verbs, state in (("commands", "water soak", "reworded"), ("messages", "water water", "wrong")):
        lessons = [
            (f"{verb} the {crop} for {minutes} minutes", {"crop": crop, "minutes": minutes})
            for crop, minutes in crops
            for verb in verbs.split()
        ]
        run("learn", name, lesson_file(lessons))
        arguments = "evaluate", name, lesson_file([test], "test.jsonl"), "--task", "speak", "--max-wrong", 0
        (scores,) = run(*arguments, "--json").records
        assert scores["speak"] == {"accuracy": 0, "right": 0, "wrong": 0, "refused": 0, state: 1}
        text = run(*arguments)
        assert f"speak {state}" in text.out and text.status == (state == "wrong")
