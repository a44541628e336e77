import numpy as np
import pytest

from terminal.engine.code import Code, encode
from terminal.engine.model import SHIPPED, load_model
from terminal.engine.summary import measured, summarise
from terminal.engine.surface import Surface, X, Y
from terminal.scan import InputError
from tests.engine.sitters import surface


def vagueness(face):
    return np.linalg.slogdet(encode(face, load_model()).spread)[1]


def test_less_of_a_face_or_more_noise_makes_a_vaguer_code():
    whole = surface(0)
    upper = Surface(whole.depth * (Y < 20), whole.trust * (Y < 20))
    assert vagueness(whole) < vagueness(upper) < vagueness(surface(0, 0, "d435", frames=1))


def test_a_lump_on_the_cheek_moves_the_code_less_than_being_someone_else():
    face = surface(0)
    lump = Surface(face.depth - 12 * (np.hypot(X - 35, Y - 20) < 14) * face.seen, face.trust)
    plain, lumpy, other = (encode(f, load_model()).weights for f in (face, lump, surface(1)))
    assert np.linalg.norm(lumpy - plain) < np.linalg.norm(other - plain) / 4


def test_a_code_survives_being_stored():
    code = encode(surface(0), load_model())
    stored = Code.from_detail(code.detail())
    weights, variances = measured(summarise(code, load_model())[None])
    assert np.allclose(stored.weights, code.weights, atol=1e-4)
    assert np.allclose(stored.spread, code.spread, rtol=0.01, atol=0.01)
    assert np.allclose(weights[0], code.weights, atol=0.01)
    assert np.allclose(variances[0], np.diag(code.spread), rtol=0.02)


def test_the_shipped_model_is_small_and_credits_its_source():
    assert SHIPPED.stat().st_size < 10_000_000
    assert "ICT-FaceKit" in load_model().credit


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.9999])
def test_a_cut_off_model_is_refused_by_name(tmp_path, share):
    whole = SHIPPED.read_bytes()
    (tmp_path / "cut.npz").write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(InputError, match=r"cut\.npz"):
        load_model(tmp_path / "cut.npz")


@pytest.mark.parametrize(
    "change",
    [
        {"version": 99},
        {"credit": np.array([{}], object)},
        {"between": np.full(220, np.nan)},
        {"between": np.ones(5), "basis": load_model().basis[:5]},
        {"mean": np.zeros(3)},
    ],
)
def test_a_model_that_would_score_wrongly_or_needs_pickle_is_refused(tmp_path, change):
    np.savez(tmp_path / "odd.npz", **dict(np.load(SHIPPED)) | change)
    with pytest.raises(InputError, match=r"odd\.npz"):
        load_model(tmp_path / "odd.npz")
