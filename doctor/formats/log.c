#include "formats/log.h"

#include "base/arena.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *read_lines(FILE *file, const struct needles *needles, log_visitor *visit, void *context)
{
    if (!file)
        return strerror(errno);
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    for (long number = 1; getline(&line, &capacity, file) >= 0; number++) {
        line[strcspn(line, "\r\n")] = '\0';
        if (needles_find(needles, line, line + strlen(line), NULL) && !visit(context, line, number))
            break;
    }
    const char *problem = ferror(file) ? strerror(errno) : NULL;
    fclose(file);
    return problem;
}

const char *log_read(int fd, const struct needles *needles, log_visitor *visit, void *context)
{
    return read_lines(fdopen(dup(fd), "r"), needles, visit, context);
}

const char *log_read_text(const char *text, const struct needles *needles, log_visitor *visit, void *context)
{
    return read_lines(fmemopen(arena_copy(text, strlen(text) + 1), strlen(text), "r"), needles, visit,
                      context);
}
