"""Pastes a finding's fix into a real shell, and asks again."""

from __future__ import annotations

import os
import subprocess
import unittest
from pathlib import Path

from harness.doctor import Run, run_doctor, scratch_directory
from harness.trees import load_tree


def fix_commands(run: Run) -> list[str]:
    errors = (finding for finding in run.report["findings"] if finding["severity"] == "error")
    return [command for finding in errors for command in finding["fix"]["commands"]]


def paste(commands: list[str], variables: dict[str, str], directory: Path) -> dict[str, str]:
    """Returns the environment that the commands leave."""
    script = "\n".join([*commands, "env -0"])
    environment = {"PATH": "/usr/bin:/bin", **variables}
    output = subprocess.run(["/bin/sh", "-ec", script], env=environment, cwd=directory, capture_output=True, check=True)
    assignments = (os.fsdecode(entry).partition("=") for entry in output.stdout.split(b"\0") if entry)
    return {name: value for name, _, value in assignments if name.isidentifier()}


class Variables(unittest.TestCase):
    def cure(self, name: str, change: str = "", **variables: str) -> dict[str, str]:
        def diagnose(environment: dict[str, str]) -> Run:
            options = (f"--env={variable}={value}" for variable, value in environment.items())
            return run_doctor(["check", "--format=json", f"--sysroot={root}", *options, prefix], scratch)

        tree = load_tree(name).change(change)
        with scratch_directory() as scratch:
            root, prefix = scratch / "root", tree.variables["prefix"]
            tree.files.write_to(root)
            commands = fix_commands(diagnose(variables))
            self.assertTrue(commands)
            for command in commands:  # Anything else would act on the real system.
                self.assertRegex(command, r"\A(export|unset) ")
            cured = paste(commands, variables, scratch)
            after = diagnose(cured)
            self.assertEqual(after.status, 0, after.report["findings"])
            return cured

    def test_several_stale_variables(self) -> None:
        self.cure("debian-13", ROCM_PATH="/opt/old", HIP_PATH="/opt/old/hip", HIP_PLATFORM="nvidia")

    def test_the_same_fault_from_two_sources(self) -> None:
        self.cure("debian-sid", CPLUS_INCLUDE_PATH="/usr/include", HIPCC_COMPILE_FLAGS_APPEND="-isystem /usr/include")

    def test_two_faults_in_one_variable(self) -> None:
        self.cure("debian-sid", HIPCC_COMPILE_FLAGS_APPEND="--amdgpu-target=gfx906 -isystem /usr/include")

    def test_odd_text_survives(self) -> None:
        kept = "/srv/it's $HOME `pwd` \\ \x1b\n*"
        cured = self.cure("debian-13", CPLUS_INCLUDE_PATH=f"/usr/include:{kept}:/usr/include/.")
        self.assertEqual(cured["CPLUS_INCLUDE_PATH"], kept)

    def test_nvcc_on_path(self) -> None:
        self.cure("debian-13", "program /usr/bin/nvcc")

    def test_clang_takes_the_wrong_root(self) -> None:
        self.cure("generic", "remove ${llvm}/bin/*.cfg")


class Files(unittest.TestCase):
    def cure(self, change: str, path: str) -> bytes:
        """Returns what PATH, below the prefix, holds afterwards."""
        with scratch_directory() as scratch:
            load_tree("live").change(change).files.write_to(scratch / "it's a root")
            prefix = scratch / "it's a root/srv/rocm"
            arguments = ["check", "--format=json", "--no-exec", str(prefix)]
            commands = fix_commands(run_doctor(arguments, scratch))
            self.assertTrue(commands)
            for command in commands:  # Anything else would act on the real system.
                self.assertIn(str(scratch), command)
                self.assertNotIn("sudo", command)
            paste(commands, {}, scratch)
            self.assertEqual(run_doctor(arguments, scratch).status, 0)
            return (prefix / path).read_bytes()

    def test_only_the_harmful_words_leave_a_config_file(self) -> None:
        change = "append ${llvm}/bin/clang++.cfg\n| -DA='b & c/d' -isystem <CFGDIR>/../../../../../usr/include -O2"
        self.assertRegex(self.cure(change, "lib/llvm/bin/clang++.cfg"), rb"\n-DA='b & c/d' +-O2\n")

    def test_version_file_is_rebuilt(self) -> None:
        self.assertIn(b"HIP_VERSION_MINOR=4\n", self.cure("remove ${prefix}/share", "share/hip/version"))

    def test_development_link_is_restored(self) -> None:
        self.assertIn(b"libamdhip64.so.6", self.cure("remove ${lib}/libamdhip64.so", "lib/libamdhip64.so"))
