/* What a snapshot keeps of a build directory, and the scan of that. */
#include <unistd.h>

#include "base/path.h"
#include "base/str.h"
#include "commands/command.h"
#include "scan/build.h"

static const char cache_name[] = "CMakeCache.txt";
static const char commands_name[] = "compile_commands.json";

const char *attach_build_dir(const char *directory, attachments *list)
{
    const char *cache = path_join(directory, cache_name);
    const char *database = path_join(directory, commands_name);
    const bool has_cache = access(cache, F_OK) == 0;
    const bool has_database = access(database, F_OK) == 0;
    const char *error = NULL;
    if (!has_cache && !has_database)
        return str_format("%s: found neither %s nor %s there", directory, commands_name, cache_name);
    if (has_cache)
        LIST_PUSH(list, {"build", cache, cmake_cache_summary(cache, &error)});
    if (has_database && !error)
        LIST_PUSH(list, {"build", database, compile_commands_summary(database, &error)});
    return error;
}

void scan_attachments(const struct subject *subject, attachments list, struct report *report)
{
    struct scan scan = scan_begin(subject, report);
    scan_build_attachments(&scan, list);
    scan_finish(&scan);
}
