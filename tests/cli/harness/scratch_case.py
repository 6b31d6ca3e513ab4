"""A test case whose every test has a directory of its own."""

from __future__ import annotations

import contextlib
import unittest

from harness.doctor import scratch_directory
from harness.trees import load_tree


class ScratchCase(unittest.TestCase):
    def setUp(self) -> None:
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        self.scratch = stack.enter_context(scratch_directory())

    def make_root(self, change: str = "", tree: str = "debian-13") -> None:
        load_tree(tree).change(change).files.write_to(self.scratch / "root")
