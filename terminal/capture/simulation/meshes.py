"""Triangle meshes, and the simple solids that scenes are built from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terminal.capture.simulation.fields import Reals
from terminal.jit import exact_kernel
from terminal.scan import Doubles

Triangles = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Doubles
    """(count, 3)."""
    triangles: Triangles
    """(count, 3) vertex numbers."""
    hairiness: Doubles
    """For each vertex, how badly it returns light: 0 for skin and 1 for hair."""

    def moved(self, offset: ArrayLike) -> "Mesh":
        return Mesh(self.vertices + np.asarray(offset), self.triangles, self.hairiness)


def sheet(x: Reals, y: Reals, z: Reals, hairiness: float = 0.0) -> Mesh:
    """A surface given as three grids."""
    index = np.arange(x.size, dtype=np.uint32).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
    triangles = np.stack([np.stack([a, b, c], -1), np.stack([b, d, c], -1)]).reshape(-1, 3)
    vertices = np.stack([x, y, z], -1, dtype=np.float64).reshape(-1, 3)
    return Mesh(vertices, triangles, np.full(x.size, hairiness))


def ellipsoid(
    centre: ArrayLike, radii: ArrayLike, hairiness: float = 0.0, grid: tuple[int, int] = (64, 40)
) -> Mesh:
    u, v = np.meshgrid(np.linspace(0, 2 * np.pi, grid[0]), np.linspace(0, np.pi, grid[1]))
    ball = sheet(np.sin(v) * np.cos(u), np.cos(v), np.sin(v) * np.sin(u), hairiness)
    return Mesh(ball.vertices * np.asarray(radii), ball.triangles, ball.hairiness).moved(centre)


def join(*meshes: Mesh) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes]).tolist()
    return Mesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate([m.triangles + start for m, start in zip(meshes, starts, strict=False)]),
        np.concatenate([mesh.hairiness for mesh in meshes]),
    )


@exact_kernel
def vertex_normals(vertices: Doubles, triangles: Triangles) -> Doubles:
    """(count, 3) unit normals, weighted by the area of the triangles that meet at each vertex."""
    normals = np.zeros(vertices.shape)
    for i in range(len(triangles)):
        a, b, c = triangles[i, 0], triangles[i, 1], triangles[i, 2]
        for axis, p, q in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            area = (vertices[b, p] - vertices[a, p]) * (vertices[c, q] - vertices[a, q])
            area -= (vertices[b, q] - vertices[a, q]) * (vertices[c, p] - vertices[a, p])
            normals[a, axis] += area
            normals[b, axis] += area
            normals[c, axis] += area
    for i in range(len(normals)):
        length = np.sqrt(normals[i, 0] ** 2 + normals[i, 1] ** 2 + normals[i, 2] ** 2) + 1e-9
        for axis in range(3):
            normals[i, axis] /= length
    return normals
