"""Writes the contents of the sections that hold dynamic symbols and their versions."""

from __future__ import annotations

import os
import struct
from typing import Callable, NamedTuple

SYMBOL = struct.Struct("<IBBHQQ")
DEFINITION = struct.Struct("<HHHHIIIII")  # Verdef and its one Verdaux
NEEDED_FILE = struct.Struct("<HHIII")
NEEDED_VERSION = struct.Struct("<IHHII")
GLOBAL_FUNCTION, WEAK_FUNCTION = 0x12, 0x22
UNVERSIONED, VER_FLG_BASE = 1, 1

AddName = Callable[[str], int]


class Symbol(NamedTuple):
    name: str  # empty for a version alone
    version: str = ""
    file: str = ""
    weak: bool = False


def _elf_hash(name: str) -> int:
    value = 0
    for byte in os.fsencode(name):
        value = (value << 4) + byte
        value = (value ^ (value >> 24 & 0xF0)) & 0x0FFFFFFF
    return value


def _gnu_hash(name: str) -> int:
    value = 5381
    for byte in os.fsencode(name):
        value = (value * 33 + byte) & 0xFFFFFFFF
    return value


class SymbolTable:
    def __init__(self, defines: list[Symbol], uses: list[Symbol]) -> None:
        if any(bool(symbol.version) != bool(symbol.file) for symbol in uses) or any(item.file for item in defines):
            raise ValueError("expected defines=SYMBOL[@VERSION] and uses=SYMBOL[@VERSION@FILE]")
        self.defined = [symbol for symbol in defines if symbol.name]
        self.used = [symbol for symbol in uses if symbol.name]
        versions = dict.fromkeys((symbol.file, symbol.version) for symbol in defines + uses if symbol.version)
        self.index = {key: number for number, key in enumerate(versions, UNVERSIONED + 1)}

    def symbols(self, add_name: AddName) -> bytes:
        table = bytes(SYMBOL.size)
        for section, symbols in enumerate((self.used, self.defined)):
            for symbol in symbols:
                kind = WEAK_FUNCTION if symbol.weak else GLOBAL_FUNCTION
                table += SYMBOL.pack(add_name(symbol.name), kind, 0, section, 64 * section, 0)
        return table

    def gnu_hash(self) -> bytes:
        """One bucket, and a filter that lets every name through."""
        first = 1 + len(self.used)
        chain = [_gnu_hash(symbol.name) & ~1 for symbol in self.defined]
        if chain:
            chain[-1] |= 1
        return struct.pack(f"<4IqI{len(chain)}I", 1, first, 1, 6, -1, first if chain else 0, *chain)

    def symbol_versions(self) -> bytes:
        numbers = [self.index.get((symbol.file, symbol.version), UNVERSIONED) for symbol in self.used + self.defined]
        return struct.pack(f"<{1 + len(numbers)}H", 0, *numbers)

    def _versions_of(self, file: str) -> list[tuple[str, int]]:
        return [(version, number) for (owner, version), number in self.index.items() if owner == file]

    def definitions(self, soname: str, add_name: AddName) -> list[bytes]:
        versions = self._versions_of("")
        if versions:
            versions.insert(0, (soname, UNVERSIONED))
        return [
            DEFINITION.pack(1, VER_FLG_BASE * (number == UNVERSIONED), number, 1, _elf_hash(name), 20,
                            DEFINITION.size * (position < len(versions)), add_name(name), 0)
            for position, (name, number) in enumerate(versions, 1)
        ]

    def requirements(self, add_name: AddName) -> list[bytes]:
        files, records = list(dict.fromkeys(file for file, _ in self.index if file)), []
        for file in files:
            versions = self._versions_of(file)
            body = b"".join(
                NEEDED_VERSION.pack(_elf_hash(name), 0, number, add_name(name),
                                    NEEDED_VERSION.size * (position < len(versions)))
                for position, (name, number) in enumerate(versions, 1)
            )
            following = 0 if file == files[-1] else NEEDED_FILE.size + len(body)
            records.append(NEEDED_FILE.pack(1, len(versions), add_name(file), NEEDED_FILE.size, following) + body)
        return records
