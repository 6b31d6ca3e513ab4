#include "host/modules.h"

#ifdef STATIC_BUILD

strings modules_in(const char *directory)
{
    (void)directory;
    return (strings){0};
}

const void *module_open(const char *path, const char *symbol, strings inspected_trees, const char **error)
{
    (void)path;
    (void)symbol;
    (void)inspected_trees;
    *error = "a static build cannot load modules";
    return NULL;
}

#else

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/str.h"
#include "host/content.h"

strings modules_in(const char *directory)
{
    strings paths = {0};
    const char *error = NULL;
    struct host *own = access(directory, F_OK) == 0 ? host_open(NULL, &error) : NULL;
    const strings names = own ? host_list(own, directory, "*.so") : (strings){0};
    FOR_EACH (name, names)
        strings_add(&paths, path_join(directory, *name));
    return paths;
}

/* How a user namespace shows the real root. */
enum { UNMAPPED_USER = 65534 };

static bool is_someone_elses(const struct file_status *status)
{
    return status->owner && status->owner != geteuid();
}

/* A umask of 002 is usual where each user has a group of their own, with the same number. */
static bool others_can_write(const struct file_status *status)
{
    const bool own_group = status->group == status->owner && (!status->group || status->group == getegid());
    return status->mode & S_IWOTH || (status->mode & S_IWGRP && !own_group);
}

static const char *distrust(struct host *own, const struct file_status *file)
{
    if (others_can_write(file))
        return str_format("others can write to it (mode %04o); run chmod go-w on it", file->mode);
    if (is_someone_elses(file))
        return str_format("others can write to it: it belongs to user %u, not to you or root", file->owner);
    for (const char *directory = path_parent(file->path); *directory; directory = path_parent(directory)) {
        const struct file_status *status = host_stat(own, directory);
        const bool foreign = is_someone_elses(status) && status->owner != UNMAPPED_USER;
        if (foreign || (others_can_write(status) && !(status->mode & S_ISVTX)))
            return str_format("others can write to %s, and so replace it", directory);
    }
    return NULL;
}

/* A link in the tree would let the tree choose what is loaded. */
static bool comes_from(struct host *own, const char *path, const char *tree)
{
    for (const char *part = path; *part; part = path_parent(part)) {
        const struct file_status *status = host_lstat(own, part);
        if (status->kind == NODE_LINK && path_within(status->path, tree))
            return true;
    }
    return path_within(host_real_path(own, path), tree);
}

static const char *refusal(struct host *own, const char *path, strings inspected_trees)
{
    if (!host_is_file(own, path))
        return str_concat("it ", host_describe_absence(own, path));
    const struct file_status *file = host_stat(own, path);
    FOR_EACH (tree, inspected_trees) {
        const char *real = host_real_path(own, path_absolute(host_directory(own), *tree));
        if (real && !str_equal(real, "/") && comes_from(own, path, real))
            return str_format("it lies in %s, which is being inspected", *tree);
    }
    /* The loader would crash on a file that is cut short. */
    const struct elf_summary *elf = host_elf(own, path);
    return elf && elf->damage ? str_concat("it is ", elf->damage) : distrust(own, file);
}

const void *module_open(const char *path, const char *symbol, strings inspected_trees, const char **error)
{
    if (!str_contains(path, "/")) {
        *error = str_format("a module is not searched for; give its path, such as ./%s", path);
        return NULL;
    }
    struct host *own = host_open(NULL, error);
    if (!own)
        return NULL;
    path = path_absolute(host_directory(own), path);
    *error = refusal(own, path, inspected_trees);
    if (*error)
        return NULL;

    void *handle = dlopen(host_real_path(own, path), RTLD_NOW | RTLD_LOCAL);
    const void *address = handle ? dlsym(handle, symbol) : NULL;
    if (!address)
        *error = handle ? str_format("it does not define %s", symbol) : str_copy(dlerror());
    // cppcheck-suppress resourceLeak ; never closed, since the report points into it
    return address;
}

#endif
