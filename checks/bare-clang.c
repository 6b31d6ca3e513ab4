#include "base/str.h"
#include "judge/runner.h"

static void run_bare_clang(struct check_run *run)
{
    const struct install *install = run->install;
    if (run->subject->compiler || !install->clang.present || install->state != INSTALL_DEVELOPMENT) {
        check_skip(run, "%s", run->subject->compiler ? "a compiler is named" : "nothing to build with");
        return;
    }
    check_say(run, "%s", install->clang.path);
    const struct build_request bare = subject_bare_clang(run->subject);
    const struct report *trial = subject_supports(run->subject, ROUTE_CLANG)
                                     ? NULL
                                     : judge_trial(run->subject, run->machine->env, &bare);
    if (!trial) {
        check_say(run, "judged beside hipcc: %s", install->clang.path);
        return;
    }
    if (trial_passed(trial, "hip-version") && trial_passed(trial, "bitcode"))
        return;
    struct finding *finding =
        raise_warning(run, "bare-clang.unsupported", "%s cannot build HIP on its own in this packaging",
                      install->clang.path);
    finding->routes = ROUTE_BIT(ROUTE_CLANG);
    finding->cause =
        "it does not look where the packaging puts HIP and the device libraries; only hipcc tells it";
    finding->effect = "error: cannot find HIP runtime, or cannot find ROCm device library";
    finding_advise(
        finding,
        "use hipcc; or make a root with rocm-doctor farm DIR, and give clang --rocm-path=DIR; or give clang --rocm-path=%s --hip-version=%s --rocm-device-lib-path=%s",
        install->hip_root, str_or(report_hip_version(install), "VERSION"),
        str_or(install->bitcode.path, "DIR"));
}

const struct check bare_clang_check = {
    .id = "bare-clang",
    .summary = "whether the packaging lets clang build HIP without hipcc",
    .needs = NEEDS("hip-version", "bitcode"),
    .scope = SCOPE_INSTALL,
    .run = run_bare_clang,
};
