#include "host/cmake.h"

#include "base/file.h"
#include "host/internal.h"

static const char *ask_commands(const struct query *query, void *answer)
{
    AUTO_FREE char *content = query_content(query);
    *(cmake_commands *)answer = cmake_read(content);
    return NULL;
}

const cmake_commands *host_cmake_commands(struct host *host, const char *path)
{
    static const struct question question = {"cmake-commands", sizeof(cmake_commands), ask_commands,
                                             TEXT_FILE_LIMIT};
    return host_ask_file(host, &question, path, NULL);
}
