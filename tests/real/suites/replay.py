"""For every case, a snapshot replayed on this machine gives the findings of the direct run."""

import json
import subprocess
from functools import partial
from typing import Any, Iterator

from harness import cases, toolchain
from harness.cases import Case
from harness.installs import INSTALLS, Install
from harness.scene import Scene
from harness.suite import Context, Job, Result

TYPICAL_SIZE = 1_000_000
# Each probe is a real build, so they are run only for these. The others are taken live with --no-exec.
WITH_PROBES = ("healthy", "ocml-truncated", "comgr-missing")


def jobs(context: Context) -> Iterator[Job]:
    for case in cases.load().values():
        for name in case.on:
            yield Job(case.name, INSTALLS[name], partial(_compare, context, INSTALLS[name], case))


def _compare(context: Context, install: Install, case: Case) -> Iterator[Result]:
    with context.enter(install, case) as scene:
        for mode in context.modes:
            problems = _problems(context, scene, mode)
            yield Result("failed" if problems else "passed", mode, problems)


def _problems(context: Context, scene: Scene, mode: str) -> list[str]:
    options = [f"--offload-arch={toolchain.ARCH}"]
    options += [f"--compiler={scene.compiler}"] if scene.compiler else []
    options += [] if scene.case.name in WITH_PROBES else ["--no-exec"]
    direct = _verdict(context.doctor.run(scene, mode, "check", ["--format=json", *options]).stdout)
    taken = context.doctor.run(scene, mode, "snapshot", options)
    replayed = subprocess.run([context.doctor.program, "--format=json", "--from=-"], input=taken.stdout,
                              capture_output=True, text=True, check=False)
    if taken.returncode != 0 or replayed.returncode > 1:
        return [taken.stderr, replayed.stderr]
    again = _verdict(replayed.stdout)
    problems = [f"only direct: {item}" for item in direct if item not in again]
    problems += [f"only replayed: {item}" for item in again if item not in direct]
    return problems + ([f"the snapshot has {len(taken.stdout)} bytes"] if len(taken.stdout) > TYPICAL_SIZE else [])


def _verdict(output: str) -> list[Any]:
    report = json.loads(output)
    return [*((finding["id"], finding["severity"]) for finding in report["findings"]),
            *((check["id"], check["status"]) for check in report["checks"])]
