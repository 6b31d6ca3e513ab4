"""A name with a newline, escape codes, markup and bytes that are not UTF-8 stays text in every output."""

from __future__ import annotations

import os
import re
import subprocess
import unittest
from xml.etree import ElementTree

from harness.doctor import Run, run_doctor, scratch_directory
from harness.texts import outside_fences
from harness.trees import load_tree

NAME = os.fsdecode(b"odd\nline\x1b[31m\xff\xc2\x9b<b>&\"'```[a](b){0}$(exit)]]>end")
STEERING = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\udc80-\udcff]")
COMMANDS = (
    ["check", "--sysroot=root", f"--env=HIP_DEVICE_LIB_PATH=/{NAME}"],
    ["check", "--sysroot=root", f"/{NAME}/rocm"],
    ["binary", "--sysroot=root", f"/{NAME}/program"],
    ["scan", "--rocm-version=7.0", f"root/{NAME}/a.hip"],
)
TREE = r"""
remove ${bitcode}/ocml.bc
program /srv/program needed=libamdhip64.so.99
write /srv/a.hip "#ifdef __HIP_PLATFORM_HCC__\n#endif\n"
"""


class OddNames(unittest.TestCase):
    def outputs(self, form: str, commands: tuple[list[str], ...] = COMMANDS) -> list[Run]:
        with scratch_directory() as scratch:
            load_tree("generic").change(TREE).files.write_to(scratch / "root")
            (scratch / "root/srv").rename(scratch / "root" / NAME)
            (scratch / "root/srv").symlink_to(NAME)
            prefix = [[*words, "/srv/rocm"] if words[-1].startswith("--env") else words for words in commands]
            runs = [run_doctor([*words, *([f"--format={form}"] if form else [])], scratch) for words in prefix]
        for run in runs:
            self.assertIn("odd", run.stdout, (run.arguments, run.stderr))
            self.assertNotRegex(run.stdout + run.stderr, STEERING)
            self.assertNotRegex(run.stdout, "odd\nline")
        return runs

    def test_text(self) -> None:
        for run in self.outputs("text"):
            self.assertIn(r"odd\x0aline\x1b[31m\xff", run.stdout)

    def test_json(self) -> None:
        for run in self.outputs("json"):
            self.assertIn(r"odd\nline\x1b[31m" + "\ufffd", repr(run.report))

    def test_sarif(self) -> None:
        for run in self.outputs("sarif"):
            for result in run.report["runs"][0]["results"]:
                self.assertNotRegex(result["message"]["text"], r"\[a\]\(b\)|(?<!\{)\{0\}")
                for place in result["locations"]:
                    self.assertRegex(place["physicalLocation"]["artifactLocation"]["uri"], r"\A(file:)?[\w/%.~-]+\Z")

    def test_junit(self) -> None:
        for run in self.outputs("junit"):
            document = ElementTree.fromstring(run.stdout)
            self.assertIn("<b>&\"'", "".join(document.itertext()))

    def test_markdown(self) -> None:
        for run in self.outputs("markdown"):
            self.assertNotIn("odd", outside_fences(run.stdout))

    def test_shell_lines(self) -> None:
        (run,) = self.outputs("", (["env", "--sysroot=root", f"/{NAME}/rocm"],))
        shell = subprocess.run(["sh", "-ec", run.stdout + '\nprintf %s "$PATH"'], capture_output=True, check=True)
        self.assertIn(os.fsencode(f"/{NAME}/rocm/bin"), shell.stdout)
