"""Scanning a large tree, against ripgrep looking for the same names."""

import configparser
from pathlib import Path
from typing import Iterator

from harness.doctor import LIVE_PATH
from harness.sandbox import HarnessError, Sandbox
from measure import Figure, time_ratio

DATA = Path(__file__).resolve().parents[3] / "checks" / "data"
# Each part is 10 MB of the C++ library's headers in 500 files, and five files with something to find.
MAKE_TREES = r"""mkdir -p /tmp/tree/small/0 && cd /tmp/tree
for _ in 1 2 3; do find /usr/include/c++ -type f -exec cat {} +; done > /tmp/headers
head -c 10000000 /tmp/headers | split -b 20000 --additional-suffix=.hpp - small/0/
for file in small/0/a[a-e].hpp; do sed -i '1i #ifdef __HIP_PLATFORM_HCC__\n#endif' "$file"; done
for part in small/1 small/2 $(seq 27); do cp -r small/0 "$part"; done
"""


def names() -> list[str]:
    rules = configparser.ConfigParser(strict=False, interpolation=None)
    rules.read(DATA / "deprecations.ini")
    found = [name.replace("*", word.strip('"')) for name in rules.sections()
             if rules[name]["kind"] in ("macro", "type", "member", "constant", "header")
             for word in rules[name].get("each", '""').split()]
    return found + [word for line in (DATA / "scan.ini").read_text().splitlines()
                    if line.startswith(("names =", "tiles =", "warp-templates =")) for word in line.split()[2:]]


def scan(tree: str) -> list[str]:
    return [LIVE_PATH, "scan", "--rocm-version=5.7", tree]


def figures(sandbox: Sandbox) -> Iterator[Figure]:
    sandbox.shell(MAKE_TREES)
    ours = scan("/tmp/tree")
    if "150 lines in 150 files" not in sandbox.run(ours).stdout:
        raise HarnessError("`scan` missed some of what was planted")
    ripgrep = ["rg", "--fixed-strings", "--line-number", *(f"--regexp={name}" for name in names()), "/tmp/tree"]
    yield time_ratio(sandbox, "scan on 300 MB against ripgrep", ours, ripgrep, limit=1.5, runs_per_round=2)
    yield time_ratio(sandbox, "scan on ten times the sources", ours, scan("/tmp/tree/small"), limit=12,
                     runs_per_round=2)
