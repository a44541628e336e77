import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from terminal.capture.formats import binary, surfaces
from terminal.capture.replay import read_scan
from terminal.scan import InputError
from tests.capture.formats.specimens import (
    AREA,
    CLOUDS,
    MESHES,
    MIXED,
    POINTS,
    TRIANGLES,
    lines,
    obj,
    pcd,
    ply,
    png,
    wrl,
)

TEXT = ["scan.abs", "text.ply", "text.pcd", "scan.xyz", "mesh.obj", "text.stl", "two.wrl"]


@pytest.mark.parametrize("name", CLOUDS)
def test_a_cloud_reads_as_its_points(read, name):
    points = read(name, CLOUDS[name]).points
    assert points.dtype == np.float32 and points.flags.c_contiguous
    assert_array_equal(points, POINTS)


@pytest.mark.parametrize("name", MESHES)
def test_a_coarse_mesh_is_sampled_at_one_point_a_square_millimetre(read, name):
    points = read(name, MESHES[name]).points
    assert len(points) == pytest.approx(AREA, abs=2)
    assert_allclose(points[:, 2], 0.25 * points[:, 0] - 600, atol=1e-3)
    cells = np.histogram2d(*points[:, :2].T, bins=(40, 50), range=[(-80, 80), (-100, 100)])[0]
    assert cells.min() >= 11 and cells.max() <= 22  # 16.5 in each; random points give 4 to 32
    assert_array_equal(read(name, MESHES[name]).points, points)


@pytest.mark.parametrize("name", [*CLOUDS, *MESHES])
def test_capitals_accents_and_spaces_in_a_name_change_nothing(read, name):
    data = (CLOUDS | MESHES)[name]
    assert_array_equal(read(f"Zoë Müller {name.upper()}", data).points, read(name, data).points)


@pytest.mark.parametrize("name", TEXT)
def test_windows_line_ends_and_a_byte_order_mark_change_nothing(read, name):
    data = (CLOUDS | MESHES)[name]
    windows = b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")
    assert_array_equal(read(name, windows).points, read(name, data).points)


def test_a_binary_ply_may_have_windows_line_ends_in_its_header(read):
    header, body = ply().split(b"end_header\n")
    data = (header + b"end_header\n").replace(b"\n", b"\r\n") + body
    assert_array_equal(read("a.ply", data).points, POINTS)


def test_a_ply_may_mix_types_and_order_its_axes_any_way(read):
    records = np.rec.fromarrays(POINTS.T[::-1], formats="<i2,<f8,<f4")
    header = (
        "ply\nformat binary_little_endian 1.0\ncomment\nelement camera 1\nproperty uchar id\n"
        "element vertex 81\nproperty short z\nproperty double y\nproperty float x\nend_header\n"
    )
    assert_array_equal(read("a.ply", header.encode() + b"\n" + records.tobytes()).points, POINTS)


def test_a_pcd_may_have_the_padding_that_pcl_writes(read):
    header = (
        "FIELDS _ x y z _\nSIZE 1 4 4 4 1\nTYPE U F F F U\nCOUNT 4 1 1 1 12\n"
        "WIDTH 9\nHEIGHT 9\nPOINTS 81\nDATA binary\n"
    )
    records = np.pad(POINTS, [(0, 0), (1, 3)]).astype("<f4")
    assert_array_equal(read("a.pcd", header.encode() + records.tobytes()).points, POINTS)


def test_compressed_doubles_are_refused_and_not_read_as_zeros(read):
    with pytest.raises(InputError, match="save it uncompressed"):
        read("a.pcd", pcd(data="binary_compressed", size=8))


@pytest.mark.parametrize("name", ["a.ply", "a.pcd"])
@pytest.mark.parametrize("layout", [{}, {"write_ascii": True}, {"compressed": True}])
def test_what_open3d_writes_reads_back(name, layout):
    import open3d

    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(POINTS))
    cloud.estimate_normals()
    open3d.io.write_point_cloud(name, cloud.paint_uniform_color([1, 0.5, 0]), **layout)
    assert_array_equal(read_scan(name).data.points, POINTS)


@pytest.mark.parametrize("unit", [1, 10, 1000])
@pytest.mark.parametrize("size", [0.55, 1, 3])
@pytest.mark.parametrize("distance", [0, 600])
def test_a_face_or_a_bust_comes_back_in_millimetres_from_any_unit(read, unit, size, distance):
    truth = (POINTS + np.array([1, 1, 600])) * size + [0, 0, distance]
    assert_allclose(read("a.xyz", lines(truth / unit)).points, truth, atol=0.02)
    sampled = read("a.obj", obj(truth / unit)).points
    assert_allclose(sampled.max(axis=0), truth.max(axis=0), atol=2)


@pytest.mark.parametrize("wall", [1.5, 3, 6, 12])
def test_a_room_in_metres_is_not_taken_for_a_face_in_centimetres(read, wall):
    rays = np.stack(np.meshgrid(np.linspace(-1, 1, 40), np.linspace(-0.6, 0.6, 30), 1), -1)
    rays = rays.reshape(-1, 3)
    room = rays * np.where(np.abs(rays[:, :2]).max(axis=1) < 0.15, 0.6, wall)[:, None]
    assert_allclose(read("a.xyz", lines(room)).points, room * 1000, atol=0.1)


