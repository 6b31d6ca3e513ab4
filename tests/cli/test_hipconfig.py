"""A hipconfig that never ends, or floods its output, neither hangs a run nor outlives it."""

from __future__ import annotations

from harness.doctor import Run, run_doctor
from harness.processes import all_end
from harness.scratch_case import ScratchCase

# Each leaves a child behind too, and writes down both ids.
HANGS = 'sleep 100 & echo "$$ $!" >> {record}; wait'
FLOODS = 'sleep 100 & echo "$$ $!" >> {record}; exec yes'
HIPCC_CALLS_IT = '\nappend ${prefix}/bin/hipcc\n| "$root/bin/hipconfig" --cpp_config'


class Hipconfig(ScratchCase):
    def install(self, behaviour: str, change: str = "") -> None:
        self.record = self.scratch / "started"
        script = f"script ${{prefix}}/bin/hipconfig\n| #!/bin/sh\n| {behaviour.format(record=self.record)}"
        self.make_root(script + change, "live")

    def capped(self, *arguments: str) -> Run:
        variables = {"PATH": f"{self.root}/srv/rocm/bin:/usr/bin:/bin"}
        return run_doctor(arguments, self.scratch, variables, memory_mib=128)

    def assert_never_started(self) -> None:
        checks = self.capped("--format=json").report["checks"]
        self.assertLessEqual({"hipconfig", "compile"}, {check["id"] for check in checks if check["status"] == "ok"})
        for command in ("snapshot", "env", "list installs", "farm new"):
            self.assertEqual(self.capped(*command.split()).status, 0, command)
        self.assertFalse(self.record.exists())

    def assert_stopped(self, timeout: int, finding_id: str, reason: str) -> None:
        findings = self.capped("--format=json", f"--timeout={timeout}").report["findings"]
        (finding,) = (finding for finding in findings if finding["check"] == "compile")
        self.assertEqual(finding["id"], finding_id)
        self.assertIn(reason, finding["message"])
        started = self.record.read_text().split()
        self.assertTrue(started)
        self.assertTrue(all_end(*started))
        self.assertEqual(list(self.scratch.glob("rocm-doctor-*")), [])

    def test_one_that_hangs_is_not_started(self) -> None:
        self.install(HANGS)
        self.assert_never_started()

    def test_one_that_floods_is_not_started(self) -> None:
        self.install(FLOODS)
        self.assert_never_started()

    def test_one_that_hangs_under_hipcc_is_stopped(self) -> None:
        self.install(HANGS, HIPCC_CALLS_IT)
        self.assert_stopped(2, "compile.timeout", "2 s")

    def test_one_that_floods_under_hipcc_is_stopped(self) -> None:
        self.install(FLOODS, HIPCC_CALLS_IT)
        self.assert_stopped(30, "compile.failed", "16 MiB")

    def test_one_that_hipcc_leaves_holding_its_output_is_stopped(self) -> None:
        self.install(HANGS, f"{HIPCC_CALLS_IT} &\n| until [ -s {self.scratch}/started ]; do sleep 0.1; done")
        self.assertEqual(self.capped("--format=json", "--timeout=90").status, 0)
        self.assertTrue(all_end(*self.record.read_text().split()))
