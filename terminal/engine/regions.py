"""The parts of a face that the two papers match, as masks over a surface's cells.

Neither paper gives their sizes. These were drawn on the average face, then adjusted on simulated
scans.
"""

import numpy as np

from terminal.engine.surface import X, Y

NOSE_BASE = 14.0  # mm below the tip; under this the lip moves
CHEEKS = -28.0  # a smile lifts the cheeks up to here
BROWS = (np.abs(X) < 45) & (Y > -58) & (Y < -42)  # they rise and knit by several millimetres

# Li and Da's rigid regions.
A = (np.abs(X) < 60) & (Y > -82) & (Y < CHEEKS) & ~BROWS
"""The forehead and eyes."""
B = (np.abs(X) < 22 + Y / 5) & (Y >= CHEEKS) & (Y < NOSE_BASE)
"""The nose."""
RIGID = A | B
STABLE = Y < NOSE_BASE
"""The nose and above: where the profile keeps its shape."""

# Wang, Feng and Yang's regions. Their M depends on each face's landmarks.
C = np.hypot(X, Y + 24) < 52
"""A circle round the nose."""
E = np.hypot(X / 38, (Y + 26) / 62) < 1
"""An ellipse round the nose, reaching up the forehead."""
F = np.hypot(X / 60, (Y + 4) / 76) < 1
"""The whole face."""
U = RIGID
"""The upper face, without the brows and cheeks."""
