/* share/hip/version and bin/.hipVersion, read exactly as clang reads them. */
#ifndef FORMATS_HIP_VERSION_H
#define FORMATS_HIP_VERSION_H

#include "base/version.h"

struct hip_version_file {
    struct version version; /* has no parts when clang rejects the file */
    const char *text;       /* as clang prints it: the patch level is free text */
    const char *problem;    /* why it is rejected, or NULL */
    int line;               /* where, or 0 */
};

struct hip_version_file hip_version_parse(const char *content);

#endif
