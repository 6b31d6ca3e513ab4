#include "judge/check.h"

static void run_kernels(struct check_run *run)
{
    check_skip(run, "not written yet");
}

const struct check kernels_check = {
    .id = "kernels",
    .summary = "not written yet",
    .scope = SCOPE_MACHINE,
    .run = run_kernels,
};
