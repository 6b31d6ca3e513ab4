"""The report for a ticket: what it lists, what it hides, and that the system's text stays text."""

from __future__ import annotations

import re
import unittest

from harness.doctor import Run, run_doctor, scratch_directory
from harness.texts import outside_fences
from harness.trees import load_tree


def report(change: str = "", *arguments: str, tree: str = "debian-13") -> Run:
    with scratch_directory() as scratch:
        load_tree(tree).change(change).files.write_to(scratch / "root")
        return run_doctor([*arguments, f"--sysroot={scratch / 'root'}", "--format=markdown"], scratch)


class Markdown(unittest.TestCase):
    def test_healthy_install_lists_its_facts(self) -> None:
        run = report()
        self.assertEqual(run.status, 0)
        self.assertRegex(run.stdout, r"\A### .*no problems found\n")
        for fact in (
            r"GCC directory +/usr/lib/gcc/x86_64-linux-gnu/14",
            r"include list +\S+/cuda_wrappers:\S+:/usr/include",
            r"bitcode producer +LLVM17\S+",
            r"library libamdhip64 +/usr/lib/\S+",
            r"package hipcc +5\.7\.1-1",
        ):
            self.assertRegex(run.stdout, f"(?m)^{fact}$")

    def test_packages_and_pins_of_rocm_alone(self) -> None:
        run = report(
            r"""
file /var/lib/dpkg/status
| Package: rocminfo
| Status: deinstall ok config-files
| Version: 1
|
| Package: rocksdb-tools
| Status: install ok installed
| Version: 2
|
| Package: rocblas
| Status: install ok unpacked
| Maintainer: Packagers <a@example.org>
| Version: 3
replace /var/lib/dpkg/status "3\n" 3
write /etc/apt/preferences.d/pins "Package: *\nPin: release o=repo.radeon.com\n\nPackage: payroll\nPin: version 1\n"
dir /var/lib/pacman/local/hip-runtime-amd-6.4.1-2 /var/db/pkg/dev-util/hip-6.3.3-r1 /var/db/pkg/app-misc/payroll-1
"""
        )
        self.assertEqual(
            re.findall(r"(?m)^(?:package|pin) (\S+) +(.*)", run.stdout),
            [
                ("rocblas", "3, by Packagers, unpacked"),
                ("hip-runtime-amd", "6.4.1-2"),
                ("hip", "6.3.3-r1"),
                ("/etc/apt/preferences.d/pins", "Package: *; Pin: release o=repo.radeon.com"),
            ],
        )

    def test_wheels(self) -> None:
        run = report("link /env -> ${venv}", "/env", tree="therock-pip")
        self.assertRegex(run.stdout, r"(?m)^pip rocm-sdk-core +7\.10\.0$")

    def test_names_and_secrets_are_masked(self) -> None:
        variables = ("USER=alice", "HOME=/u/alice", "ROCM_PATH=/u/alice/a b", "HIP_TOKEN=hunter2")
        run = report("", *(f"--env={variable}" for variable in variables))
        self.assertEqual(run.status, 1)
        self.assertIn("/u/USER/a b", run.stdout)
        self.assertNotRegex(run.stdout, "alice|hunter2")

    def test_markup_from_the_system_stays_in_its_block(self) -> None:
        run = report("", "--env=ROCM_PATH=/x\n```\n``````\n</details><img src=x> @someone \x1b[2J")
        self.assertIn("@someone", run.stdout)
        self.assertNotIn("\x1b", run.stdout)
        self.assertNotRegex(outside_fences(run.stdout), "@someone|<img|```")

    def test_commands_without_it_refuse(self) -> None:
        for command in (("list", "installs"), ("farm", "new")):
            run = report("", *command)
            self.assertEqual((run.status, run.stdout), (2, ""))
            self.assertIn("not markdown", run.stderr)
