"""Reading the GPU code of a large library."""

from typing import Iterator

from harness.doctor import LIVE_PATH
from harness.sandbox import HarnessError, Sandbox
from measure import Figure, peak_memory


def figures(sandbox: Sandbox) -> Iterator[Figure]:
    path, size = sandbox.shell('stat --dereference --format="%n %s" "$LIB/librocrand.so"').split()
    command = [LIVE_PATH, "binary", path]
    if "gfx" not in sandbox.run(command).stdout:
        raise HarnessError(f"`binary` read no GPU code in {path}")
    yield peak_memory(sandbox, f"binary on the {int(size) / 1e6:.0f} MB librocrand, peak memory", command, limit_mb=32)
