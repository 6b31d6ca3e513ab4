/* CMakeCache.txt, whose entries are NAME:TYPE=VALUE. */
#ifndef FORMATS_CMAKE_CACHE_H
#define FORMATS_CMAKE_CACHE_H

#include "base/list.h"

struct cache_entry {
    const char *name;
    const char *value;
    int line;
};

typedef LIST(struct cache_entry) cache_entries;

cache_entries cmake_cache_read(const char *text);

#endif
