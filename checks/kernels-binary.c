#include "judge/check.h"

static void run_binary_kernels(struct check_run *run)
{
    check_skip(run, "not written yet");
}

const struct check binary_kernels_check = {
    .id = "kernels",
    .summary = "not written yet",
    .scope = SCOPE_MACHINE,
    .run = run_binary_kernels,
};
