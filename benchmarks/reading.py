"""Times each scan format beside the usual way of reading it: `python -m benchmarks.reading`.

The times are CPU milliseconds, the best of several runs, with kernels compiled and files cached.
"""

import gzip
import json
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import open3d
from PIL import Image

from terminal.capture.replay import Recording, read_scan

Work = Callable[[], object]
Comparison = tuple[str, Work, str, Work]


def best_time(work: Work, runs: int = 5) -> float:
    times = []
    while len(times) < runs and (len(times) < 2 or sum(times) < 2):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def dome(rows: int, columns: int) -> np.ndarray:
    """(rows, columns, 3): a noisy surface of a head's size, 700 mm away."""
    x, y = np.meshgrid(np.linspace(-150, 150, columns), np.linspace(-150, 150, rows))
    noise = np.random.default_rng(0).normal(0, 40 / columns, x.shape)
    return np.dstack([x, y, 700 + (x**2 + y**2) / 300 + noise])


def depth_images(folder: Path) -> Iterator[Comparison]:
    for rows, columns in (480, 640), (720, 1280):
        burst = folder / f"{columns}"
        (burst / "depth").mkdir(parents=True)
        (burst / "intrinsic.json").write_text(
            json.dumps(dict.fromkeys(["fx", "fy", "cx", "cy"], 400))
        )
        path = burst / "depth/0.png"
        Image.fromarray((dome(rows, columns)[..., 2] * 10).astype(np.uint16)).save(path)

        def pillow(path: Path = path) -> object:
            return np.asarray(Image.open(path), np.float32)

        yield f"depth PNG, {columns} x {rows}", lambda p=path: read_scan(p), "Pillow", pillow
    for index in range(1, 100):
        path.with_stem(str(index)).hardlink_to(path)
    yield (
        "100 such frames, streamed",
        lambda: deque(Recording(burst).frames(), 0),
        "Pillow",
        lambda: deque((pillow() for _ in range(100)), 0),
    )


def vivid(folder: Path) -> Iterator[Comparison]:
    points = dome(480, 640).reshape(-1, 3)
    valid = np.hypot(*points[:, :2].T) < 90  # 28% of the pixels, as in a scan of head and shoulders
    path = folder / "scan.abs.gz"
    with gzip.open(path, "wt", compresslevel=6) as file:
        file.write("480 rows\n640 columns\npixels (flag X Y Z):\n")
        np.savetxt(file, [valid], "%d")
        np.savetxt(file, np.where(valid, points.T, -999999), "%.6f")
    name, ours = ".abs.gz, 640 x 480", lambda: read_scan(path)
    yield name, ours, "gzip and loadtxt", lambda: np.loadtxt(path, skiprows=3)
    yield name, ours, "gzip alone", lambda: gzip.decompress(path.read_bytes())


def surfaces(folder: Path, side: int) -> Iterator[Comparison]:
    io, vectors = open3d.io, open3d.utility
    corner = np.arange(side**2).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = np.vstack([corner + np.array([0, 1, side]), corner + np.array([1, side + 1, side])])
    points = vectors.Vector3dVector(dome(side, side).reshape(-1, 3))
    cloud = open3d.geometry.PointCloud(points)
    mesh = open3d.geometry.TriangleMesh(points, vectors.Vector3iVector(triangles))
    mesh.compute_triangle_normals()
    clouds = "binary.ply", "text.ply", "binary.pcd", "text.pcd", "compressed.pcd", "text.xyz"
    for name in (*clouds, "mesh.ply", "mesh.obj", "mesh.stl"):
        path, is_cloud = folder / name, name in clouds
        write = io.write_point_cloud if is_cloud else io.write_triangle_mesh
        read = io.read_point_cloud if is_cloud else io.read_triangle_mesh
        write(
            path,
            cloud if is_cloud else mesh,
            write_ascii="text" in name,
            compressed="compressed" in name,
        )
        label = f"{name}, {side**2:,} points"
        yield label, lambda p=path: read_scan(p), "Open3D", lambda p=path, r=read: r(p)


def main() -> None:
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    print("Ours includes finding the unit and sampling a mesh; the peer only loads the file.\n")
    print(f"{'':36}{'ours':>9}{'peer':>9}{'speed-up':>10}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for group in (
            depth_images(folder),
            vivid(folder),
            surfaces(folder, 316),
            surfaces(folder, 1000),
        ):
            for label, ours, peer, theirs in group:
                own, other = best_time(ours), best_time(theirs)
                print(f"{label:36}{own:9.1f}{other:9.1f}{other / own:9.1f}x  {peer}", flush=True)


if __name__ == "__main__":
    main()
