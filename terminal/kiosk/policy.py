"""The `[access]` section of the settings."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError


class Mode(StrEnum):
    FACE = "face"
    CARD_AND_FACE = "card-and-face"
    FACE_AND_PIN = "face-and-pin"


@dataclass(frozen=True)
class Policy:
    mode: Mode = Mode.FACE
    time_zone: str | None = None
    """Of the site's hours and dates. By default, the computer's."""

    def __post_init__(self) -> None:
        try:
            self.today()
        except (ZoneInfoNotFoundError, ValueError, OSError):
            example = "name one as in 'Europe/Berlin' (see timedatectl list-timezones)"
            raise ValueError(f"there is no time zone {self.time_zone!r}; {example}") from None

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(None if self.time_zone is None else ZoneInfo(self.time_zone))

    def today(self) -> date:
        return self.local(datetime.now()).date()


FACE_ALONE = Policy()
