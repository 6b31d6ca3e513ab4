"""Access to the GPU's devices, which needs files and a process of different owners."""

from __future__ import annotations

import json
import os
import unittest
from typing import Any, Sequence

from harness.doctor import run_doctor, scratch_directory
from harness.trees import load_tree

DEVICE_GROUP = 4100
TREE = """
include parts/gpu-node node=1 target=110000 minor=128
chmod 660 /dev/kfd /dev/dri/renderD128
write /etc/passwd "ada:x:4001:4001::/home/ada:/bin/sh\\n"
"""


def findings_for(groups: Sequence[int], changes: str) -> Any:
    with scratch_directory() as scratch:
        scratch.chmod(0o755)
        root = scratch / "root"
        load_tree("empty").change(TREE + changes).files.write_to(root)
        for device in ("dev/kfd", "dev/dri/renderD128"):
            os.chown(root / device, 0, DEVICE_GROUP)
        run = run_doctor([f"--sysroot={root}", "--only=gpu", "--format=json"], scratch, groups=groups)
    return run.report["findings"]


@unittest.skipUnless(os.geteuid() == 0, "needs root, to be another user")
class Access(unittest.TestCase):
    def fix_for(self, groups: Sequence[int], changes: str) -> str:
        findings = findings_for(groups, changes)
        self.assertEqual([finding["id"] for finding in findings], ["gpu.no-access"])
        return json.dumps(findings[0]["fix"])

    def test_the_number_is_enough(self) -> None:
        self.assertEqual(findings_for([DEVICE_GROUP], ""), [])

    def test_the_name_is_not(self) -> None:
        fix = self.fix_for([109], 'write /etc/group "render:x:109:ada\\n"')
        self.assertRegex(fix, "sudo groupadd -g 4100 .*sudo usermod -a -G 4100 -- ada")

    def test_a_member_only_logs_in_again(self) -> None:
        fix = self.fix_for([], 'write /etc/group "render:x:4100:bob,ada\\n"')
        self.assertIn("log in again", fix)
        self.assertNotIn("usermod", fix)

    def test_a_container_is_given_the_number(self) -> None:
        self.assertIn("--group-add 4100", self.fix_for([], "file /.dockerenv"))

    def test_a_closed_render_node_is_enough_to_fail(self) -> None:
        fix = self.fix_for([DEVICE_GROUP], "chmod 600 /dev/dri/renderD128")
        self.assertIn("setfacl -m u:4001:rw /dev/dri/renderD128", fix)
