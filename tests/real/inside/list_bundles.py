"""Prints the targets in a dumped .hip_fatbin. Usage: list_bundles.py BUNDLER FILE

clang-offload-bundler reads one bundle only, so the section is first cut wherever a page starts with a magic.
"""

import subprocess
import sys
from pathlib import Path

PAGE = 4096
MAGICS = (b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB")


def main(bundler: str, section: str) -> None:
    data, piece = Path(section).read_bytes(), Path("piece.bundle")
    starts = [start for start in range(0, len(data), PAGE) if data.startswith(MAGICS, start)]
    ids: set[str] = set()
    for start, end in zip(starts, [*starts[1:], len(data)]):
        piece.write_bytes(data[start:end])
        ids.update(subprocess.check_output([bundler, "--list", "--type=o", f"--input={piece}"], text=True).split())
    print(*{name.partition("--")[2] for name in ids if not name.startswith("host-")})


if __name__ == "__main__":
    main(*sys.argv[1:])
