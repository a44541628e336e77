"""A camera for a kiosk with no status line: its troubles go to stderr."""

from collections.abc import Iterator

from terminal.capture.source import FrameSource, Outage
from terminal.cli.output import complain
from terminal.scan import Frame, InputError


class Announced:
    def __init__(self, source: FrameSource) -> None:
        """Raises InputError if there is no camera to begin with. Later outages are waited out."""
        self.name, self.live = source.name, source.live
        self._items = source.frames()
        self._first = next(self._items, None)
        while isinstance(self._first, Outage):
            if not self._first.starting:
                raise InputError(self._first.reason)
            self._first = next(self._items, None)

    def frames(self) -> Iterator[Frame | Outage]:
        # A live camera's first frame is stale by now.
        item, trouble = None if self.live else self._first, None
        items, self._items = self._items, iter(())  # so closing this releases the camera
        if item:
            yield item
        for item in items:
            if isinstance(item, Frame) and trouble:
                trouble = None
                complain(f"{self.name} is back")
            elif isinstance(item, Outage) and not item.starting and item.reason != trouble:
                trouble = item.reason
                complain(trouble)
            yield item
