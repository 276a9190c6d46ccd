"""What the command says before it runs anything."""

from importlib.metadata import version


def test_the_version(run):
    assert run("--version") == (0, f"arcspeak {version('arcspeak')}\n", "")


def test_a_sentence_without_quotes_gets_a_hint_and_the_usage_of_its_command(run):
    ran = run("understand", "home-en", "turn", "on", "the", "fan")
    assert ran.status == 2 and "Usage: arcspeak understand" in ran.err and "on the fan; put a sentence" in ran.err


def test_an_unknown_flag_gets_no_hint_about_quotes(run):
    ran = run("list", "--jsno")
    assert ran.status == 2 and "--jsno" in ran.err and "quotes" not in ran.err


def test_flags_may_stand_anywhere_and_a_dash_needs_two_before_it(run, tmp_path):
    ran = run("--store", "other.db", "understand", "home-en", "--json", "--", "-5 on the fan")
    assert ran.status == 1 and ran.records[0]["results"] == [] and (tmp_path / "other.db").exists()
    assert "Put -- before" in run("understand", "home-en", "-5 on the fan").err
