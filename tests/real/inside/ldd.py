"""ldd.py LIBRARY_PATH DIRECTORY...: prints, as JSON, ldd's output for every program and shared library there."""
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Iterator

LOADABLE_TYPES = (b"\2\0", b"\3\0")


def loadable_files(directory: str) -> Iterator[str]:
    for path in Path(directory).rglob("*"):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                header = file.read(18)
            if header[:4] == b"\x7fELF" and header[16:] in LOADABLE_TYPES:
                yield str(path)


def ldd(path: str, library_path: str) -> str:
    env = {**os.environ, **({"LD_LIBRARY_PATH": library_path} if library_path else {})}
    return subprocess.run(["ldd", path], env=env, capture_output=True, text=True, check=False).stdout


outputs = {path: ldd(path, sys.argv[1]) for directory in sys.argv[2:] for path in loadable_files(directory)}
json.dump(outputs, sys.stdout)
