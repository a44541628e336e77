"""The status line: the camera, the frame rate, the gallery and the outputs."""

from textual.content import Content

from terminal.kiosk.view import StatusItem, View
from terminal.tui.controls.text import literal


def status_items(view: View) -> list[StatusItem]:
    """Faults come first, so that a narrow screen never cuts one off."""
    people = f"{view.people:,} {'person' if view.people == 1 else 'people'}"
    items = [
        view.camera,
        StatusItem("", f"{view.frame_rate:2.0f} fps"),
        StatusItem("gallery", people),
        *view.status,
    ]
    return sorted(items, key=lambda item: item.ok)


def status_line(items: list[StatusItem]) -> Content:
    return Content.styled("  ·  ", "$muted").join(map(_entry, items))


def _entry(item: StatusItem) -> Content:
    if not item.ok:
        return literal(f" ! {item.label} {item.text} ", "bold $foreground on $danger")
    return literal(f"{item.label} ".lstrip(), "$muted") + literal(item.text)
