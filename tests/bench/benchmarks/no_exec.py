"""A diagnosis from the files alone, against ROCm's own check."""

from typing import Iterator

from harness.doctor import LIVE_PATH
from harness.sandbox import Sandbox
from measure import Figure, peak_memory, time_ratio


def figures(sandbox: Sandbox) -> Iterator[Figure]:
    ours = [LIVE_PATH, "--no-exec"]
    yield time_ratio(sandbox, "--no-exec against hipconfig --check", ours, ["hipconfig", "--check"],
                     limit=1 / 20, runs_per_round=6)
    yield peak_memory(sandbox, "--no-exec peak memory", ours, limit_mb=16)
