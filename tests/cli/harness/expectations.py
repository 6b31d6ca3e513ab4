"""What a case can expect of a run. Each function returns None, or says what was found instead."""

from __future__ import annotations

import fnmatch
import json
import re
from typing import Any, Callable, Optional

from .doctor import Run

Complaint = Optional[str]


def _findings(run: Run, pattern: str) -> list[Any]:
    return [finding for finding in run.report["findings"] if fnmatch.fnmatchcase(finding["id"], pattern)]


def _lookup(value: Any, path: str) -> Any:
    """Follows a path such as `installs.0.layout`. `#` gives a length."""
    for step in path.split("."):
        try:
            value = len(value) if step == "#" else value[int(step) if isinstance(value, list) else step]
        except (LookupError, TypeError, ValueError) as error:
            raise AssertionError(f"the report has no {path}") from error
    return value


def _text(value: Any) -> str:
    """Strings as they are, the members of a list or object a line each, the rest as JSON."""
    if isinstance(value, (list, dict)):
        return "\n".join(map(_text, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, str) else json.dumps(value)


def _search(text: str, patterns: tuple[str, ...]) -> Complaint:
    for pattern in patterns:
        wanted = not pattern.startswith("!")
        if bool(re.search(pattern if wanted else pattern[1:], text, re.MULTILINE)) != wanted:
            return f"{pattern} does not hold for {text!r}"
    return None


def _exit(run: Run, status: str) -> Complaint:
    return None if run.status == int(status) else f"the status is {run.status}"


def _raised(severity: str) -> Callable[[Run, str], Complaint]:
    def expectation(run: Run, finding_id: str) -> Complaint:
        severities = [finding["severity"] for finding in _findings(run, finding_id)]
        return None if severity in severities else f"raised as {severities[0]}" if severities else "not raised"

    return expectation


def _absent(run: Run, *patterns: str) -> Complaint:
    raised = [finding["id"] for pattern in patterns for finding in _findings(run, pattern)]
    return f"raised {', '.join(raised)}" if raised else None


def _exactly(severity: str) -> Callable[..., Complaint]:
    def expectation(run: Run, *finding_ids: str) -> Complaint:
        raised = sorted(finding["id"] for finding in _findings(run, "*") if finding["severity"] == severity)
        return None if raised == sorted(finding_ids) else f"they are: {', '.join(raised) or 'none'}"

    return expectation


def _field(run: Run, finding_id: str, paths: str, *patterns: str) -> Complaint:
    complaints = [
        _search(_text(finding if paths == "*" else [_lookup(finding, path) for path in paths.split(",")]), patterns)
        for finding in _findings(run, finding_id)
    ]
    return None if None in complaints else complaints[0] if complaints else "not raised"


def _fix(run: Run, finding_id: str, *patterns: str) -> Complaint:
    return _field(run, finding_id, "fix.commands", *patterns)


def _json(run: Run, path: str, expected: str) -> Complaint:
    found = _text(_lookup(run.report, path))
    return None if found == expected else f"it is {found!r}"


def _check(run: Run, check_id: str, status: str, *patterns: str) -> Complaint:
    for check in run.report["checks"]:
        if check["id"] == check_id:
            return _search(_text(check), patterns) if check["status"] == status else f"it is {check}"
    return None if status == "unlisted" else "it is not in the report"


EXPECTATIONS: dict[str, Callable[..., Complaint]] = {
    "absent": _absent,
    "check": _check,
    "error": _raised("error"),
    "errors": _exactly("error"),
    "exit": _exit,
    "field": _field,
    "fix": _fix,
    "json": _json,
    "note": _raised("note"),
    "stderr": lambda run, *patterns: _search(run.stderr, patterns),
    "stdout": lambda run, *patterns: _search(run.stdout, patterns),
    "warning": _raised("warning"),
    "warnings": _exactly("warning"),
}
