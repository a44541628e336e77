import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from terminal.engine.surface import Surface, X
from terminal.gallery import codec
from tests.gallery.sample import surface


@given(st.integers(0, 10**6), st.floats(0, 1), st.floats(0, 500))
def test_any_surface_comes_back_to_a_fiftieth_of_a_millimetre(seed, coverage, reach):
    rng = np.random.default_rng(seed)
    seen = rng.random(X.shape) < coverage
    depth = (rng.uniform(-reach, reach, X.shape) * seen).astype(np.float32)
    trust = (rng.random(X.shape) ** 4 * seen).astype(np.float32)
    data = codec.encode(Surface(depth, trust))
    back = codec.decode(data)
    assert back.depth.dtype == back.trust.dtype == np.float32
    assert np.array_equal(back.seen, trust > 0)
    assert np.abs(back.depth - depth).max() < 0.02
    assert np.abs(back.trust - trust).max() < 0.017
    assert codec.digest(codec.encode(back)) == codec.digest(data)


def test_a_noisy_face_takes_under_15_kb():
    assert len(codec.encode(surface(1))) < 15_000


def test_different_surfaces_have_different_digests():
    assert codec.digest(codec.encode(surface(1))) != codec.digest(codec.encode(surface(2)))


@pytest.mark.parametrize("depth", [np.nan, np.inf, 600.0])
def test_an_impossible_depth_is_refused(depth):
    face = surface(1)
    face.depth[60, 50] = depth
    with pytest.raises(ValueError, match="finite"):
        codec.encode(face)


@given(st.integers(0, 9999))
def test_damage_never_gives_another_face(place):
    data = codec.encode(surface(1))
    with pytest.raises(ValueError):
        codec.decode(data[:place])
    changed = data[:place] + bytes([data[place] ^ 0x10]) + data[place + 1 :]
    with pytest.raises(ValueError):
        codec.decode(changed)
