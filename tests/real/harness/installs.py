"""The healthy installs: a Debian root each, with cached layers on top."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from . import cache, roots
from .sandbox import INSIDE, INSIDE_MOUNT, USUAL_PATH, HarnessError, overlay


@dataclass(frozen=True)
class Install:
    name: str
    suite: str
    # A function of relocate.sh that moves the suite's files into another layout.
    relocation: str = ""
    path: str = USUAL_PATH


INSTALLS = {
    install.name: install
    for install in (
        Install("bookworm", "bookworm"),
        Install("trixie", "trixie"),
        Install("sid", "sid"),
        Install("opt", "sid", "as_opt_rocm", f"/opt/rocm/bin:{USUAL_PATH}"),
    )
}


def directories(install: Install, packages: Sequence[str] = ()) -> list[Path]:
    """The overlay's lower directories, topmost first. Builds those that are not cached."""
    lower = [roots.root(install.suite)]
    if packages:
        wanted = " ".join(name for package in sorted(packages) for name in _with_companions(package))
        script = ("export DEBIAN_FRONTEND=noninteractive; apt-get update -qq; "
                  f"apt-get install -qq --no-install-recommends {wanted}; "
                  "apt-get clean; rm -r /var/lib/apt/lists/*")
        try:
            lower.insert(0, _layer(install, "+".join(sorted(packages)), lower, script))
        except HarnessError as error:
            raise roots.BuildError(install.suite, f"{install.suite} with {wanted}", str(error)) from error
    if install.relocation:
        script = f". {INSIDE_MOUNT}/relocate.sh; {install.relocation}; save_variables; ldconfig -X"
        sources = [(INSIDE / name).read_text() for name in ("relocate.sh", "variables.sh")]
        lower.insert(0, _layer(install, "+".join([install.name, *sorted(packages)]), lower, script, *sources))
    return lower


def _with_companions(package: str) -> list[str]:
    """A clang comes with the tools that a HIP build starts."""
    match = re.fullmatch(r"clang-(\d+)", package)
    return [package, *(f"{tool}-{match[1]}" for tool in ("clang-tools", "lld", "llvm"))] if match else [package]


def _layer(install: Install, name: str, lower: Sequence[Path], script: str, *sources: str) -> Path:
    """What `script` changes in an overlay of `lower`, kept as a directory to lay over them."""

    def fill(target: Path) -> None:
        print(f"building the {name} layer of {install.suite}", file=sys.stderr, flush=True)
        with overlay(lower, {}) as sandbox:
            # The cached root may remember another network's name servers.
            sandbox.run_outside(["cp", "--dereference", "--remove-destination", "/etc/resolv.conf", "/etc/hosts",
                                 str(sandbox.tree / "etc")])
            sandbox.shell(script, timeout=None)
            kept = sandbox.run_outside(["cp", "--archive", "--preserve=xattr", str(sandbox.directory / "upper"),
                                        str(target / "files")])
            if kept.returncode != 0:
                raise HarnessError(f"cannot keep the {name} layer: {kept.stderr.strip()}")

    key = cache.digest(script, sources, [path.parent.name for path in lower])
    return cache.entry(lower[-1].parent / "layers", name, key, fill) / "files"
