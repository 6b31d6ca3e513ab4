/* Shared objects that extend rocm-doctor. They come from the system that it runs on, whichever it inspects.
 */
#ifndef HOST_MODULES_H
#define HOST_MODULES_H

#include "base/list.h"

/* The *.so files in the directory; none in a static build. */
strings modules_in(const char *directory);
/* Loads the file and gives the symbol's address, unless another user could have changed the file or it lies
 * in one of the inspected trees. On failure NULL, and *error says why. */
const void *module_open(const char *path, const char *symbol, strings inspected_trees, const char **error);

#endif
