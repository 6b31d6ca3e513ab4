"""For every case, rocm-doctor's verdict agrees with the real toolchain's and names the cause."""

import re
from functools import partial
from typing import Iterator, Optional

from harness import cases, toolchain
from harness.cases import Case
from harness.doctor import Json, Report
from harness.installs import INSTALLS, Install
from harness.suite import Context, Job, Result

# One cause gives one error, but a single change can be two causes.
MOST_ERRORS = 2


def jobs(context: Context) -> Iterator[Job]:
    for case in cases.load().values():
        for name in case.on:
            yield Job(case.name, INSTALLS[name], partial(_compare, context, INSTALLS[name], case))


def _compare(context: Context, install: Install, case: Case) -> Iterator[Result]:
    absent = [check for check in case.needs if check not in context.doctor.checks]
    if absent:
        for mode in context.modes:
            yield Result("skipped", mode, [f"needs the {' and '.join(absent)} check"])
        return
    with context.enter(install, case) as scene:
        failure = context.ask(toolchain.first_error, scene)
        for mode in context.modes:
            report = context.doctor.check(scene, mode)
            problem = _broken_problem(case, report) if failure else _working_problem(case, report)
            problem = problem or _status_problem(report)
            details = [problem, f"toolchain: {failure or 'works'}", *report.summary()] if problem else []
            if context.show:
                details.append(context.doctor.text(scene, mode))
            yield Result("failed" if problem else "passed", mode, details)


def _broken_problem(case: Case, report: Report) -> Optional[str]:
    errors = report.findings("error")
    if not errors:
        return "missed: no error on a broken install"
    if not any(_names_cause(case, finding) for finding in errors):
        return f"no error names the cause, /{case.names}/"
    if len(errors) > MOST_ERRORS:
        return f"{len(errors)} errors for one change"
    return None


def _working_problem(case: Case, report: Report) -> Optional[str]:
    if not all(case.latent and _names_cause(case, finding) for finding in report.findings("error")):
        return "false alarm: an error on a working install"
    if case.latent and not any(_names_cause(case, finding) for finding in report.findings("error", "warning")):
        return f"no warning or error names the latent fault, /{case.names}/"
    return None


def _status_problem(report: Report) -> Optional[str]:
    errors = len(report.findings("error"))
    return None if report.status == min(errors, 1) else f"exit status {report.status} with {errors} errors"


def _names_cause(case: Case, finding: Json) -> bool:
    if finding["id"].startswith("compile."):
        return False
    fix = finding.get("fix") or {}
    texts = [finding["message"], finding.get("cause"), finding.get("path"), fix.get("text")]
    texts += fix.get("commands") or []
    return any(re.search(case.names, text, re.IGNORECASE) for text in texts if text)
