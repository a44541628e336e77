"""One small surface, written in every format by code that shares nothing with the readers."""

import gzip
import io
import json
import struct
import zlib

import numpy as np
from PIL import Image

SIDE = 9
_X, _Y = np.meshgrid(np.linspace(-80, 80, SIDE), np.linspace(-100, 100, SIDE))
POINTS = np.column_stack([_X.ravel(), _Y.ravel(), (0.25 * _X - 600).ravel()])
QUADS = [
    [corner, corner + 1, corner + SIDE + 1, corner + SIDE]
    for corner in range(SIDE * (SIDE - 1))
    if corner % SIDE < SIDE - 1
]
TRIANGLES = [face for a, b, c, d in QUADS for face in ([a, b, c], [a, c, d])]
MIXED = QUADS[:20] + TRIANGLES[40:]
AREA = 160 * 200 * np.hypot(1, 0.25)
DEPTH = np.arange(500, 500 + 6 * 8, dtype=np.uint16).reshape(6, 8) * 7
INTRINSICS = {"width": 8, "height": 6, "intrinsic_matrix": [300, 0, 0, 0, 310, 0, 3.5, 2.5, 1]}
METADATA = (
    "Frame Info: \nType,Depth\nFormat,Z16\nTimestamp (ms),1.50\nResolution x,8\nResolution y,6\n"
    "Bytes per pixel,2\n\nIntrinsic:,\nFx,300.000000\nFy,310.000000\nPPx,3.500000\nPPy,2.500000\n"
    "Distorsion,Brown Conrady\n"
)


def lines(rows, before="", between=" ", after=""):
    return "".join(f"{before}{between.join(f'{v:g}' for v in row)}{after}\n" for row in rows)


def png(pixels=DEPTH, kind="PNG"):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind)
    return file.getvalue()


def raw_png(columns, rows, filtered, interlaced=0):
    """A 16-bit grey PNG round rows that are filtered already."""
    header = struct.pack(">IIBBBBB", columns, rows, 16, 0, 0, 0, interlaced)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(filtered), b"IEND"]
    sealed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(sealed)


def write_burst(folder, count=3, **fields):
    """Frame n is DEPTH + n."""
    (folder / "depth").mkdir(parents=True)
    for index in range(count):
        (folder / f"depth/{index}.png").write_bytes(png(DEPTH + index))
    (folder / "intrinsic.json").write_text(json.dumps(INTRINSICS | fields))
    return folder


def vivid():
    """With a last row of invalid points."""
    flags = [1] * len(POINTS) + [0] * SIDE
    planes = np.vstack([POINTS, np.full((SIDE, 3), -999999)]).T
    header = f"{SIDE + 1} rows\n{SIDE} columns\npixels (flag X Y Z):\n"
    return (header + lines([flags, *planes])).encode()


def bnt():
    planes = np.vstack([POINTS, np.full((SIDE, 3), -1e9)]).T
    body = np.vstack([planes, planes[:2]]).astype("<f8")
    return struct.pack("<HHdH5sI", SIDE + 1, SIDE, -1e9, 5, b"a.png", body.size) + body.tobytes()


def ply(points=POINTS, faces=(), order="<", kind="float32"):
    """Binary in that byte order, or text for None. A colour comes before the coordinates."""
    layout = {"<": "binary_little_endian", ">": "binary_big_endian", None: "ascii"}[order]
    header = f"ply\nformat {layout} 1.0\ncomment a face\nelement vertex {len(points)}\n"
    header += "property uchar red\n" + "".join(f"property {kind} {axis}\n" for axis in "xyz")
    if faces:
        header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\n"
    header += "end_header\n"
    if order is None:
        return (header + lines(points, "7 ") + lines([len(f), *f] for f in faces)).encode()
    code = "f" if kind == "float32" else "d"
    records = [struct.pack(f"{order}B3{code}", 7, *point) for point in points]
    records += [struct.pack(f"{order}B{len(face)}i", len(face), *face) for face in faces]
    return header.encode() + b"".join(records)


