#include "base/path.h"

#include <string.h>

#include "base/list.h"
#include "base/str.h"

const char *path_join(const char *directory, const char *name)
{
    const size_t length = strlen(directory);
    char *joined = arena_alloc(length + strlen(name) + 2);
    char *end = mempcpy(joined, directory, length);
    if (!length || directory[length - 1] != '/')
        *end++ = '/';
    memcpy(end, name, strlen(name) + 1);
    return joined;
}

const char *path_parent(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash || str_equal(path, "/"))
        return "";
    while (slash > path && slash[-1] == '/')
        slash--;
    return slash == path ? "/" : str_slice(path, (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_tidy(const char *path)
{
    const bool absolute = *path == '/';
    const strings components = strings_split(path, '/');
    strings kept = {0};
    FOR_EACH (component, components) {
        if (!**component || str_equal(*component, "."))
            continue;
        const bool up = str_equal(*component, "..");
        if (up && kept.count && !str_equal(strings_last(kept), ".."))
            kept.count--;
        else if (!up || !absolute)
            strings_add(&kept, *component);
    }
    if (absolute)
        return str_format("/%s", strings_join(kept, "/"));
    return kept.count ? strings_join(kept, "/") : ".";
}

const char *path_absolute(const char *base, const char *path)
{
    return *path == '/' ? path : path_join(base, path);
}

bool path_within(const char *path, const char *directory)
{
    const char *rest = directory ? str_after(path, directory) : NULL;
    return rest && (!*rest || *rest == '/' || str_equal(directory, "/"));
}

const char *path_relative(const char *directory, const char *path)
{
    struct text way = {0};
    for (; *directory && !path_within(path, directory); directory = path_parent(directory))
        text_add(&way, "../");
    return path_tidy(str_format("./%s%s", text_string(&way), path + strlen(directory)));
}
