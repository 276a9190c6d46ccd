"""Teaching a grammar from start to finish."""

import json
from pathlib import Path

from arcspeak import Verdict
from arcspeak_server.files import read_lessons
from tests.reference.small_courses import LATIN, TIMERS

SCHEMA = json.dumps(
    {
        "type": "object",
        "properties": {"intent": {"enum": ["Wait", "Add"]}, "minutes": {"type": "integer"}},
        "additionalProperties": False,
    }
)


def pairs(client, grammar):
    return [(it.sentence, it.meaning.json) for it in client.list_lessons(grammar)]


def test_a_grammar_is_made_filled_from_rows_and_a_file_downloaded_and_deleted(visit, client, name):
    tab = visit("las-en").click("#new").fill("#language", "en").fill("#schema", SCHEMA).enter("#name", name)
    made = client.get_grammar(name)
    assert (made.language, made.schema) == ("en", SCHEMA)
    tab["#example"].to_contain_text('{"intent"')

    tab.click("#import").fill("#rows", "wait 3 minutes\t{oops")["#preview"].to_contain_text("the pasted rows, line 1")
    tab["#importing-submit"].to_be_disabled()
    tab.fill("#rows", "\n".join(f"{sentence}\t{json.dumps(it)}" for sentence, it in TIMERS[:3]))
    tab.click("text=Learn 3 lessons").click("#import")
    sheet = "sentence;intent;minutes\r\n" + "".join(f"{s};{it['intent']};{it['minutes']}\r\n" for s, it in TIMERS[2:])
    tab.page.set_input_files("#file", {"name": "more.csv", "mimeType": "text/csv", "buffer": sheet.encode("utf-16")})
    tab.click("text=Learn 3 lessons")["#headline"].to_contain_text("Learned 2 lessons")
    tab["#report"].to_contain_text("“wait 40 minutes” repeats a lesson")
    assert pairs(client, name) == TIMERS

    tab.click("#lessons-tab")
    for kind in ("csv", "jsonl"):
        saved = read_lessons(f"saved.{kind}", data=tab.downloaded(f"#download-{kind}"))
        assert [(it.sentence, json.loads(it.meaning)) for it in saved] == TIMERS

    tab.click("#settings-tab").click("#declare").enter("#new-language", "en-GB")["#about"].to_contain_text("en-GB")
    tab.undo()["#about"].not_to_contain_text("en-GB")
    tab.click("#delete").confirm()["#missing"].to_be_visible()
    assert name not in [it.name for it in client.list_grammars()]


def test_any_lesson_can_be_found_edited_and_put_back(visit, client, name):
    lessons = [("thé 1", {"cups": 1})] + [(f"tea {cups}", {"cups": cups}) for cups in range(2, 60)]
    client.learn(name, lessons, probes=0)
    tab = visit(f"{name}?tab=lessons")
    tab["#lessons"].not_to_contain_text("thé")
    tab.fill("#lesson-search", "THE cups")["#lessons li"].to_have_count(1)
    tab.click("#lessons >> text=Edit").enter("#edited-sentence", "thé vert 1")
    assert pairs(client, name) == [*lessons[1:], ("thé vert 1", {"cups": 1})]
    tab.undo()["#undo"].to_be_hidden()
    assert pairs(client, name) == lessons


def test_a_repeat_and_a_second_meaning_are_reported(visit, client, timers):
    tab = visit(timers).teach("add 4 minutes", '{"minutes": 4, "intent": "Add"}')
    tab["footer"].to_contain_text("repeats a lesson")
    tab["#undo"].to_be_hidden()
    tab.teach("add 4 minutes", '{"intent": "Wait", "minutes": 4}')["#report"].to_contain_text("Both meanings stand")
    tab.click("text=Forget the old meaning").confirm()
    assert [it["intent"] for sentence, it in pairs(client, timers) if sentence == "add 4 minutes"] == ["Wait"]


def test_verdicts_are_listed_withdrawn_and_overruled(visit, client, latin):
    wrong = ("agricola bonus", "(p / good :subject (x / farmer))")
    client.judge_probes(latin, [Verdict(*wrong, False)])
    tab = visit(f"{latin}?tab=verdicts").click("#verdicts >> text=Withdraw").confirm()
    assert client.understand(latin, wrong[0]).results
    tab.undo()["#verdicts li"].to_contain_text([wrong[0]])
    assert not client.understand(latin, wrong[0]).results

    tab.teach(*wrong)["#headline"].to_contain_text("Learned")
    tab["#report"].to_contain_text("overrules an earlier no")
    tab.enter("#sentence", LATIN[0][0]).click("text=Judge it").wait().press("n")
    tab["#headline"].to_contain_text("Nothing changed")
    tab["#report"].to_contain_text("forget that lesson first")


def test_a_meaning_is_ruled_out_and_let_in_again(visit, client, latin):
    tab = visit(f"{latin}?tab=verdicts")
    sentence = tab.probe()
    tab.wait().click("#impossible")["#verdicts strong"].to_have_text("Impossible")
    tab["#summary"].to_contain_text("ruled out the meaning (")
    tab.click("#verdicts >> text=Withdraw").confirm()
    assert client.understand(latin, sentence).results
    tab.undo()
    assert client.understand(latin, sentence).failure.kind == "refuted"


def test_a_grammar_of_an_older_learner_is_marked_until_it_is_learned_again(visit, client, name):
    client.import_grammar(name, (Path(__file__).parents[1] / "store/format-1/pets.jsonl").read_bytes())
    tab = visit(f"{name}?tab=settings")
    tab["#outdated"].to_be_visible()
    tab.click("#generalize").confirm()["#outdated"].to_be_hidden()


def test_the_tests_show_what_changed_since_the_revision_before(visit, timers):
    tab = visit(f"{timers}?tab=tests").click("#add-tests")
    rows = 'sleep 7 minutes, {"intent": "Sleep", "minutes": 7}\nadd 4 minutes, {"intent": "Wait"}\nhello, null'
    tab.fill("#rows", rows).click("text=Add 3 tests").enter("#sentence", "wait 3 minutes").click("text=Keep as a test")
    tab["#tests"].to_contain_text("2 right, 1 refused, 1 wrong.")
    tab.teach("sleep 7 minutes", '{"intent": "Sleep", "minutes": 7}').page.reload()
    tab.idle()["#tests"].to_contain_text("3 right, 0 refused, 1 wrong. 1 answer changed since revision 1.")
    tab["tr.changed strong"].to_have_text(["right", "refused"])
    assert len(read_lessons("tests.jsonl", data=tab.downloaded("#download-tests"))) == 4
