#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifndef __has_feature
#define __has_feature(name) 0 // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

enum { HUGE_PAGE = 2 << 20, BLOCK_HEADER = 64 };

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
/* A block of the exact size for each allocation, so that an overrun by one byte is caught. */
enum { BLOCK_SIZE = 1, SIZE_STEP = 1 };
#else
enum { BLOCK_SIZE = HUGE_PAGE - BLOCK_HEADER, SIZE_STEP = alignof(max_align_t) };
#endif

struct arena_block {
    struct arena_block *previous;
    size_t size;
    size_t used;
    alignas(max_align_t) unsigned char bytes[];
};

_Static_assert(sizeof(struct arena_block) <= BLOCK_HEADER, "a block must fit its page");

static struct arena_block *newest;

void out_of_memory(void)
{
    fputs("rocm-doctor: out of memory\n", stderr);
    exit(2);
}

void *heap_resize(void *buffer, size_t size)
{
    void *resized = realloc(buffer, size ? size : 1);
    if (!resized)
        out_of_memory();
    return resized;
}

void heap_free(void *pointer_to_buffer)
{
    free(*(void **)pointer_to_buffer);
}

/* Page faults are a tenth of a short run, so an ordinary block asks to be one huge page. */
static struct arena_block *new_block(size_t capacity)
{
    if (BLOCK_SIZE == 1 || capacity != BLOCK_SIZE)
        return heap_resize(NULL, sizeof(struct arena_block) + capacity);
    struct arena_block *block = aligned_alloc(HUGE_PAGE, HUGE_PAGE);
    if (!block)
        out_of_memory();
    madvise(block, HUGE_PAGE, MADV_HUGEPAGE); /* failure is harmless */
    return block;
}

void *arena_alloc(size_t size)
{
    if (size > SIZE_MAX / 2)
        out_of_memory();
    const size_t rounded = (size + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP;
    if (!newest || newest->size - newest->used < rounded) {
        const size_t capacity = rounded > BLOCK_SIZE ? rounded : BLOCK_SIZE;
        struct arena_block *block = new_block(capacity);
        block->previous = newest;
        block->size = capacity;
        block->used = 0;
        newest = block;
    }
    void *memory = newest->bytes + newest->used;
    newest->used += rounded;
    return memset(memory, 0, size);
}

void *arena_copy(const void *source, size_t size)
{
    void *copy = arena_alloc(size);
    return size ? memcpy(copy, source, size) : copy;
}

struct arena_mark arena_mark(void)
{
    return (struct arena_mark){newest, newest ? newest->used : 0};
}

void arena_release(struct arena_mark mark)
{
    /* A loop that marks near the end of a block would otherwise get a new one on every turn. */
    if (BLOCK_SIZE > 1 && newest != mark.block && newest->previous == mark.block &&
        newest->size == BLOCK_SIZE) {
        newest->used = 0;
        return;
    }
    while (newest != mark.block) {
        struct arena_block *previous = newest->previous;
        free(newest);
        newest = previous;
    }
    if (newest)
        newest->used = mark.used;
}
