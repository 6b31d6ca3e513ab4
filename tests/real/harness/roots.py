"""Debian roots with the distribution's ROCm, built by mmdebstrap."""

import subprocess
import sys
from pathlib import Path

from . import cache

SUITES = ("bookworm", "trixie", "sid")
# Unstable cannot always be installed, and its packages come and go.
OPTIONAL_SUITES = ("sid",)

ROCM_PACKAGES = ("hipcc", "libamdhip64-dev", "g++", "cmake", "make", "rocminfo", "librocrand-dev", "python3")
DOCTOR_LIBRARIES = ("libelf1", "libpopt0", "libinih1", "libjansson4", "libzstd1", "zlib1g")
# A machine that is served a dated snapshot, or sits behind a proxy, needs the same inside.
INHERITED_APT_OPTIONS = ("Acquire::Check-Valid-Until", "Acquire::Check-Date", "Acquire::http::Proxy")


class BuildError(Exception):
    """A root or a layer could not be built."""

    def __init__(self, suite: str, what: str, log: str) -> None:
        super().__init__("\n".join([f"cannot build {what}", *log.splitlines()[-8:]]))
        self.optional = suite in OPTIONAL_SUITES


_failures: dict[str, BuildError] = {}


def root(suite: str) -> Path:
    """The cached root of a suite. Layers are kept beside it, so that they go when it does."""
    packages = ROCM_PACKAGES + DOCTOR_LIBRARIES

    def fill(target: Path) -> None:
        if suite in _failures:
            raise _failures[suite]
        print(f"building the {suite} root in {cache.directory()}", file=sys.stderr, flush=True)
        # In a namespace of its own, no mount outlives an interrupted build.
        command = ["unshare", "--mount", "mmdebstrap", "--variant=apt", "--include=" + ",".join(packages)]
        command += [*_apt_options(), suite, str(target / "root")]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            _failures[suite] = BuildError(suite, f"the {suite} root", done.stderr)
            raise _failures[suite]

    return cache.entry(cache.directory(), suite, cache.digest(packages), fill) / "root"


def _apt_options() -> list[str]:
    command = ["apt-config", "dump", "--no-empty", *INHERITED_APT_OPTIONS]
    settings = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [f"--aptopt={line}" for line in settings.splitlines()]
