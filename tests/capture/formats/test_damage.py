import gzip
import struct
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from terminal.capture.formats import disk
from terminal.capture.replay import read_scan
from terminal.scan import Cloud, InputError
from tests.capture.formats.specimens import (
    CLOUDS,
    IMAGES,
    MESHES,
    POINTS,
    bnt,
    pcd,
    ply,
    raw_png,
    vivid,
)

FILES = CLOUDS | MESHES | IMAGES
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(random=st.randoms(use_true_random=True))
def test_any_cut_or_changed_byte_gives_a_scan_or_a_clean_error(read, capfd, name, random):
    data = bytearray(FILES[name])
    at = random.randrange(min(len(data), random.choice([250, 10**6])))
    data[at:] = random.choice([b"", random.randbytes(1) + data[at + 1 :], b"9" + data[at + 1 :]])
    try:
        scan = read(name, bytes(data))
    except InputError as error:
        assert name in str(error) and "\n" not in str(error)
    else:
        assert np.isfinite(scan.points if isinstance(scan, Cloud) else scan[0].depth).all()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", [name for name in FILES if not name.endswith((".xyz", ".obj"))])
def test_a_cut_off_file_is_an_error_and_never_the_last_persons_points(read, capfd, name):
    read(name, FILES[name])
    for length in np.linspace(1, len(FILES[name]) - 12, 25, dtype=int):
        with pytest.raises(InputError, match="cut off"):
            read(name, FILES[name][:length])
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("scan.xyz", b"\n20 0"),
        ("mesh.obj", b"v 20 0"),
        ("mesh.obj", b"v 20 0 -5"),
        ("mesh.obj", b"f 12/"),
    ],
)
def test_a_file_that_states_no_count_is_an_error_when_cut_inside_a_line(read, name, last):
    with pytest.raises(InputError, match="cut off"):
        read(name, FILES[name][: FILES[name].index(last) + len(last)])


@pytest.mark.parametrize("name", [*FILES, "a.bag", "a.db3"])
def test_a_missing_or_empty_file_is_named(read, tmp_path, name):
    with pytest.raises(InputError, match=f"{name}: no such file"):
        read_scan(tmp_path / name)
    with pytest.raises(InputError, match=f"{name}: the file is empty"):
        read(name, b"")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.png", raw_png(50_000, 50_000, b"")),
        ("a.abs", vivid().replace(b"10 rows", b"900000000 rows")),
        ("a.bnt", struct.pack("<HH", 60_000, 60_000) + bnt()[4:]),
        ("a.ply", ply().replace(b"vertex 81", b"vertex 4000000000")),
        ("a.ply", ply(faces=[[0, 1, 2]]).replace(b"face 1", b"face 4000000000")),
        ("a.pcd", pcd().replace(b" 81\n", b" 4000000000\n")),
    ],
    ids=range(6),
)
def test_a_size_past_a_limit_is_refused_before_it_is_allocated(read, name, data):
    tracemalloc.start()
    with pytest.raises(InputError, match="over the limit of"):
        read(name, data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20


def test_a_file_too_large_on_disk_or_unzipped_is_refused(read, tmp_path, monkeypatch):
    with (tmp_path / "a.ply").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(InputError, match="limit of 512 MB"):
        read_scan(tmp_path / "a.ply")
    monkeypatch.setattr(disk, "MAX_BYTES", 2**20)
    for data in gzip.compress(b" " * 2**21), gzip.compress(b" " * 2**19) * 3:
        with pytest.raises(InputError, match="limit of 1 MB"):
            read("a.abs.gz", data)


def test_threads_each_get_their_own_files_points(tmp_path):
    paths = [tmp_path / f"{i}.{'ply' if i % 2 else 'pcd'}" for i in range(24)]
    for i, path in enumerate(paths):
        path.write_bytes(ply(POINTS + i) if i % 2 else pcd(POINTS + i, "binary_compressed"))
    with ThreadPoolExecutor(4) as pool:
        for i, scan in enumerate(pool.map(read_scan, paths)):
            assert (scan.data.points == POINTS + i).all()
