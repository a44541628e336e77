import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter

from terminal.capture.simulation.meshes import ellipsoid, sheet
from terminal.capture.simulation.noise import StockNoise, blur
from terminal.capture.simulation.raster import Canvas, orientation
from terminal.capture.simulation.sensors import SENSORS, sense

KINECT = SENSORS["kinect"]


@given(st.integers(2, 40), st.integers(2, 40), st.floats(0.3, 3))
def test_blur_is_scipys(rows, columns, sigma):
    image = np.random.default_rng(0).random((rows, columns), np.float32)
    assert np.allclose(blur(image, sigma), gaussian_filter(image, sigma), atol=1e-6)


@given(st.floats(-50, 50), st.floats(-50, 50), st.floats(400, 1500))
def test_a_tilted_sheet_is_drawn_in_its_plane_with_no_cracks(yaw, pitch, distance):
    x, y = np.meshgrid(np.linspace(-150, 150, 9), np.linspace(-150, 150, 9))
    rotation, place = orientation(np.array([yaw, pitch, 0])), np.array([0, 0, distance])
    window = KINECT.window(place - (30, 30, 0), place + np.array([30, 30, 0]))
    canvas, lens = Canvas(window, 0), window.lens
    canvas.draw(sheet(x, y, 0 * x), rotation, place)
    row, column = np.indices(window.shape)
    rays = np.dstack([(column - lens.cx) / lens.fx, (row - lens.cy) / lens.fy, 1 + 0 * row])
    assert abs((rays * canvas.depth[..., None] - place) @ rotation[:, 2]).max() < 0.01


@pytest.mark.parametrize("place", [(0, 0, -500), (9000, 0, 500), (0, -9000, 500)])
def test_what_is_behind_or_beside_the_camera_is_not_drawn(place):
    canvas = Canvas(KINECT.window(), 0)
    canvas.draw(ellipsoid(place, (100, 100, 100)), np.eye(3), np.zeros(3))
    assert not canvas.depth.any()


def test_time_of_flight_has_its_noise_and_flying_pixels_at_an_edge():
    canvas, noise = Canvas(KINECT.window(), 1500), StockNoise(np.random.default_rng(0))
    canvas.depth[:, :256] = 900
    depth = sense(canvas, KINECT, noise.speckle(canvas.depth.shape, KINECT.grain), noise)
    flat, edge = depth[:, :250], depth[:, 255:257]
    assert 1.1 < np.std(flat[flat > 0]) < 1.6
    assert ((edge > 930) & (edge < 1470)).mean() > 0.3


def test_stock_speckle_has_unit_variance_and_never_repeats():
    noise = StockNoise(np.random.default_rng(0))
    first, second = (noise.speckle((300, 1280), 1.8).ravel() for _ in range(2))
    assert first.std() == pytest.approx(1, abs=0.05)
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.05
