"""Puts something absurd in place of each piece of an install: the answer must be a report, not a crash or a hang."""

from __future__ import annotations

import unittest

from harness.doctor import contract_violations, run_doctor, scratch_directory
from harness.trees import load_tree

# No build can do without one of these.
VITAL = (
    "${llvm}/bin/clang",
    "${llvm}/bin/lld",
    "${res}",
    "${res}/include/__clang_hip_runtime_wrapper.h",
    "${bitcode}",
    "${bitcode}/ocml.bc",
    "${version_file}",
    "${include}/hip/hip_runtime.h",
    "${lib}/libamdhip64.so",
    "${cxx_headers}",
)
OTHERS = (
    "/usr/bin/hipcc",
    "/usr/bin/hipvars.pm",
    "${llvm}/bin/clang++.cfg",
    "/opt/rocm",
    "/etc/os-release",
    "/var/lib/dpkg/info/hipcc.list",
)


class OddFiles(unittest.TestCase):
    def replace_each(self, directive: str, breaks: bool) -> None:
        for path in VITAL + OTHERS:
            with self.subTest(path), scratch_directory() as scratch:
                load_tree("debian-13").change(directive.replace("PATH", path)).files.write_to(scratch / "root")
                run = run_doctor([f"--sysroot={scratch / 'root'}", "--format=json"], scratch)
                self.assertEqual(list(contract_violations(run)), [])
                if breaks and path in VITAL:
                    self.assertEqual(run.status, 1)

    def test_fifo(self) -> None:
        self.replace_each("fifo PATH", breaks=True)

    def test_empty_directory(self) -> None:
        self.replace_each("file PATH\ndir PATH", breaks=True)

    def test_link_loop(self) -> None:
        self.replace_each("link PATH -> PATH", breaks=True)

    def test_link_that_climbs_out(self) -> None:
        self.replace_each(f"link PATH -> {'../' * 20}dev/null", breaks=True)

    def test_binary_junk(self) -> None:
        self.replace_each(r'write PATH "\x7fELF\xff\x00#if (\n\"" 999' + "\nchmod 755 PATH", breaks=False)
