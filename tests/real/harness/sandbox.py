"""A throw-away overlay of cached directories, in a private mount namespace."""

import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Mapping, Optional, Sequence

INSIDE = Path(__file__).resolve().parent.parent / "inside"
INSIDE_MOUNT = "/mnt/tests"
USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
TIMEOUT_SECONDS = 300

Environment = Mapping[str, str]
Completed = subprocess.CompletedProcess[str]


class HarnessError(Exception):
    """A test could not be set up, or its output could not be read."""


@dataclass
class Sandbox:
    holder: int
    directory: Path
    # The environment of every command inside, unless that command is given another.
    env: dict[str, str]

    @property
    def tree(self) -> Path:
        """The root as commands given to `run_outside` see it."""
        return self.directory / "tree"

    def command(self, argv: Sequence[str], env: Optional[Environment] = None) -> list[str]:
        """What to execute so that `argv` runs inside, in /tmp."""
        settings = [f"{name}={value}" for name, value in (self.env if env is None else env).items()]
        chroot = ["chroot", str(self.directory / "live"), "/usr/bin/env", "-i", "-C", "/tmp"]
        return self._in_namespace([*chroot, *settings, *argv])

    def run(self, argv: Sequence[str], env: Optional[Environment] = None) -> Completed:
        return _capture(self.command(argv, env), TIMEOUT_SECONDS)

    def run_outside(self, argv: Sequence[str]) -> Completed:
        """Runs a program of this machine where it can see `tree`. Its paths must be absolute."""
        return _capture(self._in_namespace(argv), TIMEOUT_SECONDS)

    def shell(self, script: str, timeout: Optional[int] = TIMEOUT_SECONDS) -> str:
        """Runs bash that must succeed, with $RES and the other variables of variables.sh."""
        argv = ["bash", "-ec", f". {INSIDE_MOUNT}/variables.sh\n{script}"]
        done = _capture(self.command(argv, {"PATH": USUAL_PATH}), timeout)
        if done.returncode != 0:
            raise HarnessError(f"`{script}` exited {done.returncode}\n{done.stderr.strip()}")
        return done.stdout

    def resolve(self, paths: Sequence[str]) -> list[str]:
        """Follows links and `..` as the root itself does."""
        if not paths:
            return []
        done = self.run(["/usr/bin/realpath", "--canonicalize-missing", "--zero", "--", *paths], {})
        if done.returncode != 0:
            raise HarnessError(f"cannot resolve {paths}: {done.stderr.strip()}")
        return done.stdout.split("\0")[:-1]

    def _in_namespace(self, argv: Sequence[str]) -> list[str]:
        return ["nsenter", f"--target={self.holder}", "--mount", *argv]


@contextmanager
def overlay(lower: Sequence[Path], mounts: Mapping[str, Path]) -> Iterator[Sandbox]:
    """`lower` is topmost first; `mounts` maps a path inside to the directory shown there, read-only."""
    binds = [str(path) for target, source in {INSIDE_MOUNT: INSIDE, **mounts}.items() for path in (source, target)]
    with tempfile.TemporaryDirectory(prefix="rocm-doctor-real.") as directory:
        command = ["unshare", "--mount", "sh", str(Path(__file__).with_name("mount.sh")), directory]
        command += [":".join(map(str, lower)), *binds]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True) as holder:
            assert holder.stdout is not None
            greeting = holder.stdout.readline()
            if greeting != "ready\n":
                raise HarnessError(f"cannot mount an overlay: {greeting}{holder.communicate()[0]}")
            yield Sandbox(holder.pid, Path(directory), {"PATH": USUAL_PATH})


def _capture(command: Sequence[str], timeout: Optional[int]) -> Completed:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              errors="replace", timeout=timeout, check=False)
    except subprocess.TimeoutExpired as expired:
        raise HarnessError(f"still running after {timeout} s: {' '.join(command)}") from expired
