import re
from pathlib import Path

import terminal
from tests.evaluation.sample import write_site

MANUAL = (Path(__file__).parents[1] / "docs" / "library.md").read_text()


def test_the_manual_s_examples_run():
    scan = write_site(Path("scans"))
    files = {"ada-1.png": scan("ada0"), "ada-2.png": scan("ada1"), "stranger.png": scan("ben1")}
    examples, names = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL), {}
    assert len(examples) == 4
    for example in examples:
        exec(re.sub("|".join(files), lambda name: files[name[0]], example), names)


def test_every_public_name_can_be_imported():
    assert [getattr(terminal, name).__name__ for name in terminal.__all__] == terminal.__all__
    assert not hasattr(terminal, "missing")
