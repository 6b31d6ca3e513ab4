#include "judge/check.h"

static void run_known_issues(struct check_run *run)
{
    check_skip(run, "not written yet");
}

const struct check known_issues_check = {
    .id = "known-issues",
    .summary = "not written yet",
    .scope = SCOPE_INSTALL,
    .run = run_known_issues,
};
