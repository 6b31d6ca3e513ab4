"""How the time of a diagnosis grows with the number of ROCm libraries."""

from typing import Iterator

from harness.doctor import LIVE_PATH
from harness.sandbox import HarnessError, Sandbox
from measure import Figure, time_ratio

FEW, MANY = 50, 500
# Copies, since links to one file would be read once.
MAKE_LIBRARIES = r"""cd /tmp && echo 'int answer;' > library.c
"$LLVM/bin/clang" -shared -fPIC library.c -Wl,--no-as-needed -lamdhip64 -o library.so
for count in %d %d; do
    mkdir "$count" && cd "$count"
    tee $(seq --format='librocblas-%%g.so.1' "$count") < ../library.so > /dev/null
    cd ..
done
"""


def figures(sandbox: Sandbox) -> Iterator[Figure]:
    sandbox.shell(MAKE_LIBRARIES % (FEW, MANY))
    many, few = ([LIVE_PATH, "binary", "--format=json", f"/tmp/{count}"] for count in (MANY, FEW))
    if sandbox.run(many).stdout.count('"built_for"') != MANY:
        raise HarnessError("`binary` did not judge every library")
    yield time_ratio(sandbox, "binary on ten times the libraries", many, few, limit=12, runs_per_round=1)
