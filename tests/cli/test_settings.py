import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from terminal.cli import settings as module
from terminal.cli.settings import Retention, Settings, keys, load_settings
from terminal.engine.choices import Level, Method
from terminal.scan import InputError

DOCS = Path(__file__).parents[2] / "docs"


def load(text, **options):
    Path("faceterm.toml").write_bytes(text.encode() if isinstance(text, str) else text)
    return load_settings(None, **options)


def test_the_defaults_erase_nobody():
    found = load_settings(None)
    assert found.gallery == Path("gallery.db")
    assert (found.level, found.method, found.source) == ("standard", "cascade", "realsense")
    assert found.retention == Retention(events_days=90, unseen_days=None)


def test_variables_override_the_file_and_options_override_both(monkeypatch):
    monkeypatch.setenv("FACETERM_LEVEL", "strict")
    monkeypatch.setenv("FACETERM_METHOD", "anneal-sim")
    monkeypatch.setenv("FACETERM_RETENTION_EVENTS_DAYS", "7")
    monkeypatch.setenv("FACETERM_NAME", "")
    text = 'name = "lab"\nlevel = "convenient"\n[retention]\nevents_days = 1\nunseen_days = 400'
    assert load(text, method=Method.PROFILE_ICP, level=None) == Settings(
        name="lab", level=Level.STRICT, method=Method.PROFILE_ICP, retention=Retention(7, 400)
    )


def test_paths_in_the_file_are_relative_to_the_file(monkeypatch):
    Path("site/visit").mkdir(parents=True)
    Path("site/a.toml").write_text('gallery = "g.db"\nsource = "visit"\nmodel = "~/m.npz"')
    monkeypatch.setenv("FACETERM_CONFIG", "site/a.toml")
    monkeypatch.setenv("FACETERM_KEY_FILE", "k")
    found = load_settings(None)
    assert (found.gallery, Path(found.source)) == (Path("site/g.db"), Path("site/visit"))
    assert (found.model, found.key_file) == (Path.home() / "m.npz", Path("k"))


def test_a_file_as_people_type_it_means_the_same():
    typed = '\ufeffLevel = "Strict"\r\n\r\nkey-file = "k"\r\n[Retention]\r\nevents_days = "30"\r\n'
    assert load(typed) == load('level = "strict"\nkey_file = "k"\nretention.events_days = 30')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('levle = "strict"', "unknown key levle; did you mean level?"),
        ("events_days = 3", "did you mean retention.events_days?"),
        ("[retension]", "did you mean retention?"),
        ('[retention]\nlevel = "strict"', "move level above the first [section]"),
        ("[retention]\nzzz = 1", "the keys here are events_days, unseen_days"),
        ('level = "high"', "level: must be one of convenient, standard, strict"),
        ('level = "strict"\nLevel = "convenient"', "level is set twice"),
        ("level = strict", "not valid TOML: Invalid value (at line 1"),
        ("retention = 3", "retention is a section"),
        ("retention.unseen_days = 0", "retention.unseen_days: Expected `int` >= 1"),
        ('gallery = ""', "gallery: expected a path"),
        ('name = " "', "name is empty"),
        ('level = "strict"'.encode("utf-16"), "save it again as UTF-8"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
        pytest.param("#" * 2**21, "over 1 MB", id="huge"),
    ],
)
def test_a_mistake_is_named_with_its_file(text, message):
    with pytest.raises(InputError, match=rf"^faceterm\.toml: .*{re.escape(message)}"):
        load(text)


def test_a_named_file_must_exist():
    with pytest.raises(InputError, match=r"gone\.toml: cannot read the settings"):
        load_settings(Path("gone.toml"))


def test_a_misspelt_variable_is_refused_and_an_unrelated_one_ignored(monkeypatch):
    monkeypatch.setenv("FACETERM_SERVICE_HOST", "x")
    assert load_settings(None) == Settings()
    monkeypatch.setenv("FACETERM_LEVLE", "strict")
    with pytest.raises(InputError, match="did you mean FACETERM_LEVEL"):
        load_settings(None)


@dataclass(frozen=True)
class Broker:
    hosts: tuple[str, ...]
    password: str = field(default="", repr=False)
    certificate: Path | None = None


@dataclass(frozen=True)
class Extended(Settings):
    broker: Broker | None = None


def test_a_section_is_one_line_and_keeps_its_secrets(monkeypatch):
    monkeypatch.setattr(module, "Settings", Extended)
    assert load("").broker is None
    with pytest.raises(InputError, match=r"missing required field `hosts` - at `broker`"):
        load("[broker]")
    for mistake in ("password = 271828", "password = x271828", 'pasword = "271828"'):
        with pytest.raises(InputError) as error:
            load(f"[broker]\n{mistake}")
        assert "271828" not in str(error.value)
    monkeypatch.setenv("FACETERM_BROKER_HOSTS", "a, b")
    found = load('[broker]\npassword = "271828"\ncertificate = "ca.pem"')
    assert found.broker == Broker(("a", "b"), "271828", Path("ca.pem"))
    assert "271828" not in repr(found)


VALUES = ["1", "-1", "nan", "true", '"x"', '"\\u0000"', '"~no/x"', "[]", "{}", "2027-01-01"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(sorted(keys())), st.sampled_from([*VALUES, f'"{"x" * 300}"']))
def test_any_value_gives_settings_or_a_clean_error(key, value):
    with suppress(InputError):
        assert isinstance(load(f"{'.'.join(key)} = {value}"), Settings)


def test_the_manual_s_example_loads_and_every_key_is_documented():
    example = re.search(r"```toml\n(.*?)```", (DOCS / "settings.md").read_text(), re.DOTALL)[1]
    assert load(example).level == Level.STRICT
    manual = "".join(page.read_text() for page in DOCS.glob("*.md"))
    assert [key for key in keys() if key[-1] not in manual] == []


def test_the_site_s_key_cannot_be_the_gallery_s_since_rotating_would_destroy_it():
    with pytest.raises(InputError, match="copy"):
        load('key_file = "a.key"\n[fleet]\nservers = ["nats://127.0.0.1"]\nkey_file = "x/../a.key"')
