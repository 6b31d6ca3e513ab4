/* What a file of a CMake package says. */
#ifndef HOST_CMAKE_H
#define HOST_CMAKE_H

#include "formats/cmake.h"
#include "host/host.h"

/* NULL when the path is no regular file or cannot be read. */
const cmake_commands *host_cmake_commands(struct host *host, const char *path);

#endif
