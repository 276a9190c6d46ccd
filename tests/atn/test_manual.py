import re
from pathlib import Path


def test_the_example_in_the_manual_holds():
    [example] = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/atn.md").read_text("utf-8"), re.S)
    names = {}
    exec(example, names)
    assert names["reading"].mention == (1, 0)
