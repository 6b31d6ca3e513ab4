"""Pipes and devices as inputs, links out of a sysroot, output that cannot be written, and interruption."""

from __future__ import annotations

import os
import signal
import subprocess

from harness.doctor import TIME_LIMIT, doctor_environment
from harness.processes import all_end, comes_true
from harness.scratch_case import ScratchCase
from harness.texts import MATH_ERROR

ROOT = "--sysroot=root"
READERS = (
    f"{ROOT} --layout=./{{}}",
    f"{ROOT} --waivers={{}}",
    "--from={}",
    "diff {0} {0}",
    "explain {}",
    f"scan {ROOT} {{}}",
    f"snapshot {ROOT} --log={{}}",
    f"binary {ROOT} /{{}}",
)
WRITERS = (
    *(f"{ROOT} --format={form}" for form in ("text", "json", "markdown", "junit", "sarif")),
    "--version",
    "help",
    "list checks",
    f"farm {ROOT} --dry-run root/farm",
    f"env {ROOT} --env=ROCM_PATH=/gone /usr",
    f"binary {ROOT} /usr/lib/x86_64-linux-gnu/libamdhip64.so",
    f"scan {ROOT} root/usr/include/hip",
    "explain log",
    f"snapshot {ROOT}",
    "diff saved saved",
)


class Surroundings(ScratchCase):
    def start(self, words: str, stdout: int = subprocess.PIPE) -> subprocess.Popen[str]:
        command = [os.environ["ROCM_DOCTOR"], *words.split()]
        child = subprocess.Popen(command, cwd=self.scratch, env=doctor_environment(self.scratch), text=True,
                                 stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE)
        self.addCleanup(child.kill)
        return child

    def assert_every_reader_refuses(self, name: str) -> None:
        children = {reader: self.start(reader.format(name)) for reader in READERS}
        for reader, child in children.items():
            with self.subTest(reader):
                _, complaint = child.communicate(timeout=TIME_LIMIT / 4)
                self.assertEqual(child.returncode, 2)
                self.assertIn(name, complaint)

    def test_pipe_that_nothing_writes_to(self) -> None:
        self.make_root("fifo /compile_commands.json")
        os.mkfifo(self.scratch / "compile_commands.json")
        self.assert_every_reader_refuses("compile_commands.json")

    def test_endless_device(self) -> None:
        self.make_root()
        (self.scratch / "compile_commands.json").symlink_to("/dev/zero")
        self.assert_every_reader_refuses("compile_commands.json")

    def test_log_from_a_pipe_with_a_writer(self) -> None:
        os.mkfifo(self.scratch / "log")
        pipe = os.open(self.scratch / "log", os.O_RDWR)
        child = self.start("explain log")
        os.write(pipe, MATH_ERROR + b"\n" * (1 << 17))
        os.close(pipe)
        self.assertIn("include-order.libc-first", child.communicate(timeout=TIME_LIMIT)[0])

    def test_links_cannot_leave_the_sysroot(self) -> None:
        self.make_root()
        link, outside = self.scratch / "root/usr/share/hip/version", self.scratch / "version"
        link.rename(outside)
        for target in (str(outside), "../../../../version", f"/proc/self/root{outside}"):
            with self.subTest(target):
                link.symlink_to(target)
                self.assertTrue(link.exists())
                status = self.doctor(ROOT).status
                link.unlink()
                self.assertEqual(status, 1)

    def test_failed_write_is_trouble(self) -> None:
        self.make_root()
        (self.scratch / "log").write_bytes(MATH_ERROR)
        self.assertEqual(self.doctor("snapshot", ROOT, "-o", "saved").status, 0)
        reader, broken_pipe = os.pipe()
        os.close(reader)
        for output in (broken_pipe, os.open("/dev/full", os.O_WRONLY)):
            self.addCleanup(os.close, output)
            for words in WRITERS:
                with self.subTest(words):
                    child = self.start(words, output)
                    self.assertIn("cannot write", child.communicate(timeout=TIME_LIMIT)[1])
                    self.assertEqual(child.returncode, 2)

    def test_interruption_leaves_nothing(self) -> None:
        record = self.scratch / "started"
        self.make_root(f'append ${{prefix}}/bin/hipcc\n  | sleep 100 & echo "$$ $! $PWD" > {record}; wait', "live")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # Ignored signals are inherited, as under nohup or in a background job.
            self.addCleanup(signal.signal, number, signal.signal(number, signal.SIG_DFL))
            with self.subTest(number.name):
                record.write_text("")
                child = self.start(f"{self.scratch}/root/srv/rocm")
                self.assertTrue(comes_true(lambda: record.read_text().endswith("\n")))
                shell, sleeper, directory = record.read_text().split()
                child.send_signal(number)
                child.communicate(timeout=TIME_LIMIT)
                self.assertEqual(child.returncode, -number)
                self.assertTrue(all_end(shell, sleeper))
                self.assertFalse(os.path.exists(directory))
                self.assertEqual(list(self.scratch.glob("rocm-doctor-*")), [])
