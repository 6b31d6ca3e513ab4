"""Compares snapshots of fake roots."""

from __future__ import annotations

from harness.doctor import Run
from harness.scratch_case import ScratchCase
from harness.trees import load_tree

BROKEN = "remove ${bitcode}/ocml.bc"


class Diff(ScratchCase):
    def record(self, name: str, change: str = "", *arguments: str) -> None:
        root = self.scratch / f"{name}.root"
        load_tree("debian-13").change(change).files.write_to(root)
        run = self.doctor("snapshot", f"--sysroot={root}", "-o", name, *arguments)
        self.assertEqual(run.status, 0, run.stderr)

    def diff(self, *arguments: str) -> Run:
        return self.doctor("diff", *arguments)

    def test_what_does_not_bear_on_rocm_is_no_difference(self) -> None:
        self.record("a")
        self.record("b", "dir /opt/payroll\nfile /usr/bin/vi\ndpkg vim 9.1 /usr/bin/vi", "--env=EDITOR=vi")
        run = self.diff("a", "b")
        self.assertEqual((run.status, run.stdout), (0, "The 2 snapshots agree.\n"))

    def test_finding_and_fact_on_either_side(self) -> None:
        self.record("a", "", "--env=HIP_VISIBLE_DEVICES=")
        self.record("b", BROKEN)
        run = self.diff("a", "b")
        self.assertEqual(run.status, 1)
        self.assertRegex(run.stdout, r"\A--- a\n\+\+\+ b\n\+ bitcode.incomplete.*: error: ")
        self.assertIn("\n- variable HIP_VISIBLE_DEVICES: (empty)\n", run.stdout)
        self.assertNotIn("package hipcc", run.stdout)

    def test_odd_ones_are_compared_with_the_largest_group(self) -> None:
        self.record("odd", "dpkg rocminfo 6.1 /usr/bin/hipcc")
        for name in "abc":
            self.record(name, "dpkg rocminfo 5.7 /usr/bin/hipcc")
        groups = self.diff("--format=json", "odd", "a", "b", "c").report["groups"]
        self.assertEqual([group["snapshots"] for group in groups], [["a", "b", "c"], ["odd"]])
        self.assertEqual(
            [group["differences"] for group in groups],
            [[], [{"kind": "fact", "name": "package rocminfo", "reference": "5.7", "value": "6.1"}]],
        )
        self.assertEqual(self.diff("-q", "odd", "a", "b", "c").stdout, "odd\n")
        self.assertIn(
            "```diff\n--- 3 machines: a, b, c\n+++ odd\n- package rocminfo: 5.7\n+ package rocminfo: 6.1\n```\n",
            self.diff("--format=markdown", "odd", "a", "b", "c").stdout,
        )

    def test_unreadable_snapshot_does_not_hide_the_rest(self) -> None:
        self.record("a")
        self.record("b", BROKEN)
        (self.scratch / "down").touch()
        run = self.diff("down", "a", "b")
        self.assertEqual(run.status, 2)
        self.assertIn("down", run.stderr)
        self.assertIn("+ bitcode.incomplete", run.stdout)
        alone = self.diff("down", "a")
        self.assertEqual((alone.status, alone.stdout), (2, ""))

    def test_one_snapshot_is_refused(self) -> None:
        self.assert_refused(self.diff("a"), "two or more")
