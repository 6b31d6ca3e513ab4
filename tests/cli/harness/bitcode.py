"""Writes LLVM bitcode files: an identification block, a module block and a string table."""

from __future__ import annotations

import functools
import string

MAGIC = b"BC\xc0\xde"
CHAR6 = string.ascii_lowercase + string.ascii_uppercase + string.digits + "._"
END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION = range(5)
FIXED, VBR, ARRAY, CHARACTER = range(1, 5)
MODULE_BLOCK, IDENTIFICATION_BLOCK, STRTAB_BLOCK = 8, 13, 23
PRODUCER_RECORD, EPOCH_RECORD, VERSION_RECORD = 1, 2, 1


class Bits:
    """A stream of bits, lowest first, in a block whose entries have ids of ID_WIDTH bits."""

    def __init__(self, id_width: int) -> None:
        self.id_width, self.value, self.count = id_width, 0, 0

    def fixed(self, value: int, width: int) -> None:
        self.value |= value << self.count
        self.count += width

    def vbr(self, value: int, width: int) -> None:
        more = 1 << (width - 1)
        while value >= more:
            self.fixed(value % more | more, width)
            value //= more
        self.fixed(value, width)

    def entry(self, entry_id: int) -> None:
        self.fixed(entry_id, self.id_width)

    def abbreviation(self, code: int, *operands: tuple[int, ...]) -> None:
        """Defines the form of record CODE. An operand is a kind, with a width where the kind has one."""
        self.entry(DEFINE_ABBREVIATION)
        self.vbr(1 + len(operands), 5)
        self.fixed(1, 1)
        self.vbr(code, 8)
        for kind, *width in operands:
            self.fixed(0, 1)
            self.fixed(kind, 3)
            if width:
                self.vbr(width[0], 5)

    def words(self) -> bytes:
        return self.value.to_bytes((self.count + 31) // 32 * 4, "little")


def _block(block_id: int, content: Bits) -> bytes:
    content.entry(END_BLOCK)
    header, body = Bits(2), content.words()
    header.entry(ENTER_BLOCK)
    header.vbr(block_id, 8)
    header.vbr(content.id_width, 4)
    return header.words() + (len(body) // 4).to_bytes(4, "little") + body


def _identification(producer: str, epoch: int) -> Bits:
    bits, compact = Bits(5), all(character in CHAR6 for character in producer)
    bits.abbreviation(PRODUCER_RECORD, (ARRAY,), (CHARACTER,) if compact else (FIXED, 7))
    bits.entry(FIRST_ABBREVIATION)
    bits.vbr(len(producer), 6)
    for character in producer:
        bits.fixed(*((CHAR6.index(character), 6) if compact else (ord(character), 7)))
    bits.abbreviation(EPOCH_RECORD, (VBR, 6))
    bits.entry(FIRST_ABBREVIATION + 1)
    bits.vbr(epoch, 6)
    return bits


def _module() -> Bits:
    bits = Bits(3)
    # Repeated so that the block is long enough for a test to cut it short.
    for _ in range(200):
        bits.entry(PLAIN_RECORD)
        for value in (VERSION_RECORD, 1, 2):
            bits.vbr(value, 6)
    return bits


@functools.lru_cache(maxsize=None)
def generate(producer: str, epoch: int = 0) -> bytes:
    identification = _block(IDENTIFICATION_BLOCK, _identification(producer, epoch))
    return MAGIC + identification + _block(MODULE_BLOCK, _module()) + _block(STRTAB_BLOCK, Bits(3))
