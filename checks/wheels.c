#include "judge/check.h"

static void run_wheels(struct check_run *run)
{
    check_skip(run, "not written yet");
}

const struct check wheels_check = {
    .id = "wheels",
    .summary = "not written yet",
    .scope = SCOPE_INSTALL,
    .run = run_wheels,
};
