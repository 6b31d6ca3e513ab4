"""The scripts in a venv's bin can unpack gigabytes, so a live run must never start one."""

from __future__ import annotations

import unittest
from pathlib import Path

from harness.doctor import run_doctor, scratch_directory

SCRIPTS = ("hipcc", "hipconfig", "amdclang++", "rocm-sdk", "rocminfo", "offload-arch", "python", "python3")


def write_program(path: Path, log: Path, comment: str = "") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\n# {comment}\necho "$0" >> "{log}"\n', encoding="utf-8")
    path.chmod(0o755)


class Launchers(unittest.TestCase):
    def test_only_the_payload_is_run(self) -> None:
        with scratch_directory() as scratch:
            venv, log = scratch / "venv", scratch / "started"
            core = venv / "lib/python3.12/site-packages/_rocm_sdk_core"
            for name in SCRIPTS:
                write_program(venv / "bin" / name, log, "from rocm_sdk_core._cli import main")
            for name in ("bin/hipcc", "lib/llvm/bin/clang++", "lib/llvm/bin/clang-22"):
                write_program(core / name, log)
            (venv / "pyvenv.cfg").touch()
            (core.parent / "rocm_sdk_core-7.10.0.dist-info").mkdir()
            for arguments in (
                (),
                (str(venv),),
                (f"--compiler={venv}/bin/hipcc",),
                (f"--compiler={venv}/bin/amdclang++",),
                ("--", "hipcc", "-c", "a.hip"),
            ):
                with self.subTest(arguments=arguments):
                    log.write_text("", encoding="utf-8")
                    path = f"--env=PATH={venv}/bin:/usr/bin:/bin"
                    run = run_doctor(["check", "--format=json", path, *arguments], scratch)
                    self.assertEqual(run.report["installs"][0]["prefix"], str(core))
                    started = {Path(line).parent for line in log.read_text(encoding="utf-8").splitlines()}
                    self.assertTrue(started)
                    self.assertNotIn(venv / "bin", started)
