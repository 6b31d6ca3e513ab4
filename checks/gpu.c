#include "judge/check.h"

static void run_gpu(struct check_run *run)
{
    check_skip(run, "not written yet");
}

const struct check gpu_check = {
    .id = "gpu",
    .summary = "not written yet",
    .scope = SCOPE_MACHINE,
    .run = run_gpu,
};
