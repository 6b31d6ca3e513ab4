/* A directory for each test, and hosts that inspect it. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include "unit.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "host/host.h"

/* A path without links. */
static const char *scratch;

static inline int make_scratch(void **state __attribute__((unused)))
{
    const char *pattern = path_join(str_or(getenv("TMPDIR"), "/tmp"), "rocm-doctor-test-XXXXXX");
    const char *made = mkdtemp(arena_copy(pattern, strlen(pattern) + 1));
    scratch = made ? realpath(made, arena_alloc(PATH_MAX)) : NULL;
    return scratch ? 0 : -1;
}

static inline int remove_entry(const char *path, const struct stat *status __attribute__((unused)),
                               int kind __attribute__((unused)), struct FTW *position __attribute__((unused)))
{
    return remove(path);
}

static inline int remove_scratch(void **state __attribute__((unused)))
{
    return nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static inline struct host *open_host(const char *sysroot)
{
    const char *error = NULL;
    struct host *host = host_open(sysroot, &error);
    assert_non_null(host);
    return host;
}

#endif
