"""A terminal's settings: the file, then FACETERM_* variables, then a command's options.

A section is a frozen dataclass in the package that uses it, named by one line of `Settings`.
Its module must be quick to import. It marks a secret with `field(repr=False)`, and refuses a
value by raising ValueError from `__post_init__`.
"""

import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, is_dataclass
from difflib import get_close_matches
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import msgspec

from terminal.doors.settings import MqttSettings, OsdpSettings, RelaySettings
from terminal.engine.choices import Level, Method
from terminal.fleet.site import Site
from terminal.kiosk.policy import Policy
from terminal.scan import InputError

DEFAULT_FILE = Path("faceterm.toml")
PREFIX = "FACETERM_"
MAX_BYTES = 1 << 20
# difflib's ratio: LEVLE scores 0.8 against LEVEL, and HOME 0.5 against NAME.
MISSPELT = 0.75

Days = Annotated[int, msgspec.Meta(ge=1, le=36_500)]
Table = dict[str, Any]
Key = tuple[str, ...]


@dataclass(frozen=True)
class Retention:
    events_days: Days = 90
    unseen_days: Days | None = None


@dataclass(frozen=True)
class Settings:
    name: str = "door"
    gallery: Path = Path("gallery.db")
    level: Level = Level.STANDARD
    method: Method = Method.CASCADE
    source: str = "realsense"
    model: Path | None = None
    key_file: Path | None = None
    retention: Retention = field(default_factory=Retention)
    access: Policy = field(default_factory=Policy)
    relay: RelaySettings | None = None
    osdp: OsdpSettings | None = None
    mqtt: MqttSettings | None = None
    fleet: Site | None = None

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise ValueError("name is empty; name this terminal, as in 'front-door'")
        if (
            self.fleet
            and self.key_file
            and self.key_file.resolve() == self.fleet.key_file.resolve()
        ):
            raise ValueError(
                "key_file and fleet.key_file are one file, so a new key for the site would lock "
                "the gallery for good; copy it to another name for key_file"
            )


def settings_file(config: Path | None) -> Path | None:
    """The file that is in force, if any."""
    if named := config or os.environ.get(f"{PREFIX}CONFIG"):
        return Path(named).expanduser()
    return DEFAULT_FILE if os.path.lexists(DEFAULT_FILE) else None


def load_settings(config: Path | None = None, **options: object) -> Settings:
    """The settings in force. Options that are None were not given, and change nothing."""
    path = settings_file(config)
    table: Table = {}
    for key, value in (*(_from_file(path) if path else ()), *_from_environment()):
        section = table
        for name in key[:-1]:
            section = section.setdefault(name, {})
        section[key[-1]] = value
    table |= {name: value for name, value in options.items() if value is not None}
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        raise InputError(f"{path or 'settings'}: {str(error).replace('$.', '')}") from None


def keys(section: type | None = None, within: Key = ()) -> dict[Key, Any]:
    """The type of each key and section, by its place: `("retention", "events_days")`."""
    found: dict[Key, Any] = {}
    for name, hint in get_type_hints(section or Settings, include_extras=True).items():
        found[*within, name] = hint
        if _is_section(hint):
            found |= keys(_bare(hint), (*within, name))
    return found


def _from_file(path: Path) -> Iterator[tuple[Key, object]]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"{path}: over 1 MB, so this is not a settings file")
        table = tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: cannot read the settings: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it again as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f'{path}: not valid TOML: {error}; lines look like key = "text"') from None
    for key, value in _entries(table, (), path):
        # A source is a path only if it names a recording.
        may_be_path = key == ("source",) and value not in ("", "realsense", "simulated")
        if may_be_path and os.path.lexists(path.parent / value):
            value = str(path.parent / value)
        yield key, value


def _entries(table: Table, within: Key, path: Path) -> Iterator[tuple[Key, Any]]:
    known, seen = keys(), set()
    for name, value in table.items():
        key = (*within, name.lower().replace("-", "_"))
        where = f"{path}: {'.'.join(key)}"
        if key not in known:
            raise InputError(f"{path}: unknown key {'.'.join((*within, name))}; {_advice(key)}")
        if key in seen:
            raise InputError(f"{where} is set twice; keep one")
        seen.add(key)
        if not _is_section(known[key]):
            yield key, _typed(value, known[key], where, path.parent)
        elif isinstance(value, dict):
            yield key, {}
            yield from _entries(value, key, path)
        else:
            raise InputError(f"{where} is a section; put its keys under [{'.'.join(key)}]")


def _advice(key: Key) -> str:
    known = keys()
    if key[-1:] in known:
        return f"move {key[-1]} above the first [section]"
    # Those of the same section come last, and so win a shared name.
    places = {k[-1]: k for k in sorted(known, key=lambda k: k[:-1] == key[:-1])}
    if nearest := get_close_matches(key[-1], places, n=1):
        return f"did you mean {'.'.join(places[nearest[0]])}?"
    return f"the keys here are {', '.join(k[-1] for k in known if k[:-1] == key[:-1])}"


def _from_environment() -> Iterator[tuple[Key, object]]:
    known = {"_".join(k).upper(): (k, hint) for k, hint in keys().items() if not _is_section(hint)}
    for variable, text in os.environ.items():
        if not variable.upper().startswith(PREFIX) or not text:
            continue
        name = variable.upper().removeprefix(PREFIX).replace("__", "_")
        if name in known:
            key, hint = known[name]
            many = get_origin(_bare(hint)) in (tuple, list)
            value = [item.strip() for item in text.split(",")] if many else text
            yield key, _typed(value, hint, variable, Path())
        # Only a near miss is refused: container runtimes make up variables with our prefix.
        elif nearest := get_close_matches(name, known, n=1, cutoff=MISSPELT):
            raise InputError(f"unknown variable {variable}; did you mean {PREFIX}{nearest[0]}?")


def _typed(value: object, hint: Any, where: str, folder: Path) -> Any:
    """One value as its key's type. Errors never quote the value, which may be a secret."""

    def to_path(_: type, text: object) -> Path:
        if not isinstance(text, str) or not text or "\0" in text:
            raise ValueError("expected a path in quotes")
        return folder / os.path.expanduser(text)  # noqa: PTH111 (Path raises on unknown users)

    kind = _bare(hint)
    choices = list(kind) if isinstance(kind, type) and issubclass(kind, Enum) else []
    if choices and isinstance(value, str):
        value = value.strip().lower()
    try:
        return msgspec.convert(value, hint, strict=False, dec_hook=to_path)
    except msgspec.ValidationError as error:
        cause = f"must be one of {', '.join(c.value for c in choices)}" if choices else error
        raise InputError(f"{where}: {cause}") from None


def _bare(hint: Any) -> Any:
    """A type without its `| None` and its limits."""
    wrapped = get_origin(hint) in (Annotated, Union, UnionType)
    return _bare(get_args(hint)[0]) if wrapped else hint


def _is_section(hint: Any) -> bool:
    return is_dataclass(_bare(hint))
