"""Data sets: which scans there are, whose each is, and which of them enrol."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from terminal.capture.formats.bursts import is_burst
from terminal.capture.formats.disk import inside, listing
from terminal.capture.formats.png import is_picture
from terminal.capture.formats.table import Row, read_table
from terminal.capture.formats.texas import is_range_image
from terminal.capture.replay import SUFFIXES, suffix
from terminal.scan import InputError

Role = Literal["gallery", "probe"]

_ROLES: dict[str, Role | None] = {"gallery": "gallery", "probe": "probe", "": None}
_MAX_NESTING = 12
_PUBLISHED_NAMES = re.compile(
    r"""(\d{5})d\d+\.abs(?:\.gz)?                # FRGC
      | (bs\d{3})_\w+\.bnt                       # Bosphorus
      | [a-z]+_\d+_(\d+)_\d+_range\.png          # Texas
      | ([fm]\d{4})_[a-z]{2}\d\d\w+\.wrl         # BU-3DFE
      | (\d{3})-\d{3}\.wrl                       # CASIA
      | (cara\d+)_\w+\.wrl                       # Gavab""",
    re.IGNORECASE | re.VERBOSE,
)
_NEUTRAL = re.compile(r"_N_N_|_NE00|_frontal", re.IGNORECASE)  # Bosphorus, BU-3DFE, Gavab


@dataclass(frozen=True)
class Entry:
    """One scan of a data set. Its file is not opened, and may be missing."""

    path: Path
    subject: str
    role: Role | None = None
    columns: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The manifest's other columns, such as expression or yaw."""


def read_dataset(path: Path | str) -> list[Entry]:
    """In a manifest's own order, or else in the natural order of the files' names."""
    path = Path(path)
    manifest = inside(path, "manifest.csv") if path.is_dir() else path
    if manifest is None:
        entries = _from_folder(path)
    elif suffix(manifest) in SUFFIXES and manifest.is_file():
        raise InputError(f"{path}: one scan, not a data set; name a folder or a manifest.csv")
    else:
        entries = [_from_row(manifest, row) for row in read_table(manifest, ("path", "subject"))]
    if not entries:
        raise InputError(
            f"{path}: holds no scans; give a manifest.csv with the columns path and subject, "
            "or a folder of scans for each subject"
        )
    return _tidy(entries)


def split(entries: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The gallery and the probes. Without roles, each subject's first scan enrols.

    A subject whose every scan has the role `probe` is never enrolled, and so is a stranger.
    """
    enrolled = {entry.subject for entry in entries if entry.role == "gallery"}
    gallery, probes = [], []
    for entry in entries:
        if entry.role == "gallery" or (entry.role is None and entry.subject not in enrolled):
            gallery.append(entry)
            enrolled.add(entry.subject)
        else:
            probes.append(entry)
    return gallery, probes


def _from_row(manifest: Path, row: Row) -> Entry:
    columns = dict(row.cells)
    path, subject, role = columns.pop("path"), columns.pop("subject"), columns.pop("role", "")
    if role.lower() not in _ROLES:
        raise InputError(f"{row.place}: the role is {role!r}; make it gallery, probe or empty")
    return Entry(manifest.parent / path.replace("\\", "/"), subject, _ROLES[role.lower()], columns)


def _tidy(entries: Iterable[Entry]) -> list[Entry]:
    """One spelling for each subject, and no scan twice, where it would be matched with itself."""
    spellings: dict[str, str] = {}
    unique: dict[tuple[Path, str, Role | None], Entry] = {}
    for entry in entries:
        typed = " ".join(unicodedata.normalize("NFC", entry.subject).split())
        subject = spellings.setdefault(typed.casefold(), typed)
        unique.setdefault((entry.path, subject, entry.role), replace(entry, subject=subject))
    return list(unique.values())


def _from_folder(root: Path) -> list[Entry]:
    if is_burst(root):
        raise InputError(f"{root}: one burst, not a data set; name the folder of all subjects")
    scans = list(_scans(root, ()))
    by_subject: dict[str, list[Path]] = defaultdict(list)
    for scan, subject in zip(scans, _subjects(root, scans), strict=True):
        by_subject[subject].append(scan)
    return [
        Entry(scan, subject)
        for subject, own in by_subject.items()
        for scan in sorted(own, key=lambda scan: not _is_published_neutral(scan))
    ]


def _subjects(root: Path, scans: list[Path]) -> list[str]:
    """The folders' names, unless the set is flat or a folder mixes people, as FRGC's seasons do."""
    folders = [scan.relative_to(root).parts[0] for scan in scans]
    published = [_published_subject(scan) for scan in scans]
    loose = [scan for scan in scans if scan.parent == root and not scan.is_dir()]
    named = {pair for pair in zip(folders, published, strict=True) if pair[1]}
    if not loose and len(named) == len(dict(named)):
        return folders
    for scan in (*loose, *scans):
        if not _published_subject(scan):
            raise InputError(
                f"{scan}: nothing says whose scan this is; "
                "give each subject a folder, or list the scans in manifest.csv"
            )
    return published


def _published_subject(scan: Path) -> str:
    found = _PUBLISHED_NAMES.fullmatch(scan.name)
    return "".join(found.groups("")) if found else ""


def _is_published_neutral(scan: Path) -> bool:
    return bool(_published_subject(scan) and _NEUTRAL.search(scan.name))


def _scans(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Every scan below a folder. Links are followed, but not in circles."""
    if (real := folder.resolve()) in above:
        return
    if len(above) > _MAX_NESTING:
        raise InputError(f"{folder}: over the limit of {_MAX_NESTING} folders deep in a data set")
    paths = listing(folder)
    textured = any(suffix(path) in SUFFIXES and suffix(path) != ".png" for path in paths)
    for path in paths:
        if path.is_dir():
            yield from [path] if is_burst(path) else _scans(path, (*above, real))
        elif suffix(path) in SUFFIXES and not _accompanies(path, textured or not above):
            yield path


def _accompanies(path: Path, pictures_expected: bool) -> bool:
    """Whether a file only goes with a scan: a texture, a portrait, or the same scan uncropped."""
    name = path.name.lower()
    if name.endswith("_raw.wrl"):
        return inside(path.parent, f"{path.name[:-7]}F3D{path.suffix}") is not None
    if re.search(r"_(portrait|color|infrared)\.(png|raw)$", name):
        return True
    return (
        name.endswith(".png")
        and pictures_expected
        and is_picture(path)
        and not is_range_image(path)
    )
