#include "judge/check.h"

static void run_cmake(struct check_run *run)
{
    check_skip(run, "not written yet");
}

const struct check cmake_check = {
    .id = "cmake",
    .summary = "not written yet",
    .scope = SCOPE_INSTALL,
    .run = run_cmake,
};
