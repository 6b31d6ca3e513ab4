#include "judge/check.h"

static void run_cmake_configure(struct check_run *run)
{
    check_skip(run, "not written yet");
}

const struct check cmake_configure_check = {
    .id = "cmake-configure",
    .summary = "not written yet",
    .scope = SCOPE_INSTALL,
    .run = run_cmake_configure,
};
