"""The average procedural head, sculpted from the usual proportions of an adult face.

The skull is a stack of horizontal slices, and the features are a relief on its front. The nose
tip is at the origin, with y up and the face looking along +z.
"""

import numpy as np
from scipy.interpolate import PchipInterpolator

from terminal.capture.simulation.fields import Reals, bell, ramp
from terminal.capture.simulation.meshes import Mesh, join, sheet

EYE_X, EYE_Y = 31.5, 35.0
MOUTH_Y, MOUTH_HALF_WIDTH = -35.0, 25.0

# y, half width, z of the front, z of the widest point, z of the back, squareness of the front
SLICES = (
    (-84, 0.1, -50, -50.1, -50.2, 2.0),
    (-83, 17, -37, -52, -72, 2.3),
    (-79, 30, -28, -60, -98, 2.2),
    (-70, 44, -22, -74, -120, 2.0),
    (-55, 56, -22, -87, -138, 2.0),
    (-35, 63, -19.5, -95, -162, 2.1),
    (-15, 67, -21, -99, -180, 2.25),
    (10, 70, -26, -102, -197, 2.6),
    (35, 72, -26, -106, -208, 2.7),
    (56, 74, -20, -110, -213, 2.55),
    (80, 75, -22, -114, -211, 2.45),
    (105, 69, -31, -116, -200, 2.3),
    (125, 56, -48, -117, -183, 2.15),
    (140, 36, -74, -118, -160, 2.0),
    (147, 15, -100, -118, -136, 2.0),
    (148.5, 0.1, -117.9, -118, -118.1, 2.0),
)
# y, z of the ridge, half width where the side is half as high, roundness of the cross-section
NOSE = (
    (-18, -24, 9, 2.0),
    (-13, -15.5, 9, 2.0),
    (-10, -8.5, 10.5, 2.0),
    (-6, -2.6, 12, 2.3),
    (0, 0, 12.5, 2.4),
    (6, -1.8, 12, 2.3),
    (16, -7.5, 11, 2.0),
    (28, -14.5, 9.5, 2.0),
    (40, -20.5, 9, 2.0),
    (50, -20, 12, 2.0),
    (60, -21, 14, 2.0),
)
# x, y, radius across, radius up, height: each is laid on both sides of the face
SWELLINGS = {
    "eye socket": (28, 36, 19, 13, -9.5),
    "inner corner of the eye": (16, 34, 7, 9, -4.0),
    "brow ridge": (30, 54, 22, 7, 2.5),
    "cheekbone": (48, 11, 17, 14, 3.5),
    "cheek": (33, -10, 14, 17, 3.0),
    "hollow of the cheek": (52, -27, 13, 18, -2.0),
    "temple": (64, 58, 10, 18, -4.0),
    "corner of the mouth": (27, MOUTH_Y, 6, 7, -2.2),
    "philtrum": (0, -22, 3, 6, -1.0),
    "fold under the lip": (0, -53, 17, 5, -2.0),
    "chin": (0, -68, 22, 11, 4.0),
}
# Grid lines are closest where the face has most detail: (from, to, count)
ROWS = ((148.5, 140, 4), (140, 100, 8), (100, 60, 13), (60, 46, 8), (46, 26, 20), (26, 4, 11),
        (4, -16, 17), (-16, -25, 5), (-25, -45, 20), (-45, -78, 14), (-78, -83, 5),
        (-83, -84, 2))  # fmt: skip
BEARINGS = ((0, 16, 16), (16, 38, 18), (38, 70, 14), (70, 110, 7), (110, 180, 7))


def sculpt_head() -> Mesh:
    return join(_skull_and_face(), _neck(), _ear(-1), _ear(1))


def lip_line(x: Reals) -> Reals:
    """The y at which the lips meet."""
    y: Reals = MOUTH_Y + 0.6 * bell(abs(x), 7, 5) - 0.6 * ramp(abs(x), 12, MOUTH_HALF_WIDTH)
    return y


def _spaced(spans: tuple[tuple[float, float, int], ...]) -> Reals:
    steps = [np.linspace(start, end, count, endpoint=False) for start, end, count in spans]
    return np.append(np.concatenate(steps), spans[-1][1])


def _section(table: tuple[tuple[float, ...], ...], y: Reals) -> Reals:
    """The table's other columns, smoothly interpolated at each y."""
    rows = np.array(table)
    curve = PchipInterpolator(rows[:, 0], rows[:, 1:])
    return np.moveaxis(curve(np.clip(y, rows[0, 0], rows[-1, 0])), -1, 0)


