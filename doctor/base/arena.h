/* Memory that lives until the process ends. A run is short and its answers are cached, so nothing is freed
 * one piece at a time. Every allocator here ends the process when memory runs out. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

#define NEW(type) ((type *)arena_alloc(sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#define AUTO_FREE __attribute__((cleanup(heap_free)))

struct arena_mark {
    struct arena_block *block;
    size_t used;
};

/* Zeroed. */
void *arena_alloc(size_t size) __attribute__((returns_nonnull));
void *arena_copy(const void *source, size_t size) __attribute__((returns_nonnull));

/* Gives back all that was allocated since the mark. Only for loops over pure code: whatever was cached in
 * between, by the host or the data loader, would be left dangling. */
struct arena_mark arena_mark(void);
void arena_release(struct arena_mark mark);

/* For large buffers that must not outlive their scope. */
void *heap_resize(void *buffer, size_t size) __attribute__((returns_nonnull));
void heap_free(void *pointer_to_buffer);

_Noreturn void out_of_memory(void);

#endif
