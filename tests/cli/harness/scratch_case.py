"""A test case whose every test has a directory of its own."""

from __future__ import annotations

import contextlib
import unittest

from .doctor import Run, run_doctor, scratch_directory
from .trees import load_tree


class ScratchCase(unittest.TestCase):
    def setUp(self) -> None:
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        self.scratch = stack.enter_context(scratch_directory())
        self.root = self.scratch / "root"

    def make_root(self, change: str = "", tree: str = "debian-13") -> None:
        load_tree(tree).change(change).files.write_to(self.root)

    def doctor(self, *arguments: str) -> Run:
        return run_doctor(arguments, self.scratch)

    def assert_refused(self, run: Run, pattern: str) -> None:
        self.assertEqual((run.status, run.stdout, run.stderr.count("\n")), (2, "", 1), run.stderr)
        self.assertRegex(run.stderr, pattern)
