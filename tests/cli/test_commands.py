"""Promises of the manual that span several commands, or several runs."""

from __future__ import annotations

import re

from harness import SOURCE_DIR
from harness.scratch_case import ScratchCase

FORMATS = ("text", "json", "markdown", "junit", "sarif")


class Commands(ScratchCase):
    def take_snapshot(self) -> None:
        self.make_root()
        self.assertEqual(self.doctor("snapshot", "--sysroot=root", "-o", "ticket.json").status, 0)

    def test_help_offers_the_formats_that_are_accepted(self) -> None:
        self.take_snapshot()
        for command in (
            ["list", "layouts"],
            ["farm", "--sysroot=root", "--dry-run", "root/farm"],
            ["diff", "ticket.json", "ticket.json"],
            ["check", "--sysroot=root"],
        ):
            offered = re.findall(r"--format=(\S+)", self.doctor("help", command[0]).stdout)[0].split("|")
            accepted = [name for name in FORMATS if self.doctor(*command, f"--format={name}").status == 0]
            self.assertEqual(offered, accepted)
            report = self.doctor(*command, "--format=json").report
            self.assertEqual((report["schema"], report["command"]), (1, command[0]))
            self.assertIn(report["version"], self.doctor("--version").stdout)

    def test_evidence_that_was_not_attached_is_no_pass(self) -> None:
        self.take_snapshot()
        for command in (["explain"], ["binary"], ["scan"], ["scan", "--rocm-version=7.0"]):
            self.assert_refused(self.doctor(*command, "--from=ticket.json"), "holds no|binary takes")

    def test_private_snapshot_stays_private(self) -> None:
        (self.scratch / "ticket.json").touch(0o600)
        self.take_snapshot()
        self.assertEqual((self.scratch / "ticket.json").stat().st_mode & 0o777, 0o600)

    def test_farm_lists_the_most_important_finding_first(self) -> None:
        self.make_root("remove ${bitcode}/ocml.bc")
        findings = self.doctor("farm", "--sysroot=root", "--format=json", "root/farm").report["findings"]
        self.assertEqual((findings[0]["severity"], findings[-1]["severity"]), ("error", "note"))

    def test_directory_too_deep_for_binary_is_reported(self) -> None:
        self.make_root(f"program /srv{'/d' * 64}/near\nprogram /srv{'/d' * 65}/far")
        report = self.doctor("binary", "--sysroot=root", "--format=json", "/srv").report
        self.assertEqual([file["path"][-5:] for file in report["files"]], ["/near"])
        (cause,) = [finding["cause"] for finding in report["findings"] if finding["id"] == "input.unreadable"]
        self.assertIn("limit of 64", cause)

    def test_example_profile_describes_its_layout(self) -> None:
        page = (SOURCE_DIR / "man/rocm-doctor-profile.5").read_text(encoding="utf-8")
        profiles = self.scratch / ".config/rocm-doctor"
        profiles.mkdir(parents=True)
        (example,) = re.findall(r"(?s)\.nf\n(.*?)\.fi", page)
        (profiles / "site.ini").write_text(example.replace("\\-", "-"), encoding="utf-8")
        self.make_root(
            "rename ${bitcode} ${prefix}/share/amdgcn/bitcode\nrename ${prefix} /apps/rocm/6", tree="generic"
        )
        run = self.doctor("--sysroot=root", "--format=json")
        self.assertEqual((run.status, run.report["installs"][0]["layout"]), (0, "site"), run.stdout)
