/* Where the user's shell gets a variable from. */
#ifndef HOST_STARTUP_H
#define HOST_STARTUP_H

#include "host/host.h"

struct startup_line {
    const char *path;
    int line;
};

/* The last start-up line that sets the variable, preferring one that mentions the hint; NULL when none does.
 * The files are private, so the answer holds none of their text. */
const struct startup_line *host_variable_origin(struct host *host, const struct vars *env, const char *name,
                                                const char *hint);

#endif