def pcd(points=POINTS, data="binary", size=4):
    header = (
        f"# .PCD v0.7\nVERSION 0.7\nFIELDS x y z\nSIZE {size} {size} {size}\nTYPE F F F\n"
        f"COUNT 1 1 1\nWIDTH {len(points)}\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\n"
        f"POINTS {len(points)}\nDATA {data}\n"
    ).encode()
    if data == "ascii":
        return header + lines(points).encode()
    if data == "binary":
        return header + points.astype(f"<f{size}").tobytes()
    planes = points.T.astype(f"<f{size}").tobytes()
    runs = [planes[start : start + 32] for start in range(0, len(planes), 32)]
    packed = b"".join(bytes([len(run) - 1]) + run for run in runs)  # LZF, as literals alone
    return header + struct.pack("<II", len(packed), len(planes)) + packed


def obj(points=POINTS, faces=MIXED):
    corners = "".join("f " + " ".join(f"{i + 1}/1" for i in face) + "\n" for face in faces)
    return f"mtllib absent.mtl\n{lines(points, 'v ')}vt 0 0\nvn 0 0 1\n{corners}".encode()


def stl():
    records = [struct.pack("<12x9f2x", *POINTS[face].ravel()) for face in TRIANGLES]
    return struct.pack("<80sI", b"solid, though binary", len(records)) + b"".join(records)


def text_stl():
    facet = "facet normal 0 0 1\nouter loop\n{}endloop\nendfacet\n"
    facets = "".join(facet.format(lines(POINTS[face], "vertex ")) for face in TRIANGLES)
    return f"solid face\n{facets}endsolid face\n".encode()


def wrl(version=2):
    points = f"{{ point [\n{lines(POINTS, after=',')}] }}"
    faces = f"coordIndex [ # [faces\n{lines(MIXED, between=', ', after=', -1,')}]"
    if version == 1:
        shape = f"Separator {{ Coordinate3 {points} IndexedFaceSet {{ {faces} }} }}"
        return f"#VRML V1.0 ascii\n{shape}\n".encode()
    texture = "texCoord TextureCoordinate { point [0 0, 1 1, 0 1] } texCoordIndex [0 1 2 -1]"
    shape = f"IndexedFaceSet {{ {texture} {faces} coord DEF c Coordinate {points} }}"
    look = 'appearance Appearance { texture ImageTexture { url "#{.jpg" } }'
    return f"#VRML V2.0 utf8\nShape {{ {look} geometry {shape} }}\n".encode()


CLOUDS = {
    "scan.abs": vivid(),
    "scan.abs.gz": gzip.compress(vivid(), mtime=0),
    "scan.bnt": bnt(),
    "little.ply": ply(),
    "big.ply": ply(order=">", kind="float64"),
    "text.ply": ply(order=None),
    "text.pcd": pcd(data="ascii"),
    "binary.pcd": pcd(),
    "double.pcd": pcd(size=8),
    "packed.pcd": pcd(data="binary_compressed"),
    "points.obj": obj(faces=()),
    "scan.xyz": lines(POINTS).encode(),
}
MESHES = {
    "mesh-little.ply": ply(faces=MIXED),
    "mesh-big.ply": ply(faces=MIXED, order=">"),
    "mesh-text.ply": ply(faces=MIXED, order=None),
    "mesh.obj": obj(),
    "binary.stl": stl(),
    "text.stl": text_stl(),
    "one.wrl": wrl(1),
    "two.wrl": wrl(2),
    "zipped.wrl": gzip.compress(wrl(2), mtime=0),
}
IMAGES = {
    "scan.png": png(),
    "Clean_0001_001_20050913115022_Range.png": png((DEPTH % 251).astype(np.uint8)),
    "shot_Depth.raw": DEPTH.astype("<u2").tobytes(),
}
