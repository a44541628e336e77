"""A card's number as the bits that a panel expects."""

from enum import StrEnum


class CardFormat(StrEnum):
    WIEGAND_26 = "wiegand-26"
    WIEGAND_34 = "wiegand-34"
    WIEGAND_37 = "wiegand-37"
    RAW_32 = "raw-32"
    RAW_56 = "raw-56"

    @property
    def bits(self) -> int:
        return int(self.partition("-")[2])

    @property
    def has_parity(self) -> bool:
        return self.startswith("wiegand")

    def pack(self, number: int) -> bytes:
        """First bit first, padded with zeros. A number is never cut: it would be another's."""
        width = self.bits - 2 * self.has_parity
        if number >> width:
            raise ValueError(f"the number is too long for {self}")
        if self.has_parity:
            half = (width + 1) // 2  # of an odd width, the middle bit counts in both halves
            even = (number >> (width - half)).bit_count() % 2
            odd = 1 - (number % (1 << half)).bit_count() % 2
            number = (even << width | number) << 1 | odd
        return (number << (-self.bits % 8)).to_bytes((self.bits + 7) // 8)
