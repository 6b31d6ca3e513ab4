#include "judge/check.h"

static void run_packaging(struct check_run *run)
{
    check_skip(run, "not written yet");
}

const struct check packaging_check = {
    .id = "packaging",
    .summary = "not written yet",
    .scope = SCOPE_INSTALL,
    .off_by_default = true,
    .run = run_packaging,
};
