"""A test case that builds loadable checks."""

from __future__ import annotations

import shutil
import subprocess
import unittest
from pathlib import Path

from . import SOURCE_DIR
from .scratch_case import ScratchCase

EXAMPLE = SOURCE_DIR / "doctor/example-check.c"


@unittest.skipUnless(shutil.which("cc"), "needs a C compiler")
class ModuleCase(ScratchCase):
    def setUp(self) -> None:
        super().setUp()
        if "static build" in self.doctor("list", "checks", "--plugin=./none.so").stderr:
            self.skipTest("a static build has no loadable checks")
        self.make_root()

    def compile_module(self, source: str, name: str) -> Path:
        module = self.scratch / name
        command = ["cc", "-shared", "-fPIC", f"-I{EXAMPLE.parent}", "-o", str(module), "-xc", "-"]
        subprocess.run(command, input=source, text=True, check=True)
        module.chmod(0o755)
        return module
