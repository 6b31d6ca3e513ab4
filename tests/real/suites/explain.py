"""The real failure log of every broken case, piped to `explain --here`, names its cause first."""

import re
from functools import partial
from typing import Iterator

from harness import cases, toolchain
from harness.cases import Case
from harness.installs import INSTALLS, Install
from harness.suite import Context, Job, Result


def jobs(context: Context) -> Iterator[Job]:
    for case in cases.load().values():
        for name in case.on:
            yield Job(case.name, INSTALLS[name], partial(_explain, context, INSTALLS[name], case))


def _explain(context: Context, install: Install, case: Case) -> Iterator[Result]:
    with context.enter(install, case) as scene:
        log = context.ask(toolchain.failure_log, scene)
        if log is None:
            return
        report = context.doctor.explain_here(scene, log)
    first = report.document["findings"][0]
    fix = first.get("fix") or {}
    texts = [first["message"], first["cause"], first["path"], fix.get("text"), *(fix.get("commands") or [])]
    if report.status == 1 and any(re.search(case.names, text, re.IGNORECASE) for text in texts if text):
        yield Result("passed")
    else:
        problem = f"the first finding is no error that matches /{case.names}/"
        yield Result("failed", details=[problem, f"toolchain: {toolchain.headline(log)}", *report.summary()])