def _skull_and_face() -> Mesh:
    half = np.radians(_spaced(BEARINGS))
    bearing, y = np.meshgrid(np.r_[half[:0:-1], -half], _spaced(ROWS))
    width, front, middle, back, squareness = _section(SLICES, y)
    across, ahead = np.sin(bearing), np.cos(bearing)
    power = np.where(ahead > 0, squareness, 2.1)
    radius = (abs(across) ** power + abs(ahead) ** power) ** (-1 / power)
    x = width * radius * across
    z = middle + np.where(ahead > 0, front - middle, middle - back) * radius * ahead
    side = abs(x)
    relief = _eye(side, y) + _lips(side, y) + _nose(side, y, front)
    for at_x, at_y, wide, tall, height in SWELLINGS.values():
        both = bell(x, at_x, wide) + bool(at_x) * bell(x, -at_x, wide)
        relief += height * both * bell(y, at_y, tall)
    z += relief * ramp(ahead, 0.1, 0.55) * ramp(y, -84, -76)
    return sheet(x, y, z)


def _nose(side: Reals, y: Reals, face: Reals) -> Reals:
    ridge, width, roundness = _section(NOSE, y)
    height = np.logaddexp(0, ridge - face + 3.0 * bell(y, 36, 12)) * ramp(-y, -62, -50)
    body = height * 0.5 ** np.minimum((side / width) ** roundness, 30)
    wing = 13 * np.maximum(1 - ((side - 10.5) / 8.5) ** 2 - ((y + 3) / 9.5) ** 2, 0) ** 0.6
    nostril = 4.5 * bell(side, 7.5, 3.6) * bell(y, -9.5, 2.0)
    nose: Reals = (body**4 + wing**4) ** 0.25 - nostril
    return nose


def _eye(side: Reals, y: Reals) -> Reals:
    """The globe under its lids, which stand proud of it round an almond-shaped opening."""
    across, up = side - EYE_X, y - EYE_Y - 0.05 * (side - EYE_X)
    globe = 6.0 * bell(across, 0, 13) * bell(up, 0, 10)
    almond = 1 - (across / 14) ** 2
    opening = ramp(np.minimum(5.4 * almond - up, 4.4 * almond + up), -0.7, 0.9)
    crease = bell(up, 3 + 7 * almond, 1.6) + 0.5 * bell(up, -4 - 7 * almond, 2.5)
    eye: Reals = globe - 1.7 * opening - 0.9 * crease * ramp(almond, -0.3, 0.4)
    return eye


def _lips(side: Reals, y: Reals) -> Reals:
    up = y - lip_line(side)
    taper = np.maximum(1 - (side / (MOUTH_HALF_WIDTH + 1)) ** 2, 0)
    bow = 1 - 0.15 * bell(side, 0, 3.5)
    crest = 1.5 + 4.2 * taper * bow
    upper = 6.0 * bell(up, crest, np.where(up > crest, 8.5, 4.8))
    lower = 5.2 * bell(up, -1.5 - 4.8 * taper, 2.5 + 2.8 * taper)
    groove = bell(up, 0, 1) * taper**0.5
    lips: Reals = taper * (np.maximum(upper, lower) + 0.8 * bell(up, 0, 6)) - groove
    return lips


def _neck() -> Mesh:
    bearing, y = np.meshgrid(np.linspace(np.pi, -np.pi, 41), np.linspace(-10, -170, 17))
    flare = ramp(-y, 95, 210)
    x = (52 + 55 * flare) * np.sin(bearing)
    return sheet(x, y, -120 + 0.08 * y + (57 + 22 * flare) * np.cos(bearing))


def _ear(side: int) -> Mesh:
    """A dish with a rolled rim, which stands away from the skull at the back."""
    angle, out = np.meshgrid(-side * np.linspace(0, 2 * np.pi, 25), np.linspace(0, np.pi, 11))
    up, ahead = 30 * np.sin(out) * np.cos(angle), 16 * np.sin(out) * np.sin(angle)
    ahead *= 1 + up / 110
    dish = 4 * np.cos(out) - 8 * bell(out, 0, 0.7)
    return sheet(side * (75 + dish - 0.5 * ahead + 0.1 * up), 20 + up, ahead - 118 - 0.2 * up)
