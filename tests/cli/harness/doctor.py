"""Runs the program under test and checks what must hold for every run."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import re
import resource
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Mapping, Sequence

from . import SOURCE_DIR
from .filesystem import delete_directory

TIME_LIMIT = 60
CPU_SECONDS_CAP = 20
OTHER_USER = 4001
INHERITED_VARIABLES = ("ASAN_OPTIONS", "UBSAN_OPTIONS", "LSAN_OPTIONS", "GCOV_PREFIX", "LLVM_PROFILE_FILE")
SANITIZER_REPORT = re.compile(r"ERROR: \w+Sanitizer|: runtime error: ")
SEVERITIES = ("error", "warning", "note")
FINDING_FIELDS = set("id check severity install routes message cause evidence path line fix waived".split())


@dataclass
class Run:
    arguments: Sequence[str]
    status: int
    stdout: str
    stderr: str

    @functools.cached_property
    def report(self) -> Any:
        try:
            return json.loads(self.stdout.encode("utf-8"))
        except ValueError as error:
            raise AssertionError(f"the output is not JSON: {error}") from error


def _memory_directory() -> str | None:
    """Writing trees is most of a test's time, and far quicker in memory."""
    usable = os.access("/dev/shm", os.W_OK) and not os.statvfs("/dev/shm").f_flag & os.ST_NOEXEC
    return "/dev/shm" if usable and "TMPDIR" not in os.environ else None


@contextlib.contextmanager
def scratch_directory() -> Iterator[Path]:
    path = Path(tempfile.mkdtemp(prefix="rocm-doctor-test-", dir=_memory_directory())).resolve()
    try:
        yield path
    finally:
        delete_directory(path)


@functools.lru_cache(maxsize=None)
def documented_findings() -> frozenset[str]:
    texts = (path.read_text(encoding="utf-8") for path in (SOURCE_DIR / "checks/data/findings").glob("*.ini"))
    return frozenset(name for text in texts for name in re.findall(r"^\[(.+)\]", text, re.MULTILINE))


def doctor_environment(scratch: Path) -> dict[str, str]:
    """An environment with nothing of the user's in it."""
    environment = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    return {**environment, "PATH": "/usr/bin:/bin", "HOME": str(scratch), "TMPDIR": str(scratch)}


@functools.lru_cache(maxsize=None)
def is_sanitized() -> bool:
    return bool(re.search(rb"__[atm]san_init", Path(os.environ["ROCM_DOCTOR"]).read_bytes()))


def _apply_caps(memory_mib: int | None) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))
    if memory_mib:
        resource.setrlimit(resource.RLIMIT_AS, (memory_mib << 20, memory_mib << 20))


def give_to_other_user(scratch: Path) -> None:
    for path in (scratch, *scratch.rglob("*")):
        os.chown(path, OTHER_USER, OTHER_USER, follow_symlinks=False)


def run_doctor(
    arguments: Sequence[str],
    scratch: Path,
    variables: Mapping[str, str] | None = None,
    memory_mib: int | None = None,
    groups: Sequence[int] | None = None,
    launcher: Sequence[str] = (),
) -> Run:
    """Runs $ROCM_DOCTOR in SCRATCH. A hang, a crash or a sanitizer report fails the test.

    MEMORY_MIB caps its processor time, and its address space unless a sanitizer needs terabytes of that.
    With GROUPS it runs as OTHER_USER, a member of those; that needs root.
    """
    program, user = os.environ["ROCM_DOCTOR"], None
    if groups is not None:
        # That user may not be able to reach the build directory.
        program, user = shutil.copy(program, scratch), OTHER_USER
    caps = functools.partial(_apply_caps, None if is_sanitized() else memory_mib) if memory_mib else None
    try:
        child = subprocess.run(
            [*launcher, program, *arguments],
            cwd=scratch,
            env={**doctor_environment(scratch), **(variables or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIME_LIMIT,
            check=False,
            preexec_fn=caps,
            user=user,
            group=user,
            extra_groups=groups,
        )
    except subprocess.TimeoutExpired as error:
        raise AssertionError(f"still running after {TIME_LIMIT} s") from error
    output = (stream.decode("utf-8", "surrogateescape") for stream in (child.stdout, child.stderr))
    run = Run(arguments, child.returncode, *output)
    if run.status not in (0, 1, 2) or SANITIZER_REPORT.search(run.stderr):
        raise AssertionError(f"crashed with status {run.status}\n{run.stderr}")
    return run


def contract_violations(run: Run) -> Iterator[str]:
    """Yields the ways in which a JSON report of `check` breaks the documented interface."""
    report = run.report
    checks = {check["id"]: check for check in report["checks"]}
    if report["schema"] != 1:
        yield f"schema is {report['schema']}"
    for check in checks.values():
        if check["status"] not in ("ok", "warning", "error", "skipped"):
            yield f"check {check['id']} has status {check['status']}"
        if check["status"] == "skipped" and not (check["reason"] or check["blocked_by"]):
            yield f"check {check['id']} is skipped without a reason"
    for finding in report["findings"]:
        if finding["id"] not in documented_findings():
            yield f"{finding['id']} is not in checks/data/findings"
        if not FINDING_FIELDS <= finding.keys():
            yield f"{finding['id']} lacks {', '.join(sorted(FINDING_FIELDS - finding.keys()))}"
        if finding["severity"] == "error" and not (finding["fix"] and any(finding["fix"].values())):
            yield f"the error {finding['id']} has no fix"
    ranks = [SEVERITIES.index(finding["severity"]) for finding in report["findings"] if not finding["waived"]]
    if ranks != sorted(ranks):
        yield "the findings are not in order of severity"
    if not any(argument.startswith("--fail-on") for argument in run.arguments) and run.status != int(0 in ranks):
        yield f"exit status {run.status} with {ranks.count(0)} errors"
