#include "store/farm_writer.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/str.h"
#include "store/files.h"

static const char *failure(const char *action, const char *path)
{
    return str_format("cannot %s %s: %s", action, path, strerror(errno));
}

static bool is_as_listed(const char *path, const struct stat *status, const struct farm_entry *entry)
{
    if (entry->kind == FARM_DIRECTORY)
        return S_ISDIR(status->st_mode);
    if (entry->kind == FARM_LINK) {
        char target[PATH_MAX];
        const ssize_t length = readlink(path, target, sizeof target);
        return length > 0 && str_equal(str_slice(target, (size_t)length), entry->value);
    }
    size_t length = 0;
    const char *error = NULL;
    const char *content = S_ISREG(status->st_mode) ? file_load(path, TEXT_FILE_LIMIT, &length, &error) : NULL;
    return str_equal(content, entry->value) && length == strlen(entry->value);
}

/* unfinished: a killed run may have left a file that is shorter than listed. */
static const char *find_stranger(const char *root, const char *inside, const struct farm_manifest *manifest,
                                 bool unfinished)
{
    const char *directory = *inside ? path_join(root, inside) : root;
    DIR *listing = opendir(directory);
    if (!listing)
        return failure("read", directory);
    const char *problem = NULL;
    for (const struct dirent *child; !problem && (child = readdir(listing));) {
        const char *name = *inside ? path_join(inside, child->d_name) : str_copy(child->d_name);
        if (str_equal(child->d_name, ".") || str_equal(child->d_name, "..") || str_equal(name, FARM_MANIFEST))
            continue;
        const char *path = path_join(root, name);
        const struct farm_entry *entry = farm_manifest_find(manifest, name);
        struct stat status;
        if (!entry)
            problem = str_format("%s is not part of a farm; move it away, or choose another directory", path);
        else if (lstat(path, &status) < 0)
            problem = failure("read", path);
        else if (!is_as_listed(path, &status, entry) &&
                 !(unfinished && entry->kind == FARM_FILE && S_ISREG(status.st_mode)))
            problem = str_format("%s has been changed since the farm was made; move it away first", path);
        else if (entry->kind == FARM_DIRECTORY)
            problem = find_stranger(root, name, manifest, unfinished);
    }
    closedir(listing);
    return problem;
}

static const char *inspect(const char *directory, bool unfinished, struct farm_manifest *manifest)
{
    const char *file = path_join(directory, FARM_MANIFEST);
    struct stat status;
    *manifest = (struct farm_manifest){0};
    if (lstat(directory, &status) < 0)
        return errno == ENOENT ? NULL : failure("use", directory);
    if (!S_ISDIR(status.st_mode))
        return str_format("%s exists and is not a directory", directory);
    if (lstat(file, &status) == 0) {
        size_t length = 0;
        const char *error = str_format("%s is not a regular file", file);
        const char *text = S_ISREG(status.st_mode) ? file_load(file, TEXT_FILE_LIMIT, &length, &error) : NULL;
        const struct farm_manifest *listed = text ? farm_manifest_read(file, text, &error) : NULL;
        if (listed)
            *manifest = *listed;
        else if (!unfinished)
            return error;
    }
    return find_stranger(directory, "", manifest, unfinished);
}

const char *farm_may_replace(const char *directory)
{
    struct farm_manifest manifest;
    return inspect(directory, false, &manifest);
}

/* Removes only what the manifest lists, and that last, so that an interrupted removal can be finished. */
static const char *remove_sibling(const char *sibling)
{
    struct farm_manifest manifest;
    const char *problem = inspect(sibling, true, &manifest);
    if (problem)
        return problem;
    for (size_t i = manifest.entries.count; i > 0; i--) {
        const char *path = path_join(sibling, manifest.entries.items[i - 1].path);
        if (remove(path) < 0 && errno != ENOENT)
            return failure("remove", path);
    }
    unlink(path_join(sibling, FARM_MANIFEST));
    return rmdir(sibling) < 0 && errno != ENOENT ? failure("remove", sibling) : NULL;
}

static const char *fill(const char *directory, const struct farm_manifest *plan)
{
    if (mkdir(directory, 0777) < 0)
        return failure("create", directory);
    if (!store_new_file(path_join(directory, FARM_MANIFEST), farm_manifest_write(plan), 0666))
        return failure("write", path_join(directory, FARM_MANIFEST));
    FOR_EACH (entry, plan->entries) {
        const char *path = path_join(directory, entry->path);
        if (entry->kind == FARM_DIRECTORY ? mkdir(path, 0777) < 0
            : entry->kind == FARM_LINK    ? symlink(entry->value, path) < 0
                                          : !store_new_file(path, entry->value, 0666))
            return failure("create", path);
    }
    return NULL;
}

static const char *swap_in(const char *fresh, const char *directory, const char *aside)
{
    struct stat old;
    if (lstat(directory, &old) < 0)
        return rename(fresh, directory) < 0 ? failure("create", directory) : NULL;
    chmod(fresh, old.st_mode & 07777);
    if (renameat2(AT_FDCWD, fresh, AT_FDCWD, directory, RENAME_EXCHANGE) == 0)
        return NULL;
    /* NFS cannot exchange. The farm is then absent for a moment, but still never partial. */
    if ((errno != EINVAL && errno != ENOSYS) || rename(directory, aside) < 0)
        return failure("replace", directory);
    if (rename(fresh, directory) == 0)
        return NULL;
    const char *problem = failure("replace", directory);
    return rename(aside, directory) == 0 ? problem : str_format("%s; the old farm is in %s", problem, aside);
}

static const char *write_locked(const char *directory, const struct farm_manifest *plan)
{
    const char *stem =
        path_join(path_parent(directory), str_format(".%.200s.rocm-doctor-", path_name(directory)));
    const char *fresh = str_concat(stem, "new");
    const char *aside = str_concat(stem, "old");
    const char *problem = farm_may_replace(directory);
    problem = problem ? problem : remove_sibling(fresh);
    problem = problem ? problem : remove_sibling(aside);
    if (problem)
        return problem;
    problem = fill(fresh, plan);
    problem = problem ? problem : swap_in(fresh, directory, aside);
    const char *left = remove_sibling(fresh);
    if (problem)
        return problem;
    return left ? left : remove_sibling(aside);
}

static bool make_directories(const char *path)
{
    return access(path, F_OK) == 0 || (*path_parent(path) && make_directories(path_parent(path)) &&
                                       (mkdir(path, 0777) == 0 || errno == EEXIST));
}

const char *farm_write(const char *directory, const struct farm_manifest *plan)
{
    const char *parent = path_parent(directory);
    if (!make_directories(parent))
        return failure("create", parent);
    /* Two runs must not share the sibling. A file system without locks goes without. */
    AUTO_CLOSE const int lock = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    const sigset_t before = store_hold_signals();
    const char *problem = write_locked(directory, plan);
    sigprocmask(SIG_SETMASK, &before, NULL);
    // cppcheck-suppress resourceLeak ; the cleanup attribute closes it
    return problem;
}
