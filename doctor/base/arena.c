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

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
/* A block of the exact size for each allocation, so that an overrun by one byte is caught. */
enum { BLOCK_SIZE = 1, SIZE_STEP = 1 };
#else
enum { BLOCK_SIZE = 512 * 1024, SIZE_STEP = alignof(max_align_t) };
#endif

enum { PAGE_BYTES = 4096 };

struct arena_block {
    struct arena_block *previous;
    size_t size;
    size_t used;
    alignas(max_align_t) unsigned char bytes[];
};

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

/* Page faults are a third of a short run, and cost far less when taken together. Failure is harmless. */
static void prefault(struct arena_block *block)
{
#ifdef MADV_POPULATE_WRITE
    const size_t skipped = -(uintptr_t)block->bytes % PAGE_BYTES;
    if (block->size == BLOCK_SIZE && block->size > skipped + PAGE_BYTES)
        madvise(block->bytes + skipped, block->size - skipped - PAGE_BYTES, MADV_POPULATE_WRITE);
#else
    (void)block;
#endif
}

void *arena_alloc(size_t size)
{
    if (size > SIZE_MAX / 2)
        out_of_memory();
    const size_t rounded = (size + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP;
    if (!newest || newest->size - newest->used < rounded) {
        const size_t capacity = rounded > BLOCK_SIZE ? rounded : BLOCK_SIZE;
        struct arena_block *block = heap_resize(NULL, sizeof *block + capacity);
        block->previous = newest;
        block->size = capacity;
        block->used = 0;
        prefault(block);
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
