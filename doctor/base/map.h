/* A hash table from strings to pointers. A zeroed map is empty. Keys are kept, not copied. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdint.h>

#include "base/list.h"

struct map_entry {
    const char *key;
    void *value;
    uint32_t hash;
};

struct map {
    LIST(struct map_entry) entries; /* in the order of insertion */
    uint32_t *slots;
    size_t slot_count;
};

/* NULL when the key is not there. */
struct map_entry *map_find(const struct map *map, const char *key, size_t key_length);
void *map_get(const struct map *map, const char *key);
void map_put(struct map *map, const char *key, void *value);

#endif
