from pathlib import Path

import numpy as np
import pytest

from terminal.evaluation.dataset import Entry, read_dataset, split
from terminal.scan import InputError
from tests.capture.formats.specimens import png

PICTURE = png(np.zeros((2, 2, 3), np.uint8))


def make(*names, data=b"?"):
    for name in names:
        Path("set", name).parent.mkdir(parents=True, exist_ok=True)
        Path("set", name).write_bytes(data)


def manifest(text):
    make("manifest.csv", data=text.encode())
    return read_dataset("set")


def found():
    return [(e.path.relative_to("set").as_posix(), e.subject) for e in read_dataset("set")]


def test_a_manifest_keeps_its_order_and_its_other_columns():
    entries = manifest("Subject;Path;Role;Yaw\n007;b\\front;Gallery;3\n007;b/down;;\n")
    assert entries == [
        Entry(Path("set/b/front"), "007", "gallery", {"yaw": "3"}),
        Entry(Path("set/b/down"), "007", None, {"yaw": ""}),
    ]
    assert read_dataset("set/manifest.csv") == entries


def test_a_subject_has_one_spelling_and_a_scan_counts_once():
    entries = manifest("path,subject\na,Zoë Li\nb,ZOE\u0308  LI\n./a,Zoë Li\n")
    assert [(e.path.name, e.subject) for e in entries] == [("a", "Zoë Li"), ("b", "Zoë Li")]


@pytest.mark.parametrize(
    ("rows", "gallery", "probes"),
    [
        ("a1,a,\nb1,b,\na2,a,\n", ["a1", "b1"], ["a2"]),
        ("a1,a,\na2,a,gallery\na3,a,gallery\n", ["a2", "a3"], ["a1"]),
        ("a1,a,probe\na2,a,\nstranger,s,probe\n", ["a2"], ["a1", "stranger"]),
    ],
)
def test_the_first_scan_enrols_unless_roles_say_otherwise(rows, gallery, probes):
    parts = split(manifest("path,subject,role\n" + rows))
    assert [[entry.path.name for entry in part] for part in parts] == [gallery, probes]


def test_an_unknown_role_is_refused_with_its_line():
    with pytest.raises(InputError, match="line 2: the role is 'train'"):
        manifest("path,subject,role\na,a,train\n")


def test_each_folder_is_a_subject_in_natural_order():
    make("p10/a.PLY", "p2/s10.png", "p2/s9.png", "p2/intrinsic.json", "p2/.x.png", "notes.txt")
    make("p3/may/burst/depth/0.png", "p3/may/burst/color/0.png", "p4/depth/0.png")
    make("p10/skin.png", "plot.png", data=PICTURE)
    Path("set/p2/loop").symlink_to("..")
    assert found() == [
        ("p2/s9.png", "p2"),
        ("p2/s10.png", "p2"),
        ("p3/may/burst", "p3"),
        ("p4", "p4"),
        ("p10/a.PLY", "p10"),
    ]


def test_a_subject_with_nothing_but_a_photo_is_kept_so_that_it_fails_in_view():
    make("ann/photo.png", data=PICTURE)
    assert found() == [("ann/photo.png", "ann")]


@pytest.mark.parametrize(
    ("first", "second", "subject", "other"),
    [
        ("02463d452.abs.gz", "02463d1000.abs", "02463", "04200d1.abs"),
        ("bs000_N_N_0.bnt", "bs000_E_ANGER_0.bnt", "bs000", "bs001_N_N_0.bnt"),
        (
            "Clean_0001_001_2005_Range.png",
            "Clean_0003_001_2_Range.png",
            "001",
            "Clean_0002_002_2_Range.png",
        ),
        ("F0001_NE00WH_F3D.wrl", "F0001_AN01WH_F3D.wrl", "F0001", "M0001_NE00AM_F3D.wrl"),
        ("001-001.WRL", "001-002.wrl", "001", "002-001.wrl"),
        ("cara1_frontal1.wrl", "cara1_abajo.wrl", "cara1", "cara10_risa.wrl"),
    ],
)
@pytest.mark.parametrize("folder", ["", "spring/"])
def test_published_sets_are_known_by_name_and_enrol_a_neutral_scan(
    first, second, subject, other, folder
):
    make(folder + first, folder + second, folder + other)
    assert found()[:2] == [(folder + first, subject), (folder + second, subject)]
    assert found()[2][1] != subject


def test_portraits_and_uncropped_copies_are_not_scans():
    make("F0001_NE00WH_F3D.wrl", "F0001_NE00WH_RAW.wrl", "Clean_0001_001_2005_Portrait.png")
    assert found() == [("F0001_NE00WH_F3D.wrl", "F0001")]


def test_a_subjects_folder_outranks_a_name_that_looks_published():
    make("ann/001-001.wrl", "bob/001-001.wrl")
    assert [subject for _, subject in found()] == ["ann", "bob"]


@pytest.mark.parametrize(
    ("names", "path", "message"),
    [
        (["ann.ply"], "set", r"ann\.ply: nothing says whose"),
        (["may/02463d1.abs", "may/04200d1.abs", "may/x.ply"], "set", r"x\.ply: nothing says whose"),
        (["notes.txt"], "set", "holds no scans"),
        (["depth/0.png"], "set", "one burst"),
        (["ann.ply"], "set/ann.ply", "one scan"),
        ([], "set", "no such file or folder"),
    ],
)
def test_what_is_no_data_set_is_refused(names, path, message):
    make(*names)
    with pytest.raises(InputError, match=message):
        read_dataset(path)


def test_the_real_kinect_set_enrols_each_front_burst(shared):
    gallery, probes = split(read_dataset(shared / "data/real/kinect"))
    assert [entry.path.name for entry in gallery] == ["front"] * 6 and len(probes) == 66
