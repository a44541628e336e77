"""The parts of a face that the two papers match, as masks over a surface's cells.

Neither paper gives their sizes. These were drawn on the average face.
"""

import numpy as np

from terminal.engine.surface import X, Y

NOSE_BASE = 14.0  # mm below the tip; under this the lip moves

# Li and Da's rigid regions.
A = (np.abs(X) < 52) & (Y > -72) & (Y < -22)
"""The forehead and eyes."""
B = (np.abs(X) < 22 + Y / 5) & (Y >= -22) & (Y < NOSE_BASE)
"""The nose."""
RIGID = A | B
STABLE = (Y > -72) & (Y < NOSE_BASE)
"""The nose and above: where the profile keeps its shape."""

# Wang, Feng and Yang's regions. Their M depends on each face's landmarks.
C = np.hypot(X, Y + 8) < 28
"""A circle round the nose."""
E = np.hypot(X / 26, (Y + 22) / 38) < 1
"""An ellipse round the nose, reaching up to the brow."""
F = np.hypot(X / 60, (Y + 4) / 76) < 1
"""The whole face."""
U = F & (Y < NOSE_BASE)
"""The upper face."""
