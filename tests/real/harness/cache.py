"""The directory that keeps roots, layers and verdicts between runs."""

import fcntl
import hashlib
import os
import shutil
from pathlib import Path
from typing import Callable


def directory() -> Path:
    chosen = os.environ.get("ROCM_DOCTOR_ROOTS")
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rocm-doctor"
    return Path(chosen or default).resolve()


def digest(*recipe: object) -> str:
    return hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]


def entry(parent: Path, name: str, key: str, fill: Callable[[Path], None]) -> Path:
    """Returns parent/name.key, made by `fill` if need be. It appears whole or not at all."""
    final = parent / f"{name}.{key}"
    if final.is_dir():
        return final
    parent.mkdir(parents=True, exist_ok=True)
    with open(parent / f".{name}.lock", "w", encoding="utf-8") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if final.is_dir():
            return final
        partial = parent / f"{name}.partial"
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        try:
            fill(partial)
            outdated = list(parent.glob(f"{name}.{'[0-9a-f]' * len(key)}"))
            partial.rename(final)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        for path in outdated:
            shutil.rmtree(path)
    return final
