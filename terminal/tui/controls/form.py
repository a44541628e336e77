"""A question, with fields or without, whose answer changes something."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll

from terminal.kiosk.runner import Runner
from terminal.tui.controls.page import Page
from terminal.tui.controls.text import Field, Key, Words


class Form(Page):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "close")]
    AUTO_FOCUS = "Field, #cancel"  # so that Enter pressed twice agrees to nothing

    def __init__(
        self,
        runner: Runner,
        heading: str,
        text: str,
        verb: str,
        commit: Callable[..., object] = lambda: None,
        *,
        fields: Sequence[Field] = (),
        then: Callable[[], object] = lambda: None,
        grave: bool = False,
        remove: Callable[[], object] | None = None,
    ) -> None:
        """`commit` gets each field's text on another thread, and refuses with an InputError.

        `remove` is a third answer, which takes away the thing that is asked for.
        """
        super().__init__(runner)
        self._heading, self._text, self._verb, self._grave = heading, text, verb, grave
        self._commit, self._fields, self._then, self._take_away = commit, fields, then, remove

    def body(self) -> ComposeResult:
        with VerticalScroll(classes="card", can_focus=False):
            yield Words(self._heading, classes="heading")
            if self._text:
                yield Words(self._text, classes="prose")
            yield from self._fields
            with Horizontal(classes="buttons"):
                yield Key("Cancel", "close", "esc", id="cancel")
                if self._take_away:
                    yield Key("Remove", "remove", id="remove", classes="grave")
                yield Key(self._verb, "commit", id="commit", classes="grave" * self._grave)

    def on_input_submitted(self, event: Field.Submitted) -> None:
        if event.input is self._fields[-1]:
            self.action_commit()
        else:
            self.focus_next()

    def action_commit(self) -> None:
        values = [field.value for field in self._fields]
        self.change(lambda: self._commit(*values), self._done)

    def action_remove(self) -> None:
        if self._take_away:
            self.change(self._take_away, self._done)

    def _done(self, _: object) -> None:
        self.action_close()
        self._then()
