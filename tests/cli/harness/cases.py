"""Reads cases/*.cases and runs one case."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from . import CLI_DIR
from .doctor import Run, contract_violations, give_to_other_user, run_doctor, scratch_directory
from .expectations import EXPECTATIONS
from .syntax import DescriptionError, Statement, parse_file, split_setting
from .trees import load_tree

SETTINGS = ("tree", "mode", "args", "env", "unprivileged", "command")
MODES = ("json", "text", "live", "bare")


@dataclass(frozen=True)
class Case:
    name: str
    tree: tuple[str, ...]  # a tree's name, then its parameters
    statements: tuple[Statement, ...]

    def select(self, *keywords: str) -> list[Statement]:
        return [statement for statement in self.statements if statement.words[0] in keywords]

    def words(self, *keywords: str) -> list[str]:
        return [word for statement in self.select(*keywords) for word in statement.words[1:]]

    @property
    def mode(self) -> str:
        return (self.words("mode") or ["json"])[-1]

    def run(self) -> None:
        """Raises AssertionError unless every expectation holds."""
        with scratch_directory() as scratch:
            tree = load_tree(*self.tree)
            tree.variables["root"] = str(scratch / "root")
            tree.apply(each for each in self.statements if each.words[0] not in (*SETTINGS, *EXPECTATIONS))
            tree.files.write_to(scratch / "root")
            stated = tuple(each.expand(tree.variables) for each in self.select(*SETTINGS, *EXPECTATIONS))
            case = Case(self.name, self.tree, stated)
            case.judge(case.start(scratch))

    def start(self, scratch: Path) -> Run:
        arguments, variables = self.words("args"), self.words("env")
        options = self.words("command") or ["check"]
        if self.mode == "bare":
            options = []
        elif self.mode != "text":
            options.append("--format=json")
        if self.mode in ("json", "text"):
            options += [f"--sysroot={scratch / 'root'}", *(f"--env={variable}" for variable in variables)]
            variables = []
        groups: list[int] | None = None
        if self.select("unprivileged") and os.geteuid() == 0:
            give_to_other_user(scratch)
            groups = []
        return run_doctor(options + arguments, scratch, dict(map(split_setting, variables)), groups=groups)

    def judge(self, run: Run) -> None:
        has_report = self.mode in ("json", "live") and run.status != 2
        complaints = list(contract_violations(run)) if has_report else []
        if run.status == 2 and not self.select("exit"):
            complaints.append("the run was refused, which only a case with `exit 2` may expect")
        for statement in self.select(*EXPECTATIONS):
            try:
                complaint = EXPECTATIONS[statement.words[0]](run, *statement.words[1:])
            except AssertionError as error:
                complaint = str(error)
            if complaint:
                complaints.append(f"{statement.where}: {' '.join(statement.words)}: {complaint}")
        if complaints:
            findings = run.report["findings"] if has_report else []
            complaints += [f"  saw {each['severity']}[{each['id']}]: {each['message']}" for each in findings]
            complaints += [f"  stderr: {line}" for line in run.stderr.splitlines()]
            raise AssertionError("\n".join(complaints))


def _trees(words: list[str]) -> list[tuple[str, ...]]:
    """Splits `a b x=1` into the trees `a` and `b x=1`."""
    trees: list[tuple[str, ...]] = []
    for word in words:
        trees.append((*trees.pop(), word) if "=" in word else (word,))
    return trees


def _variants(name: str, heading: Statement, statements: list[Statement]) -> list[Case]:
    whole = Case(name, (), tuple(statements))
    if not whole.select(*EXPECTATIONS):
        raise DescriptionError(f"{heading.where}: the case expects nothing")
    if whole.mode not in MODES:
        raise DescriptionError(f"{heading.where}: the mode is not one of {', '.join(MODES)}")
    trees = _trees(whole.words("tree")) or [("empty",)]
    return [Case(f"{name}@{','.join(tree)}" if len(trees) > 1 else name, tree, whole.statements) for tree in trees]


def read_cases(path: Path) -> list[Case]:
    sections: dict[str, tuple[Statement, list[Statement]]] = {}
    current: list[Statement] | None = None
    for statement in parse_file(path):
        if statement.words[0].startswith("["):
            name, current = f"{path.stem}/{statement.words[0].strip('[]')}", []
            if name in sections:
                raise DescriptionError(f"{statement.where}: there is already a case of this name")
            sections[name] = (statement, current)
        elif current is None:
            raise DescriptionError(f"{statement.where}: expected [NAME]")
        else:
            current.append(statement)
    return [case for name, section in sections.items() for case in _variants(name, *section)]


def all_cases() -> list[Case]:
    return [case for path in sorted((CLI_DIR / "cases").glob("*.cases")) for case in read_cases(path)]
