#include "base/map.h"

#include <string.h>

/* Eight bytes at a time, since most keys are paths. */
static uint32_t hash_of(const char *key, size_t length)
{
    static const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = length;
    for (; length >= sizeof hash; key += sizeof hash, length -= sizeof hash) {
        uint64_t word;
        memcpy(&word, key, sizeof word);
        hash = (hash ^ word) * golden;
        hash ^= hash >> 32;
    }
    for (size_t i = 0; i < length; i++)
        hash = (hash << 8 | hash >> 56) ^ (unsigned char)key[i];
    hash *= golden;
    return (uint32_t)((hash ^ hash >> 29) * golden >> 32);
}

struct map_entry *map_find(const struct map *map, const char *key, size_t key_length)
{
    if (!map->slot_count)
        return NULL;
    const uint32_t hash = hash_of(key, key_length);
    for (size_t slot = hash;; slot++) {
        const uint32_t position = map->slots[slot & (map->slot_count - 1)];
        if (!position)
            return NULL;
        struct map_entry *entry = &map->entries.items[position - 1];
        if (entry->hash == hash && strncmp(entry->key, key, key_length) == 0 && !entry->key[key_length])
            return entry;
    }
}

void *map_get(const struct map *map, const char *key)
{
    const struct map_entry *entry = map_find(map, key, strlen(key));
    return entry ? entry->value : NULL;
}

static void index_entry(struct map *map, size_t index)
{
    size_t slot = map->entries.items[index].hash;
    while (map->slots[slot & (map->slot_count - 1)])
        slot++;
    map->slots[slot & (map->slot_count - 1)] = (uint32_t)index + 1;
}

void map_put(struct map *map, const char *key, void *value)
{
    const size_t length = strlen(key);
    struct map_entry *existing = map_find(map, key, length);
    if (existing) {
        existing->value = value;
        return;
    }
    LIST_PUSH(&map->entries, {key, value, hash_of(key, length)});
    size_t first_unindexed = map->entries.count - 1;
    if (2 * map->entries.count > map->slot_count) {
        map->slot_count = map->slot_count ? 4 * map->slot_count : 8;
        map->slots = arena_alloc(map->slot_count * sizeof *map->slots);
        first_unindexed = 0;
    }
    for (size_t i = first_unindexed; i < map->entries.count; i++)
        index_entry(map, i);
}
