"""The status line: the camera, the frame rate, the gallery, the outputs and the other doors."""

from textual.content import Content

from terminal.kiosk.view import StatusItem, View
from terminal.tui.controls.text import Words, literal

SEPARATOR = Content.styled("  ·  ", "$muted")
MOST_LINES = 3


class StatusLine(Words):
    """It takes a second or third line rather than leave an entry out."""

    def __init__(self) -> None:
        super().__init__(id="status")

    def show(self, view: View) -> None:
        lines: list[Content] = []
        for entry in map(_entry, _items(view)):
            if lines and (longer := lines[-1] + SEPARATOR + entry).cell_length <= self.size.width:
                lines[-1] = longer
            else:
                lines.append(entry)
        lines = lines[:MOST_LINES]
        if len(lines) != self.size.height:
            self.styles.height = len(lines)
        self.say(Content("\n").join(lines))


def _items(view: View) -> list[StatusItem]:
    """Faults come first, so that they are the last to be cut off."""
    people = f"{view.people:,} {'person' if view.people == 1 else 'people'}"
    items = [
        view.camera,
        StatusItem("", f"{view.frame_rate:2.0f} fps"),
        StatusItem("gallery", people),
        *view.status,
    ]
    return sorted(items, key=lambda item: item.ok)


def _entry(item: StatusItem) -> Content:
    if not item.ok:
        return literal(f" ! {item.label} {item.text} ", "bold $foreground on $danger")
    return literal(f"{item.label} ".lstrip(), "$muted") + literal(item.text)
