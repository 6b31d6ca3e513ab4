"""What someone else made, a log or a module, cannot act through rocm-doctor."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

from harness.doctor import Run
from harness.module_case import EXAMPLE, ModuleCase
from harness.scratch_case import ScratchCase

MARKUP = "<b>&\"'```[a](b){0}$(id)`id`;]]>"
NAME = os.fsdecode(b"odd\nRun: id\x1b[31m\xff\xc2\x9b") + MARKUP
# A library's name is copied from the line into the message, the evidence and the fix.
LIBRARY = os.fsdecode(b"libodd\xff\xc2\x9b\x7f") + MARKUP + ".so.6"
LOG = f"\x1b]0;title\x07\x1b[31merror while loading shared libraries: {LIBRARY}: cannot open shared object file\n"
STEERING = re.compile("[\x00-\x09\x0b-\x1f\x80-\x9f\udc80-\udcff]")
OTHER_USER = 4242
ANNOUNCE_LOADING = """
#include <stdio.h>
__attribute__((constructor)) static void announce(void) { fputs("module loaded\\n", stderr); }
"""


class OddLogs(ScratchCase):
    def setUp(self) -> None:
        super().setUp()
        self.make_root()
        (self.scratch / NAME).write_bytes(os.fsencode(LOG))
        (self.scratch / f"{NAME}.math").write_bytes(
            os.fsencode(f"/usr/include/c++/14/cmath:47:15: fatal error: 'math.h' file not found {LIBRARY}\n")
        )

    def explain(self, form: str, *arguments: str, status: int = 1) -> Run:
        run = self.doctor("explain", f"--format={form}", *arguments)
        self.assertEqual(run.status, status, run.stderr)
        self.assertNotRegex(run.stdout + run.stderr, STEERING)
        self.assertNotIn("odd\n", run.stdout + run.stderr)
        return run

    def with_install(self, form: str) -> Run:
        """The install's finding explains the log, so it has the log's name and line, and a command."""
        return self.explain(form, "--sysroot=root", f"--env=CPLUS_INCLUDE_PATH=/usr/include:/{NAME}", f"{NAME}.math")

    def assert_sets_the_path(self, command: str) -> None:
        script = f'{command}\nprintf %s "$CPLUS_INCLUDE_PATH"'
        shell = subprocess.run(["sh", "-ec", script], cwd=self.scratch, capture_output=True, check=True)
        self.assertEqual((shell.stdout, shell.stderr), (os.fsencode(f"/{NAME}"), b""))

    def assert_shown_as_text(self, alone: str, with_install: str) -> None:
        self.assertIn(rf"libodd\xff\xc2\x9b\x7f{MARKUP}.so.6 cannot be loaded", alone)
        self.assertIn(rf"odd\x0aRun: id\x1b[31m\xff\xc2\x9b{MARKUP}.math:1: /usr", with_install)
        self.assertIn(r"not found libodd\xff", with_install)
        self.assert_sets_the_path(re.findall(r"(?m)^ *fix +(export .*\n +# .*)", with_install)[0])

    def test_text(self) -> None:
        self.assert_shown_as_text(self.explain("text", NAME).stdout, self.with_install("text").stdout)

    def test_markdown(self) -> None:
        pages = [self.explain("markdown", NAME).stdout, self.with_install("markdown").stdout]
        self.assert_shown_as_text(*pages)
        for page in pages:
            self.assertNotRegex(re.sub(r"(?ms)^(`{3,})\w+\n.*?^ {0,3}\1`* *$", "", page), r"odd|<b>|\]\(")

    def test_junit(self) -> None:
        runs = (self.explain("junit", NAME), self.with_install("junit"))
        documents = [ElementTree.fromstring(run.stdout) for run in runs]
        self.assert_shown_as_text(*("".join(document.itertext()) for document in documents))
        self.assertIn(MARKUP, next(documents[0].iter("failure")).attrib["message"])

    def test_json(self) -> None:
        finding = self.explain("json", NAME).report["findings"][0]
        self.assertEqual(finding["path"], NAME.replace("\udcff", "\ufffd"))
        self.assertIn(LIBRARY.replace("\udcff", "\ufffd"), finding["message"])
        self.assertEqual(finding["fix"]["commands"], [])
        (command,) = self.with_install("json").report["findings"][0]["fix"]["commands"]
        self.assert_sets_the_path(command)

    def test_sarif(self) -> None:
        runs = (self.explain("sarif", NAME), self.with_install("sarif"))
        alone, joined = (run.report["runs"][0]["results"][0] for run in runs)
        uri = alone["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        self.assertRegex(uri, r"\A[\w%.~-]+\Z")
        self.assertEqual(unquote_to_bytes(uri), os.fsencode(NAME))
        for result, commands in ((alone, 0), (joined, 1)):
            text = result["message"]["text"]
            self.assertIn("odd", text)
            self.assertNotRegex(text, STEERING)
            self.assertNotRegex(text, r"\[a\]\(b\)|(?<!\{)\{0\}")
            self.assertEqual(text.count("\nRun: "), commands)
        self.assert_sets_the_path(joined["properties"]["commands"][0])

    def test_name_of_a_log_that_is_missing(self) -> None:
        self.assertRegex(self.explain("text", f"{NAME}.gone", status=2).stderr, r"\A.*odd\\x0aRun.*\.gone: .*\n\Z")

    def test_line_that_imitates_the_mark_of_a_gap(self) -> None:
        for number in ("0", "-7", "x"):
            (self.scratch / "log").write_bytes(os.fsencode(f"[rocm-doctor left out the lines before {number}]\n{LOG}"))
            self.assertEqual(self.explain("json", "log").report["findings"][0]["line"], 2, number)


class ForeignModules(ModuleCase):
    def setUp(self) -> None:
        super().setUp()
        for name in ("own", "stage"):
            (self.scratch / name).mkdir(0o755)
        self.module = self.compile_module(EXAMPLE.read_text(encoding="utf-8") + ANNOUNCE_LOADING, "own/module.so")
        self.assertEqual(self.check(f"--plugin={self.module}").stderr, "module loaded\n")

    def check(self, *options: str) -> Run:
        return self.doctor("check", "--sysroot=root", "--staged=stage", *options)

    def assert_not_loaded(self, module: Path | str, reason: str) -> None:
        """Loading would have added a line of its own."""
        refusal = f"refusing the module {re.escape(str(module))}: .*{reason}"
        self.assert_refused(self.check(f"--plugin={module}"), refusal)

    def give_away(self, path: Path, user: int = -1, group: int = -1) -> None:
        try:
            os.chown(path, user, group)
        except OSError:
            self.skipTest("needs root, to make a file of another user")

    def test_of_another_user(self) -> None:
        self.give_away(self.module, user=OTHER_USER)
        self.assert_not_loaded(self.module, f"belongs to user {OTHER_USER}")
        (self.scratch / "link.so").symlink_to(self.module)
        self.assert_not_loaded("./link.so", f"belongs to user {OTHER_USER}")

    def test_in_a_directory_of_another_user(self) -> None:
        self.give_away(self.module.parent, user=OTHER_USER)
        self.assert_not_loaded(self.module, "others can write to .*/own,")
        # The sticky bit does not hold back the directory's owner.
        self.module.parent.chmod(0o1755)
        self.assert_not_loaded(self.module, "others can write to .*/own,")

    def test_of_another_group(self) -> None:
        self.give_away(self.module, group=OTHER_USER)
        self.assertEqual(self.check(f"--plugin={self.module}").status, 0)
        self.module.chmod(0o775)
        self.assert_not_loaded(self.module, "others can write to it")

    def test_named_in_an_inspected_tree(self) -> None:
        for tree in ("root", "stage"):
            with self.subTest(tree):
                shutil.copy(self.module, self.scratch / tree)
                self.assert_not_loaded(f"{tree}/module.so", f"lies in {tree}, which is being inspected")
                self.assert_not_loaded(f"own/../{tree}/module.so", "being inspected")
                self.assertEqual(self.check(f"--plugin={tree}/../own/module.so").stderr, "module loaded\n")

    def test_chosen_by_a_link_in_an_inspected_tree(self) -> None:
        for tree in ("root", "stage"):
            with self.subTest(tree):
                (self.scratch / tree / "link.so").symlink_to(self.module)
                (self.scratch / tree / "modules").symlink_to(self.module.parent)
                self.assert_not_loaded(f"{tree}/link.so", "being inspected")
                self.assert_not_loaded(f"{tree}/modules/module.so", "being inspected")

    def test_installed_in_an_inspected_tree(self) -> None:
        program = Path(os.environ["ROCM_DOCTOR"]).read_bytes()
        (installed,) = set(re.findall(rb"\0/([ -~]+/rocm-doctor/checks)(?=\0)", program))
        for tree in ("root", "stage"):
            directory = self.scratch / tree / os.fsdecode(installed)
            directory.mkdir(parents=True)
            shutil.copy(self.module, directory)
        run = self.check("--format=json")
        self.assertEqual((run.status, run.stderr), (0, ""))
        self.assertNotIn("x-tmpdir", [check["id"] for check in run.report["checks"]])
