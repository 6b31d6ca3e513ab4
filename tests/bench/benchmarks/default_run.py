"""The default diagnosis, which builds a program, against just building one."""

from typing import Iterator

from harness.doctor import LIVE_PATH
from harness.sandbox import Sandbox
from harness.toolchain import ARCH, PROBE
from measure import Figure, time_ratio


def figures(sandbox: Sandbox) -> Iterator[Figure]:
    build = ["hipcc", f"--offload-arch={ARCH}", PROBE, "-o", "probe"]
    yield time_ratio(sandbox, "default run against one hipcc build", [LIVE_PATH], build, limit=1.5, runs_per_round=1)
