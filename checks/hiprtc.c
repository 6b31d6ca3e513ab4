#include "judge/check.h"

static void run_hiprtc(struct check_run *run)
{
    check_skip(run, "not written yet");
}

const struct check hiprtc_check = {
    .id = "hiprtc",
    .summary = "not written yet",
    .scope = SCOPE_MACHINE,
    .run = run_hiprtc,
};