def test_holes_and_strays_neither_stay_nor_change_the_unit(read):
    holes = np.vstack([np.zeros((200, 3)), np.full((99, 3), np.nan), [[np.inf, 0, 1], [90, 0, 0]]])
    for data in ("ascii", "binary"):
        points = read("a.pcd", pcd(np.vstack([POINTS / 1000, holes]), data)).points
        assert_allclose(points, [*POINTS, [90_000, 0, 0]], atol=1e-3)


def test_a_floor_under_a_head_does_not_change_its_unit_or_thin_it(read):
    floor = [[-5000, 150, -5000], [5000, 150, -5000], [0, 150, 5000]]
    mesh = obj(np.vstack([POINTS, floor]) / 1000, [*TRIANGLES, [81, 82, 83]])
    assert (read("a.obj", mesh).points[:, 1] < 101).sum() == pytest.approx(AREA, abs=2)


def test_a_huge_mesh_gives_its_own_points_and_a_bounded_number_more(read, monkeypatch):
    monkeypatch.setattr(surfaces, "MAX_SAMPLES", 1000)
    points = read("a.obj", obj()).points
    assert len(points) == 1000 + len(POINTS)
    assert_array_equal(points[1000:], POINTS)


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z\n" + lines(POINTS, between=","),
        "//X Y Z R G B\n81\n" + lines(POINTS, after=" 255 0 0"),
        "Scan of 3 May\n\nid, X (mm), Y (mm), Z (mm)\n" + lines(POINTS, "1, ", ", "),
        '"x","y","z"\n' + lines(POINTS, '"', '","', '"'),
        "z\ty\tx\n" + lines(POINTS[:, ::-1], between="\t"),
        lines(POINTS / 1000, between=";").replace(".", ","),
        lines(POINTS / 1000).replace(".", ","),
        lines(POINTS).replace("\n", "\r") + "# the end",
        lines(POINTS).encode("utf-16"),
    ],
    ids=range(9),
)
def test_an_xyz_file_reads_however_it_was_exported(read, text):
    assert_allclose(read("a.xyz", text).points, POINTS, atol=1e-3)


@pytest.mark.parametrize(("spacing", "finest"), [(3, 3), (5, 2.5), (6, 3), (12, 12)])
def test_a_sparse_cloud_gains_midpoints_but_keeps_its_holes(read, spacing, finest):
    x, y = np.mgrid[-60:61:spacing, -90:91:spacing].reshape(2, -1)
    grid = np.column_stack([x, y, np.full(len(x), 600)])[np.hypot(x, y) > 15]
    points = read("grid.xyz", "".join(f"{x} {y} {z}\n" for x, y, z in grid)).points
    assert np.diff(np.unique(points[:, 0])).max() == finest
    assert np.hypot(*points[:, :2].T).min() > 14 and (points[:, 2] == 600).all()


def test_a_binary_xyz_is_refused_by_name(read):
    with pytest.raises(InputError, match="3D_RMA"):
        read("a.xyz", b"\x51\x00" + POINTS.astype("<f4").tobytes())


def test_an_obj_may_count_backwards_and_have_colours_and_loose_edges(read):
    faces = [
        lines(POINTS[face], "v ", after=" 1 0 0") + "f -3 -2 -1\nl 1 2\n" for face in TRIANGLES
    ]
    expected = read("a.obj", obj(faces=TRIANGLES)).points
    assert_array_equal(read("a.obj", "".join(faces)).points, expected)


def test_each_shape_of_a_vrml_file_uses_its_own_points(read):
    points = read("a.wrl", wrl() + wrl().replace(b" -6", b" -7").replace(b" -5", b" -6")).points
    assert np.histogram(points[:, 2], [-750, -650, -550])[0] == pytest.approx([AREA] * 2, abs=2)


def test_a_face_past_the_last_point_is_an_error(read):
    faces = [*MIXED, [0, 1, 2, 10**6]]
    for name, data in ("a.ply", ply(faces=faces)), ("a.obj", obj(faces=faces)):
        with pytest.raises(InputError, match="a point that is not there"):
            read(name, data)


def test_a_texas_range_image_is_orthographic_with_the_brightest_nearest(read):
    points = read("a_Range.png", png(np.array([[0, 100], [200, 0]], np.uint8))).points
    assert_allclose(points, [[0.32, 0.32, 32], [0, 0, 64]])


def test_a_file_replaced_after_it_was_checked_is_an_error(tmp_path):
    (tmp_path / "a.pcd").write_bytes(pcd(POINTS + 1))
    with pytest.raises(InputError, match="changed while"):
        binary.read_points(tmp_path / "a.pcd", pcd())


@pytest.mark.parametrize(
    ("name", "nose"),
    [
        ("james/james.obj", (-10.6, -30.8, 38.4)),
        ("meshmonk/DemoFace_10K.obj", (13.5, 27.6, 120.0)),
        ("lee/head.ply", (0, 0, 0)),
    ],
)
def test_a_real_mesh_keeps_its_own_axes(shared, name, nose):
    points = read_scan(shared / "data/real" / name).data.points
    assert np.linalg.norm(points - nose, axis=1).min() < 1.5


def test_a_real_room_in_metres_comes_back_in_millimetres(shared):
    points = read_scan(shared / "data/real/pcl/person.pcd").data.points
    assert (points[:, 2].min(), points[:, 2].max()) == pytest.approx((607, 3779))
