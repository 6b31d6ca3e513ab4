"""Shows that the tree builder stays inside its directory and that each kind of expectation can fail."""

from __future__ import annotations

import json
import unittest

from harness.doctor import Run, scratch_directory
from harness.expectations import EXPECTATIONS
from harness.syntax import DescriptionError
from harness.trees import Tree, load_tree

REPORT = {
    "checks": [{"id": "a", "status": "error"}],
    "findings": [
        {"id": "a.b", "severity": "error", "cause": "why", "fix": {"commands": ["one", "two"]}},
        {"id": "b.w", "severity": "warning"},
        {"id": "b.n", "severity": "note"},
    ],
}


class Trees(unittest.TestCase):
    def test_an_absolute_link_does_not_lead_out(self) -> None:
        with scratch_directory() as scratch:
            Tree().change(f"link /out -> {scratch}\nwrite /out/file text").files.write_to(scratch / "root")
            self.assertFalse((scratch / "file").exists())
            self.assertEqual((scratch / "root" / scratch.relative_to("/") / "file").read_text(), "text")

    def test_a_change_stays_in_its_copy(self) -> None:
        load_tree("debian-13").change("remove /usr/bin/hipcc")
        self.assertIn("/usr/bin/hipcc", load_tree("debian-13").files.nodes)

    def test_a_change_that_changes_nothing_is_refused(self) -> None:
        for text in ("remove /absent", "replace /usr/bin/hipcc absent x", "truncate /usr/bin/hipcc 9999", "eror a.b"):
            with self.subTest(text), self.assertRaisesRegex(DescriptionError, "<text>:1: "):
                load_tree("debian-13").change(text)


class Expectations(unittest.TestCase):
    def test_each_tells_right_from_wrong(self) -> None:
        run = Run([], 1, json.dumps(REPORT), "")
        examples = (
            ("absent", "a.c", "a.*"),
            ("check", "a error", "a ok"),
            ("error", "a.b", "a.c"),
            ("errors", "a.b", ""),
            ("exit", "1", "0"),
            ("field", "a.b cause ^why$", "a.b cause one"),
            ("fix", "a.b ^one$ !why", "a.b one !two"),
            ("json", "findings.# 3", "checks.0.id b"),
            ("note", "b.n", "b.w"),
            ("stderr", "!.", "."),
            ("stdout", "why", "!why"),
            ("warning", "b.w", "b.n"),
            ("warnings", "b.w", "a.b"),
        )
        self.assertCountEqual([example[0] for example in examples], EXPECTATIONS)
        for keyword, right, wrong in examples:
            with self.subTest(keyword):
                self.assertIsNone(EXPECTATIONS[keyword](run, *right.split()))
                self.assertIsNotNone(EXPECTATIONS[keyword](run, *wrong.split()))
