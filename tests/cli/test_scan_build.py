"""Scans compile_commands.json and CMakeCache.txt."""

from __future__ import annotations

import json
import re
from typing import Any

from harness.filesystem import delete_directory
from harness.scratch_case import ScratchCase

CLANG = "/opt/rocm-6.4.3/lib/llvm/bin/clang++ -x hip"
DATABASE, CACHE = "compile_commands.json", "CMakeCache.txt"


class BuildDirectory(ScratchCase):
    def setUp(self) -> None:
        super().setUp()
        self.build = self.scratch / "build"
        self.build.mkdir()
        self.make_root("dir /project/plain\nfile /project/shadow/complex", "opt-rocm-6.4")
        self.findings: list[Any] = []

    def write_commands(self, *commands: str) -> None:
        entries = [{"directory": str(self.build), "file": f"f{i}.cpp", "command": f"{command} -DN={i} -c f{i}.cpp"}
                   for i, command in enumerate(commands)]
        (self.build / DATABASE).write_text(json.dumps(entries, indent=1))

    def judge(self, *arguments: str) -> None:
        run = self.doctor(*arguments, "--format=json")
        self.assertLess(run.status, 2, run.stderr)
        self.findings = run.report["findings"]

    def scan(self, name: str, *options: str) -> None:
        self.judge("scan", f"--sysroot={self.root}", *options, str(self.build / name))

    def scan_command(self, command: str, *options: str) -> None:
        self.write_commands(command)
        self.scan(DATABASE, *options)

    def scan_cache(self, text: str, *options: str) -> None:
        (self.build / CACHE).write_text("# A cache\r\n" + text.replace("\n", "\r\n"))
        self.scan(CACHE, *options)

    def assert_raised(self, finding_id: str, *texts: str) -> Any:
        self.assertEqual([finding["id"] for finding in self.findings], [finding_id])
        for text in texts:
            self.assertIn(text, json.dumps(self.findings[0]))
        return self.findings[0]

    def assert_absent(self, *finding_ids: str) -> None:
        self.assertEqual(self.findings, [], finding_ids)

    def test_with_and_without_an_install(self) -> None:
        for options in ((), ("--rocm-version=6.4",)):
            for command, finding_id in [
                (f"{CLANG} -isystem /usr/include", "include-order.libc-first"),
                ("g++ -isystem/usr/lib/../include", "include-order.libc-first"),
                (f"ccache {CLANG} --amdgpu-target=gfx90a", "deprecated.flag"),
                ("g++ -D__HIP_PLATFORM_HCC__", "deprecated.macro"),
                (f"{CLANG} --offload-arch=gfx90a:foo+", "target.unsupported"),
                (f"{CLANG} -mcode-object-version=3", "bitcode.code-object-rejected"),
            ]:
                with self.subTest(command, options=options):
                    self.scan_command(command, *options)
                    self.assert_raised(finding_id, "(1 command)")
            for command in [f"{CLANG} -I/usr/include -I/project/plain --offload-arch=gfx906",
                            "gcc -x c -isystem /usr/include", "g++ -I/project/shadow",
                            "g++ -D__HIP_PLATFORM_HCC__ -D__HIP_PLATFORM_AMD__"]:
                with self.subTest(command, options=options):
                    self.scan_command(command, *options)
                    self.assert_absent()

    def test_a_shared_flag_is_one_finding(self) -> None:
        self.write_commands(*[f"{CLANG} -I/p/{i} -std=c++{17 + i % 2 * 3} -isystem /usr/include" for i in range(5000)])
        self.scan(DATABASE)
        self.assertEqual(self.assert_raised("include-order.libc-first", "5000 commands")["severity"], "error")

    def test_hidden_wrapper(self) -> None:
        self.scan_command(f"{CLANG} -I/project/shadow")
        self.assert_raised("build.hides-wrapper", "/project/shadow/complex")
        (self.root / "project/shadow/complex").write_text("#include_next <complex>\n")
        self.scan(DATABASE)
        self.assert_absent("build.hides-wrapper")

    def test_other_rocm(self) -> None:
        self.scan_command("g++ -I/opt/rocm-5.7.1/include -L/opt/rocm-5.7.1/lib")
        self.assert_raised("build.other-rocm", "/opt/rocm-5", "(1 command)")
        self.scan_command("g++ -I/opt/rocm/include -I/home/me/rocm-5.7/project")
        self.assert_absent("build.other-rocm")
        self.scan_cache("hip_DIR:PATH=/opt/rocm-5.7.1/lib/cmake/hip\n")
        self.assert_raised("build.other-rocm", f"{CACHE}:2")

    def test_targets_and_the_gpu(self) -> None:
        self.scan_command(f"{CLANG} --offload-arch=gfx906", "--offload-arch=gfx1030")
        self.assert_raised("build.misses-gpu", "gfx1030")
        self.scan(DATABASE, "--offload-arch=gfx906")
        self.assert_absent("build.misses-gpu")
        self.scan_cache("GPU_TARGETS:STRING=gfx940;gfx942\n", "--rocm-version=7.2")
        self.assert_raised("target.unsupported", "gfx940")

    def test_gcc(self) -> None:
        self.scan_command("g++ -x hip --offload-arch=gfx906")
        self.assert_raised("build.not-a-hip-compiler")
        self.scan_command("g++ -D__HIP_PLATFORM_AMD__")
        self.assert_absent("build.not-a-hip-compiler")

    def test_choice_of_targets(self) -> None:
        compiler = "CMAKE_CXX_COMPILER:FILEPATH=/opt/rocm/bin/hipcc\n"
        self.scan_cache(compiler + "GPU_TARGETS:STRING=\n")
        self.assert_raised("build.no-targets")
        self.scan_cache(compiler + "AMDGPU_TARGETS:STRING=gfx906\n")
        self.assert_raised("build.old-targets-name")
        self.scan_cache(compiler + "GPU_TARGETS:STRING=gfx906\n")
        self.assert_absent("build.no-targets", "build.old-targets-name")

    def test_known_issue(self) -> None:
        self.scan_cache("hipcub_DIR:PATH=/x\nGPU_TARGETS:STRING=gfx942\n", "--rocm-version=7.12")
        self.assert_raised("known-issues.advisory", "-fno-inline")

    def test_database_named_in_capitals(self) -> None:
        self.write_commands(f"{CLANG} -isystem /usr/include")
        (self.build / DATABASE).rename(self.build / "COMMANDS.JSON")
        self.scan("COMMANDS.JSON")
        self.assert_raised("include-order.libc-first")

    def test_keys_in_capitals(self) -> None:
        entry = {"Directory": "/project", "FILE": "a.cpp", "Command": f"{CLANG} -Ishadow -c a.cpp"}
        (self.build / DATABASE).write_text(json.dumps([entry]))
        self.scan(DATABASE)
        finding = self.assert_raised("build.hides-wrapper", "/project/shadow")
        self.assertIn("the first for a.cpp", str(finding))

    def test_response_files(self) -> None:
        entry = {"directory": str(self.build), "file": "a.cpp", "arguments": ["g++", "@outer.rsp", "a.cpp"]}
        (self.build / DATABASE).write_bytes(b"\xef\xbb\xbf[\r\n" + json.dumps(entry).encode() + b"\r\n]\r\n")
        (self.build / "outer.rsp").write_text("-O2 @outer.rsp")
        self.scan(DATABASE)
        self.assert_raised("build.response-file-unread")
        (self.build / "outer.rsp").write_text("-O2 @inner.rsp")
        (self.build / "inner.rsp").write_text("-O3")
        self.scan(DATABASE)
        self.assert_absent("build.response-file-unread")
        (self.build / "inner.rsp").write_text('-isystem\r\n"/usr/include"\r\n')
        self.scan(DATABASE)
        self.assert_raised("include-order.libc-first")

    def test_broken_files(self) -> None:
        for text, cause in [("", ":1: the file is empty"), ("{}", ":1: expected '['"),
                            ('[\n{"command": "cc"}\n', ":3: the file is cut off"),
                            ('[\n{\n"command" "cc"}]', ":3: ':' expected"), ("[\n{}]", ":2: the entry has neither"),
                            ('[{"arguments": [1]}]', "other than a string"), ("[] x", "text follows"),
                            ('[{"command": "' + "x" * (16 << 20) + '"}]', "limit of 16 MiB")]:
            with self.subTest(cause):
                (self.build / DATABASE).write_text(text)
                run = self.doctor("scan", f"--sysroot={self.root}", str(self.build / DATABASE))
                self.assert_refused(run, re.escape(cause))

    def test_snapshot(self) -> None:
        self.write_commands(*[f"{CLANG} -DTOKEN=hunter2 -I/project/shadow @flags.rsp"] * 300)
        (self.build / "flags.rsp").write_text("-isystem /usr/include")
        (self.build / CACHE).write_text("KEY:STRING=hunter2\nCMAKE_CXX_FLAGS:STRING=-DKEY=hunter2\n"
                                        "AMDGPU_TARGETS:STRING=gfx906\n")
        ticket = self.scratch / "ticket.json"
        self.doctor("snapshot", f"--sysroot={self.root}", f"--build-dir={self.build}", "-o", str(ticket))
        self.assertNotIn("hunter2", ticket.read_text())
        delete_directory(self.build)
        self.judge("scan", f"--from={ticket}")
        self.assertEqual([finding["id"] for finding in self.findings],
                         ["include-order.libc-first", "build.hides-wrapper", "build.old-targets-name"])
        self.assertIn("300 commands", self.findings[0]["message"])
