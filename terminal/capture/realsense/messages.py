"""What the SDK's process tells its parent. Free of numpy, so that the child starts at once."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mode:
    width: int
    height: int
    fps: int

    def __str__(self) -> str:
        return f"{self.width} x {self.height} at {self.fps} frames a second"


@dataclass(frozen=True)
class Camera:
    """The device that was opened."""

    model: str
    serial: str
    firmware: str
    usb: str
    """The USB version of the link, such as 3.2, or empty if it is not USB."""
    mode: Mode
    preset: str
    """The visual preset that was set, or empty if the device took none."""


@dataclass(frozen=True)
class Image:
    pixels: bytes
    """Rows of uint16, perhaps padded."""
    width: int
    height: int
    unit: float
    """Millimetres a step."""
    lens: tuple[float, float, float, float]
    time: float


@dataclass(frozen=True)
class Fault:
    reason: str
    """One line for the operator, with the remedy."""


@dataclass(frozen=True)
class Damage:
    """The recording cannot be read any further."""

    sign: str


@dataclass(frozen=True)
class Starting:
    """The camera is open and has no good frame yet."""


@dataclass(frozen=True)
class End:
    """Every frame of the recording has been sent."""


Message = Camera | Image | Fault | Damage | Starting | End
