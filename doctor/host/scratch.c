#include "host/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

#include "base/path.h"
#include "base/str.h"

enum { LEAST_FREE_BYTES = 16 << 20, OPEN_DIRECTORIES = 16, REMOVAL_TRIES = 3 };

/* A build that fails for want of room, or a program that may not run from there, would be blamed on ROCm. */
static bool is_usable(const char *parent)
{
    struct statvfs volume;
    return parent && *parent == '/' && statvfs(parent, &volume) == 0 && !(volume.f_flag & ST_NOEXEC) &&
           (!volume.f_blocks || volume.f_bavail * volume.f_frsize >= LEAST_FREE_BYTES);
}

static const char *make_directory(void)
{
    const char *const parents[] = {getenv("TMPDIR"), "/tmp", "/var/tmp"};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        char template[PATH_MAX];
        if (!is_usable(parents[i]))
            continue;
        snprintf(template, sizeof template, "%s/rocm-doctor-XXXXXX", parents[i]);
        if (mkdtemp(template))
            return str_copy(template);
    }
    return NULL;
}

static bool write_file(const char *path, const char *content)
{
    FILE *file = fopen(path, "wxe");
    if (!file)
        return false;
    const bool written = fputs(content, file) >= 0;
    return fclose(file) == 0 && written;
}

const char *scratch_create(const struct probe *probe, const char **error)
{
    const char *directory = make_directory();
    if (!directory) {
        *error = "none of TMPDIR, /tmp and /var/tmp is writable, has room and lets programs run";
        return NULL;
    }
    FOR_EACH (file, probe->files) {
        if (!write_file(path_join(directory, file->name), file->content)) {
            *error = str_format("cannot write in %s: %s", directory, strerror(errno));
            scratch_remove(directory);
            return NULL;
        }
    }
    return directory;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status;
    (void)type;
    (void)position;
    return remove(path) < 0 && errno != ENOENT;
}

void scratch_remove(const char *directory)
{
    /* A killed child may still finish creating one more file. */
    for (int tries = 0; tries < REMOVAL_TRIES; tries++)
        if (nftw(directory, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0)
            return;
}
