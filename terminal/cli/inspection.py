"""`faceterm inspect`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from terminal.cli.hints import DepthScale, Intrinsics, hints_from
from terminal.cli.options import ConfigOption, GalleryOption, JsonOption
from terminal.cli.output import BAD_INPUT, NOT_ACCEPTED, complain, progress, show
from terminal.cli.recognise import Scans
from terminal.scan import InputError

if TYPE_CHECKING:
    from terminal.engine.registration import Face

commands = typer.Typer()

MOST_PLOTTED = 24  # faces, at a row each; more make a picture too tall to open
MEASURES = ("nose", "yaw", "pitch", "roll", "frames", "coverage", "noise")
LINE = (
    "nose at {nose[0]:.1f}, {nose[1]:.1f}, {nose[2]:.1f} mm; yaw {yaw:z.0f}, pitch {pitch:z.0f}, "
    "roll {roll:z.0f} degrees; frames {frames}, coverage {coverage:.0%}, noise {noise:.2f} mm"
)


@commands.command()
def inspect(
    scans: Scans,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="PNG", help="Draw each face, its nose, profile and regions."),
    ] = None,
    intrinsics: Intrinsics = None,
    depth_scale: DepthScale = None,
    gallery: GalleryOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say what was found in each scan, and how good it is. No gallery is opened."""
    from terminal.cli.settings import load_settings
    from terminal.evaluation.batch import acquire, in_processes

    load_settings(config, gallery=gallery)
    hints = hints_from(intrinsics, depth_scale)
    if plot:
        _check_plot(plot, scans)
    status, faces = 0, []
    with closing(in_processes(lambda scan: acquire(scan, hints), scans)) as found:
        for scan, face in zip(scans, progress(found, "Inspecting", len(scans)), strict=True):
            if isinstance(face, Exception):
                unreadable = isinstance(face, InputError)
                if unreadable:
                    complain(face)
                status = max(status, BAD_INPUT if unreadable else NOT_ACCEPTED)
                fields = {
                    "scan": scan,
                    "face": False,
                    **dict.fromkeys(MEASURES),
                    "reason": str(face),
                }
                show(as_json, fields, f"{scan}: {'error' if unreadable else face}")
                continue
            measures = _measures(face)
            fields = {"scan": scan, "face": True, **measures, "reason": "a face fit to match"}
            show(as_json, fields, f"{scan}: {LINE.format(**measures)}")
            faces += [(scan, face)] if plot else []
    if plot and faces:
        from terminal.evaluation.portrait import plot_faces

        plot_faces(faces, plot)
    elif plot:
        complain(f"{plot}: not written, because there is no face to draw")
    raise typer.Exit(status)


def _measures(face: "Face") -> dict[str, Any]:
    from terminal.engine.patches import Patches
    from terminal.engine.regions import F

    nose = [round(float(value), 2) for value in face.nose]
    angles = (round(angle, 1) for angle in face.angles)
    coverage = round(float(face.surface.seen[F].mean()), 3)
    noise = round(float(Patches.of(face.surface).noise()) ** 0.5, 3)
    return dict(zip(MEASURES, (nose, *angles, face.frames, coverage, noise), strict=True))


def _check_plot(plot: Path, scans: list[str]) -> None:
    """`--plot *.png` would otherwise draw over the first scan."""
    from terminal.capture.formats.png import is_picture
    from terminal.capture.formats.texas import is_range_image

    if plot.suffix.lower() != ".png" or plot.is_dir():
        raise InputError(f"--plot {plot}: give a file name that ends in .png")
    if not plot.parent.is_dir():
        raise InputError(f"--plot {plot}: there is no folder {plot.parent}")
    if plot.exists() and plot.stat().st_size and (is_range_image(plot) or not is_picture(plot)):
        raise InputError(f"--plot {plot}: that may be a scan, and would be lost; give a new name")
    if len(scans) > MOST_PLOTTED:
        raise InputError(f"--plot draws at most {MOST_PLOTTED} scans, not {len(scans)}")
