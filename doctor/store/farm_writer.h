/* Puts a planned farm on the real file system. */
#ifndef STORE_FARM_WRITER_H
#define STORE_FARM_WRITER_H

#include "formats/farm_manifest.h"

/* Both return what is wrong, or NULL. The directory is absolute and free of links. */

/* Whether the directory is absent, empty, or a farm that holds only what its manifest lists. */
const char *farm_may_replace(const char *directory);
/* The farm appears whole or not at all: it is built in a sibling, and the two are exchanged. */
const char *farm_write(const char *directory, const struct farm_manifest *plan);

#endif
