"""Labels, buttons and fields. None of them reads markup, so a name is only ever text."""

from collections.abc import Iterable

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Input, Static

from terminal.gallery.names import JOINERS

LONGEST = 1000  # characters in a field; the gallery has its own, lower limits


def literal(text: str, style: str = "") -> Content:
    """One line that a terminal shows and cannot obey, even if a file's name is in it."""
    shown = "".join(c if _harmless(c) else "?" for c in text)
    return Content.styled(shown, style) if style else Content(shown)


def _harmless(character: str) -> bool:
    return character.isprintable() or character in JOINERS


def _content(text: str | Content) -> Content:
    return Content("\n").join(map(literal, text.split("\n"))) if isinstance(text, str) else text


class Words(Static):
    def __init__(
        self, text: str | Content = "", id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(_content(text), id=id, classes=classes)
        self._said: object = text

    def say(self, text: str | Content) -> None:
        """Costs nothing if it says that already."""
        if text != self._said:
            self._said = text
            grows = bool(self.styles.height and self.styles.height.is_auto)
            self.update(_content(text), layout=grows)


class Key(Button):
    """A button that runs the nearest action of that name, and may name a key that does the same."""

    def __init__(
        self,
        label: str,
        action: str,
        key: str = "",
        *,
        focusable: bool = True,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(Content(f"{key} {label}".strip()), id=id, classes=classes)
        self._deed, self._hint_length, self.can_focus = action, len(key), focusable
        self.active_effect_duration = 0  # a button ignores taps while its effect lasts

    def render(self) -> Content:
        label, lit = Content(str(self.label)), self.has_focus or self.has_class("chosen")
        return label if lit else label.stylize("$primary", 0, self._hint_length)

    def watch_label(self) -> None:
        self.refresh(layout=True)

    def on_button_pressed(self) -> None:
        method = f"action_{self._deed.removeprefix('app.').partition('(')[0]}"
        owner = next(node for node in self.ancestors if hasattr(node, method))
        owner.call_later(self.app.run_action, self._deed, owner)


class Field(Input):
    class Touched(Message):
        """Whoever taps a field may have no keyboard."""

    def __init__(
        self, label: str, value: str = "", hint: str = "", *, secret: bool = False, id: str = ""
    ) -> None:
        super().__init__(value, hint, password=secret, max_length=LONGEST, id=id or None)
        self.border_title = label
        self.cursor_blink = False

    def replace(self, text: str, start: int, end: int) -> None:
        """All that is typed or pasted comes through here, and is drawn as it is."""
        spaced = (" " if character.isspace() else character for character in text)
        super().replace("".join(filter(_harmless, spaced)), start, end)

    def on_click(self, _: events.Click) -> None:
        self.post_message(self.Touched())


def choose(keys: Iterable[Widget], id: str) -> None:
    """Marks one of some keys as the present choice."""
    for key in keys:
        key.set_class(key.id == id, "chosen")
