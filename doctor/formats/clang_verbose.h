/* What "clang -v" says about its own search, and the first error in a compiler's output. */
#ifndef FORMATS_CLANG_VERBOSE_H
#define FORMATS_CLANG_VERBOSE_H

#include "base/list.h"

/* Each member is NULL or empty when the output does not tell. */
struct clang_verbose {
    const char *version;
    const char *hip_root;
    const char *hip_version;
    const char *gcc_dir;
    strings include_dirs; /* of the first pass */
    const char *first_error;
};

struct clang_verbose clang_verbose_read(const char *output);

#endif
