import io

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from PIL import Image

from terminal.capture.formats.png import read_depth_image
from terminal.scan import InputError
from tests.capture.formats.specimens import DEPTH, png, raw_png

COLOURS = np.zeros((6, 8, 3), np.uint8)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(1, 200), st.integers(1, 150), st.sampled_from([2, 256]), st.integers(0))
@example(129, 1, 256, 0)
@example(64, 300, 256, 0)
def test_any_size_and_mix_of_filters_decodes_as_pillow_does(tmp_path, rows, columns, levels, seed):
    rng = np.random.default_rng(seed)
    filtered = rng.integers(0, levels, (rows, 1 + 2 * columns), np.uint8)
    filtered[:, 0] = rng.integers(0, 5, rows)
    data = raw_png(columns, rows, filtered.tobytes())
    (tmp_path / "a.png").write_bytes(data)
    assert (read_depth_image(tmp_path / "a.png") == np.asarray(Image.open(io.BytesIO(data)))).all()


def test_an_interlaced_image_reads(tmp_path):
    passes = b"\0\1\0" + b"\0\2\0" + b"\0\3\0\4\0"
    (tmp_path / "a.png").write_bytes(raw_png(2, 2, passes, interlaced=1))
    assert read_depth_image(tmp_path / "a.png").tolist() == [[256, 512], [768, 1024]]


@pytest.mark.parametrize(
    "filtered", [bytes(6 * 17 - 1), bytes(6 * 17 + 1), b"\5" * 6 * 17], ids=len
)
def test_pixels_that_do_not_fit_the_header_are_an_error(read, filtered):
    with pytest.raises(InputError, match="do not match its header"):
        read("a.png", raw_png(8, 6, filtered))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.png", png(COLOURS), "colour photo or a coloured picture of depth.*16-bit grey PNG"),
        ("a_Depth.png", png(COLOURS), r"coloured picture of depth.*a_Depth\.raw"),
        ("a.png", png(COLOURS[..., 0]), "8-bit grey.*16-bit grey PNG"),
        ("a.JPG", png(COLOURS, "JPEG"), "photo.*holds no depth.*16-bit grey PNG"),
        ("a.png", png(COLOURS, "JPEG"), "JPEG photo"),
        ("a.fbx", b"?", r"not a kind of scan.*\.ply"),
    ],
    ids=range(6),
)
def test_a_picture_is_refused_with_the_cause_and_the_remedy(read, name, data, message):
    with pytest.raises(InputError, match=message):
        read(name, data)


def test_a_depth_image_may_be_named_like_a_texas_scan(read):
    assert (read("close_range.png", png())[0].depth == DEPTH).all()
