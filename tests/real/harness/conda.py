"""A conda prefix with conda-forge's HIP runtime, cached beside the roots."""

import shutil
import subprocess
import sys
from pathlib import Path

from . import cache
from .roots import BuildError

PACKAGES = ("hip-runtime-amd", "rocm-device-libs")
# The prefix is made for this path, and is mounted there.
MOUNT = "/srv/conda"


class Unavailable(BuildError):
    """The tests that need the prefix are skipped, with a warning."""

    def __init__(self, log: str) -> None:
        super().__init__("conda", "the conda prefix", log)
        self.optional = True


def prefix() -> Path:
    def fill(target: Path) -> None:
        if not shutil.which("micromamba"):
            raise Unavailable("micromamba is not on PATH")
        print(f"building the conda prefix in {cache.directory()}", file=sys.stderr, flush=True)
        command = ["micromamba", "create", "--yes", "--quiet", "--always-copy", "--prefix", str(target / "prefix"),
                   "--relocate-prefix", MOUNT, "--override-channels", "--channel", "conda-forge", *PACKAGES]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise Unavailable(done.stderr)

    return cache.entry(cache.directory(), "conda", cache.digest(PACKAGES, MOUNT), fill) / "prefix"
