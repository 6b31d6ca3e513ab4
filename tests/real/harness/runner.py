"""Runs jobs side by side and reports their results in order."""

import os
import shutil
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Sequence

from .roots import BuildError
from .sandbox import HarnessError
from .suite import Job, Result

_MARKS = {"passed": "ok  ", "failed": "FAIL", "skipped": "skip"}


def require_privileges_and_tools() -> None:
    if os.geteuid() != 0:
        raise HarnessError("real installs are mounted and entered with chroot, which needs root")
    missing = [tool for tool in ("mmdebstrap", "apt-config", "unshare", "nsenter", "chroot") if not shutil.which(tool)]
    if missing:
        raise HarnessError(f"not on PATH: {' '.join(missing)}")


def run(jobs: Sequence[tuple[str, Job]], workers: int) -> bool:
    """`jobs` pairs each job with its suite's name. True when nothing failed."""
    counts: Counter[str] = Counter()
    unbuilt: set[str] = set()

    def results_of(job: Job) -> list[Result]:
        try:
            return list(job.run())
        except BuildError as error:
            if not error.optional:
                return [Result("failed", details=[str(error)])]
            unbuilt.add(str(error))
            return [Result("skipped", details=str(error).splitlines()[:1])]
        except HarnessError as error:
            return [Result("failed", details=[str(error)])]
        except (LookupError, TypeError):  # a report of the wrong shape fails its own test only
            return [Result("failed", details=[traceback.format_exc()])]

    pool = ThreadPoolExecutor(workers)
    try:
        for (suite, job), results in zip(jobs, pool.map(results_of, [job for _, job in jobs])):
            for result in results:
                counts[result.status] += 1
                _print(f"{suite} {job.name} {job.install.name}", result)
    finally:
        pool.shutdown(cancel_futures=True)
    for reason in sorted(unbuilt):
        print(f"\n*** WARNING: TESTS WERE SKIPPED: {reason}\n")
    print(", ".join(f"{counts[status]} {status}" for status in _MARKS))
    return counts["failed"] == 0


def _print(title: str, result: Result) -> None:
    lines = [f"{_MARKS[result.status]} {title} {result.label}".rstrip()]
    lines += [f"       {line}" for detail in result.details for line in detail.splitlines()]
    print("\n".join(lines), flush=True)
