"""Each documented limit holds, and is named, under a cap on memory and processor time."""

from __future__ import annotations

import gzip
import json
import os

from harness.doctor import Run, is_sanitized, run_doctor
from harness.gpu_code import ALIGNMENT, MIB, vast_bundle
from harness.scratch_case import ScratchCase
from harness.texts import MATH_ERROR
from harness.trees import load_tree


class Limits(ScratchCase):
    def make_gigabyte(self, name: str) -> None:
        with open(self.scratch / name, "ab") as file:
            file.truncate(1024 * MIB)

    def capped(self, *arguments: str, memory_mib: int = 128) -> Run:
        return run_doctor([*arguments, "--format=json"], self.scratch, memory_mib=memory_mib)

    def test_profile_and_waiver_size(self) -> None:
        self.make_root()
        self.make_gigabyte("large.ini")
        for option in ("--layout", "--waivers"):
            for path in ("./large.ini", "/dev/zero"):
                with self.subTest(option=option, path=path):
                    self.assert_refused(self.capped("--sysroot=root", f"{option}={path}"), "4 MiB")

    def test_version_file_size(self) -> None:
        self.make_root()
        self.make_gigabyte("root/usr/share/hip/version")
        self.assertRegex(self.capped("--sysroot=root").stdout, "hip/version.*4 MiB")

    def test_config_file_size(self) -> None:
        self.make_root()
        self.make_gigabyte("root/usr/lib/llvm-17/bin/clang++.cfg")
        self.assertRegex(self.capped("--sysroot=root").stdout, r"clang\+\+\.cfg.*4 MiB")

    def test_config_include_depth(self) -> None:
        chain = "".join(f'write ${{llvm}}/bin/{n}.cfg "@{n + 1}.cfg\\n"\n' for n in range(30))
        self.make_root(chain + 'file ${llvm}/bin/30.cfg\nwrite ${llvm}/bin/clang++.cfg "@0.cfg\\n"')
        self.assertRegex(self.capped("--sysroot=root").stdout, "16 deep|limit of 16")

    def test_inheritance_depth(self) -> None:
        self.make_root()
        profiles = self.scratch / ".config/rocm-doctor"
        profiles.mkdir(parents=True)
        for n in range(20):
            parent = f"level{n - 1}" if n else "generic"
            (profiles / f"level{n}.ini").write_text(f"format = 1\n[layout]\nname = level{n}\ninherits = {parent}\n")
        self.assert_refused(self.capped("--sysroot=root", "--layout=level19"), r"\b16\b")

    def test_link_chain(self) -> None:
        self.make_root("link /l1 -> usr\n" + "".join(f"link /l{n + 1} -> l{n}\n" for n in range(1, 41)))
        self.assertEqual(self.capped("--sysroot=root", "/l40").status, 0)
        self.assert_refused(self.capped("--sysroot=root", "/l41"), "/l41 is a link")

    def test_log_with_a_line_larger_than_memory(self) -> None:
        (self.scratch / "log.gz").write_bytes(gzip.compress(b"x" * MIB) * 96 + gzip.compress(b"\n" + MATH_ERROR))
        findings = self.capped("explain", "log.gz", memory_mib=64).report["findings"]
        self.assertEqual([finding["id"] for finding in findings], ["include-order.libc-first"])

    def test_log_larger_than_memory(self) -> None:
        lines = (b"x" * 1023 + b"\n") * 1024
        (self.scratch / "log.gz").write_bytes(gzip.compress(lines) * 96 + gzip.compress(MATH_ERROR))
        (finding,) = self.capped("explain", "log.gz", memory_mib=64).report["findings"]
        self.assertEqual((finding["id"], finding["line"]), ("include-order.libc-first", 96 * 1024 + 1))

    def test_the_first_mebibyte_of_such_a_line_is_read(self) -> None:
        start = (b" " + MATH_ERROR.strip()).rjust(MIB, b"x")
        (self.scratch / "log.gz").write_bytes(gzip.compress(start) + gzip.compress(b" " * MIB) * 96)
        findings = self.capped("explain", "log.gz", memory_mib=64).report["findings"]
        self.assertEqual([finding["id"] for finding in findings], ["include-order.libc-first"])

    def test_compile_database_larger_than_memory(self) -> None:
        self.make_root()
        entry = {"directory": "/", "file": "a.hip", "command": "hipcc -c a.hip", "output": "x" * (MIB // 16)}
        last = {"directory": "/", "file": "b.hip", "command": "hipcc -isystem /usr/include -c b.hip"}
        (self.scratch / "compile_commands.json").write_text(json.dumps([entry] * 16 * 72 + [last]))
        findings = self.capped("scan", "--sysroot=root", "compile_commands.json", memory_mib=64).report["findings"]
        self.assertEqual([finding["id"] for finding in findings], ["include-order.libc-first"])

    def test_compile_database_entry_size(self) -> None:
        self.make_root()
        entry = {"directory": "/", "file": "a.hip", "command": "hipcc -D" + "x" * 17 * MIB}
        (self.scratch / "compile_commands.json").write_text(json.dumps([entry]))
        self.assert_refused(self.capped("scan", "--sysroot=root", "compile_commands.json"), "16 MiB")

    def test_snapshot_size(self) -> None:
        self.make_gigabyte("large.json")
        self.assert_refused(self.capped("--from=large.json", memory_mib=256), "64 MiB")

    def test_compressed_bundle_is_unpacked_only_as_far_as_its_index(self) -> None:
        self.make_root(tree="no-rocm")
        for method in ("zlib", "zstd"):
            for code_offset in (ALIGNMENT, 6144 * MIB):
                with self.subTest(method, code_offset=code_offset):
                    (self.root / "bundle").write_bytes(vast_bundle("gfx906", method, code_offset, 4096))
                    run = self.capped("binary", "--sysroot=root", "--offload-arch=gfx906", "/bundle", memory_mib=64)
                    self.assertEqual(run.report["files"][0]["targets"], ["gfx906"])
                    self.assertEqual((run.status, run.report["findings"]), (0, []))

    def test_child_output_and_time(self) -> None:
        for name, command, expected in (("floods", "yes", "16 MiB"), ("hangs", "sleep 100", "compile.timeout")):
            with self.subTest(name):
                tree = load_tree("live").change(f"append ${{prefix}}/bin/hipcc\n  | {command}")
                tree.files.write_to(self.scratch / name)
                timeout = 1 if name == "hangs" else 30
                self.assertIn(expected, self.capped(f"--timeout={timeout}", f"{self.scratch}/{name}/srv/rocm").stdout)

    def test_directory_entries(self) -> None:
        self.make_root()
        directory = self.scratch / "root/opt"
        directory.mkdir(exist_ok=True)
        descriptor = os.open(directory, os.O_RDONLY)
        self.addCleanup(os.close, descriptor)
        for n in range(200001):
            # Hard links are the cheapest entries, but a file can have only so many.
            if n % 1000:
                os.link(str(n - n % 1000), str(n), src_dir_fd=descriptor, dst_dir_fd=descriptor)
            else:
                (directory / str(n)).touch()
        run = self.capped("--sysroot=root")
        self.assertEqual(run.status, 0)
        self.assertRegex(run.stdout, "/opt.*limit of 200000")
        self.assert_refused(self.capped("--sysroot=root", "--staged=root/opt"), "limit of 200000")

    def test_generated_sources(self) -> None:
        """Looking back from each use would take time or memory by the square of the length."""
        # A sanitizer measures the whole text in each strstr, which is quadratic by itself.
        lines = 2000 if is_sanitized() else 40000
        for name, head, line, tail in (
            ("macro.h", "", "#ifdef __HIP_PLATFORM_HCC__\n#endif\n", ""),
            ("bound.h", "", "int a[warpSize];\n", ""),
            ("member.h", "hipPointerAttribute_t p;", "f(p.memoryType);\n", ""),
            ("chain.h", "#if A\n", "#elif B\nhipblasComplex a;\n", ""),
            ("nest.h", "", "#if A\nhipblasComplex a;\n", ""),
            ("many.cmake", "", "set(AMDGPU_TARGETS gfx90a)\n", ""),
            ("long.cmake", "set(A ", "-D__HIP_PLATFORM_HCC__\n", ")"),
        ):
            with self.subTest(name):
                (self.scratch / name).write_text(head + line * lines + tail)
                run = self.capped("scan", "--sysroot=.", "--rocm-version=7.2", name, memory_mib=256)
                self.assertIn(f"{lines} lines in 1 file", run.stdout)
