#include "judge/check.h"

static void run_farm(struct check_run *run)
{
    check_skip(run, "not written yet");
}

const struct check farm_check = {
    .id = "farm",
    .summary = "not written yet",
    .scope = SCOPE_INSTALL,
    .run = run_farm,
};
