/* The file in which a farm lists all that it holds. */
#ifndef FORMATS_FARM_MANIFEST_H
#define FORMATS_FARM_MANIFEST_H

#include "base/list.h"

#define FARM_MANIFEST ".rocm-doctor-farm"

enum { FARM_FORMAT = 1 };
enum farm_entry_kind { FARM_DIRECTORY, FARM_LINK, FARM_FILE };

extern const char *const farm_kind_names[];

struct farm_entry {
    enum farm_entry_kind kind;
    const char *path;  /* relative to the farm */
    const char *value; /* a link's target, or a file's content */
};

struct farm_manifest {
    const char *source; /* the prefix of the install, relative to the farm when the links are */
    const char *profile;
    const char *hip_version;
    bool relative;
    LIST(struct farm_entry) entries; /* each after the directory that holds it */
};

const char *farm_manifest_write(const struct farm_manifest *manifest);
/* On failure NULL, and *error is "FILE:LINE: cause". */
const struct farm_manifest *farm_manifest_read(const char *file, const char *text, const char **error);
const struct farm_entry *farm_manifest_find(const struct farm_manifest *manifest, const char *path);

#endif
