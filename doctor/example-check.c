/* A loadable check for rocm-doctor: clang needs a temporary directory for every HIP compile, and batch jobs
 * often inherit a TMPDIR that was removed with an earlier job.
 *
 *     cc -shared -fPIC $(pkg-config --cflags rocm-doctor) -o x-tmpdir.so example-check.c
 *     rocm-doctor --plugin=./x-tmpdir.so
 */
#include <stddef.h>

#include <rocm-doctor.h>

/* LLVM takes the first of these that is set. */
static const char *const variables[] = {"TMPDIR", "TMP", "TEMP", "TEMPDIR", NULL};

static void check_tmpdir(const struct rocm_doctor_api *api, struct rocm_doctor_run *run)
{
    const char *const *name = variables;
    while (*name && !api->variable(run, *name))
        name++;
    if (!*name) {
        api->say(run, "no variable moves it from /tmp");
        return;
    }
    const char *directory = api->variable(run, *name);
    if (*directory != '/') {
        api->skip(run, api->format("%s depends on the directory of the build", *name));
        return;
    }
    api->say(run, directory);
    if (api->is_directory(run, directory))
        return;
    struct rocm_doctor_finding *finding =
        api->raise(run, ROCM_DOCTOR_ERROR, "x-tmpdir.missing",
                   api->format("%s names %s, which is not a directory", *name, directory));
    api->describe(finding, ROCM_DOCTOR_PATH, directory);
    api->describe(finding, ROCM_DOCTOR_EFFECT, "clang: error: unable to make temporary file");
    api->fix_variable(finding, *name, "/tmp");
}

static const struct rocm_doctor_finding_text findings[] = {
    {
        .id = "x-tmpdir.missing",
        .summary = "The temporary directory does not exist",
        .why = "clang passes the code for each GPU between its stages in temporary files.",
        .fix = "Create the directory, or point the variable at one that exists.",
    },
    {.id = NULL},
};

const struct rocm_doctor_module rocm_doctor_module = {
    ROCM_DOCTOR_MODULE_HEAD,
    .id = "x-tmpdir",
    .summary = "the directory for clang's temporary files exists",
    .findings = findings,
    .scope = ROCM_DOCTOR_MACHINE,
    .check = check_tmpdir,
};
