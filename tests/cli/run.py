#!/usr/bin/env python3
"""Runs cases/*.cases and test_*.py against a built rocm-doctor."""

from __future__ import annotations

import argparse
import fnmatch
import functools
import os
import sys
import textwrap
import traceback
import unittest
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from typing import Callable, Iterator

sys.dont_write_bytecode = True

from harness import CLI_DIR  # noqa: E402
from harness.cases import all_cases  # noqa: E402
from harness.syntax import DescriptionError  # noqa: E402


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from flatten(member)
        else:
            yield member


def run_unittest(test: unittest.TestCase) -> None:
    result = unittest.TestResult()
    unittest.TestSuite([test]).run(result)
    if not result.wasSuccessful():
        raise AssertionError("\n".join(f"{part}\n{trace}" for part, trace in result.errors + result.failures))
    if result.skipped:
        raise unittest.SkipTest(result.skipped[0][1])


@functools.lru_cache(maxsize=None)
def all_tests() -> dict[str, Callable[[], None]]:
    tests: dict[str, Callable[[], None]] = {}
    for test in flatten(unittest.defaultTestLoader.discover(str(CLI_DIR))):
        tests[test.id()] = functools.partial(run_unittest, test)
    tests.update((case.name, case.run) for case in all_cases())
    return tests


def run_test(name: str) -> tuple[str, str]:
    """Returns the outcome and the reason for it."""
    try:
        all_tests()[name]()
    except unittest.SkipTest as reason:
        return "skipped", str(reason)
    except (AssertionError, DescriptionError) as error:
        return "failed", str(error)
    except Exception:  # One broken test must not hide the results of the others.
        return "failed", traceback.format_exc()
    return "passed", ""


def select(parser: argparse.ArgumentParser, globs: list[str]) -> list[str]:
    try:
        names = list(all_tests())
    except DescriptionError as error:
        parser.exit(2, f"{error}\n")
    chosen: set[str] = set()
    for glob in globs:
        matches = [name for name in names if any(fnmatch.fnmatchcase(name, glob + end) for end in ("", "[/@.]*"))]
        if not matches:
            parser.error(f"no test matches {glob}")
        chosen.update(matches)
    return [name for name in names if name in chosen]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--doctor", metavar="PATH", default=os.environ.get("ROCM_DOCTOR"), help="or $ROCM_DOCTOR")
    parser.add_argument("-v", "--verbose", action="store_true", help="name the tests that pass or skip too")
    parser.add_argument("globs", metavar="GLOB", nargs="*", default=["*"], help="such as bitcode or '*/stale-*'")
    options = parser.parse_args()
    if not options.doctor or not os.path.isfile(options.doctor):
        parser.error("name a built rocm-doctor with --doctor or ROCM_DOCTOR")
    os.environ["ROCM_DOCTOR"] = os.path.abspath(options.doctor)

    names, totals = select(parser, options.globs), Counter[str]()
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for name, (outcome, reason) in zip(names, pool.map(run_test, names, chunksize=4)):
            totals[outcome] += 1
            if outcome == "failed" or options.verbose:
                text = f"{outcome.upper()} {name}\n{textwrap.indent(reason, '    ')}".rstrip()
                print(text.encode("ascii", "backslashreplace").decode(), flush=True)
    print(f"{totals['passed']} passed, {totals['failed']} failed, {totals['skipped']} skipped")
    return int(totals["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
