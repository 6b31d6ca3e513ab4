#include "judge/check.h"

static void run_installs(struct check_run *run)
{
    check_skip(run, "not written yet");
}

const struct check installs_check = {
    .id = "installs",
    .summary = "not written yet",
    .scope = SCOPE_INSTALL,
    .run = run_installs,
};
