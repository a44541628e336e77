import json

import pytest

from terminal.capture.replay import Hints, read_scan
from terminal.scan import InputError, Lens
from tests.capture.formats.specimens import DEPTH, IMAGES, INTRINSICS, METADATA, png

LENS = Lens(300, 310, 3.5, 2.5)


@pytest.fixture
def frame_with(read, tmp_path):
    def frame_with(fields, encoding="utf-8"):
        text = fields if isinstance(fields, str) else json.dumps(fields)
        (tmp_path / "intrinsic.json").write_text(text, encoding)
        return read("a.png", png())[0]

    return frame_with


@pytest.mark.parametrize(
    "fields",
    [
        INTRINSICS,
        {"intrinsic_matrix": [300, 0, 3.5, 0, 310, 2.5, 0, 0, 1], "depth_scale": None},
        {"Intrinsic Matrix": [[300, 0, 3.5], [0, 310, 2.5], [0, 0, 1]]},
        {"fx": "300", "fy": "310", "ppx": "3.5", "ppy": "2.5", "width": 8.0, "height": "6"},
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_usual_spelling_gives_the_same_lens_and_millimetres(frame_with, fields, encoding):
    frame = frame_with(fields, encoding)
    assert frame.lens == LENS and (frame.depth == DEPTH).all()


@pytest.mark.parametrize("scale", [{"depth_scale": 10_000}, {"depthScale": 0.0001}])
def test_the_depth_unit_may_be_stated_either_way_up(frame_with, scale):
    assert frame_with(INTRINSICS | scale).depth == pytest.approx(DEPTH / 10)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ('{"width": 8,', "not valid JSON.*line 1"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        ([1, 2], "no intrinsic_matrix"),
        ({"fx": 300, "fy": 310}, "cx lacks a value"),
        ({"fx": 0.9, "fy": 1.2, "cx": 0.5, "cy": 0.5}, "in pixels"),
        ({"intrinsic_matrix": [300, 310, 3.5, 2.5]}, "should be"),
        (INTRINSICS | {"depth_scale": 1}, "fits no camera"),
        (INTRINSICS | {"depth_scale": "1,000"}, "plain number"),
        (INTRINSICS | {"depth_scale": float("nan")}, "plain number"),
        (INTRINSICS | {"depth_scale": 1000, "DepthScale": 4000}, "two values"),
        (INTRINSICS | {"width": 640, "height": 480}, "8 x 6 pixels, but .* 640 x 480"),
    ],
)
def test_intrinsics_that_cannot_be_right_are_refused(frame_with, fields, message):
    with pytest.raises(InputError, match=message):
        frame_with(fields)


def test_a_depth_image_without_intrinsics_needs_hints(tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    with pytest.raises(InputError, match=r"a\.png.*intrinsic\.json.*--intrinsics"):
        read_scan("a.png")
    assert read_scan("a.png", Hints(LENS)).data[0].lens == LENS


def test_each_hint_overrides_only_its_own_part_of_the_file(frame_with):
    frame_with(INTRINSICS | {"depth_scale": 4000})
    other = Lens(500, 500, 4, 3)
    (frame,) = read_scan("a.png", Hints(other)).data
    assert frame.lens == other and (frame.depth == DEPTH / 4).all()
    (frame,) = read_scan("a.png", Hints(depth_scale=2000)).data
    assert frame.lens == LENS and (frame.depth == DEPTH / 2).all()


@pytest.mark.parametrize(
    "text", [METADATA, METADATA.replace(",", ";").replace("\n", "\r\n")], ids=len
)
def test_a_viewer_snapshot_takes_its_size_and_lens_from_its_metadata(tmp_path, text):
    (tmp_path / "s_Depth.raw").write_bytes(IMAGES["shot_Depth.raw"])
    with pytest.raises(InputError, match=r"s_Depth_metadata\.csv"):
        read_scan("s_Depth.raw")
    (tmp_path / "s_Depth_metadata.csv").write_text(text)
    (frame,) = read_scan("s_Depth.raw", Hints(depth_scale=2000)).data
    assert frame.lens == LENS and (frame.depth == DEPTH / 2).all()


def test_an_infrared_snapshot_is_not_taken_for_depth(read, tmp_path):
    (tmp_path / "shot_Depth_metadata.csv").write_text(METADATA.replace("Z16", "Y16"))
    with pytest.raises(InputError, match="Y16, not depth"):
        read("shot_Depth.raw", IMAGES["shot_Depth.raw"])
