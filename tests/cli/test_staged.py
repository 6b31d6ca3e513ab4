"""--staged on the running system, where programs could be run."""

from __future__ import annotations

import unittest
from pathlib import Path

from harness.doctor import run_doctor, scratch_directory
from harness.trees import load_tree


def listing(top: Path) -> dict[Path, int]:
    return {path: path.lstat().st_mtime_ns for path in top.rglob("*")}


class Staged(unittest.TestCase):
    def test_nothing_is_run_or_written(self) -> None:
        with scratch_directory() as scratch:
            tree = load_tree("opt-rocm-6.4").change(
                "script ${prefix}/bin/{hipcc,hipconfig}\n"
                "| #!/bin/sh\n"
                f"| touch {scratch}/ran\n"
                "elf /stage${lib}/libextra.so.1.2 soname=libextra.so.1\n"
            )
            tree.files.write_to(scratch / "root")
            prefix = str(next((scratch / "root/opt").glob("rocm-*")))
            before = listing(scratch)
            run = run_doctor([prefix, f"--staged={scratch}/root/stage", "--enable=packaging"], scratch)
            self.assertIn("libextra.so.1.2", run.stdout)
            self.assertEqual(listing(scratch), before)
            run_doctor([prefix], scratch)
            self.assertTrue((scratch / "ran").exists(), "without --staged, the same install's tools are run")
