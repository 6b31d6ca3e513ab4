/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "base/list.h"
#include "base/str.h"

/* Ends the run, so that libFuzzer keeps the input. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

struct input {
    const char *text; /* followed by a NUL, and may hold others */
    size_t size;
};

struct target {
    const char *name; /* NULL ends a table */
    void (*run)(struct input input);
};

extern const struct target binary_targets[], text_targets[], source_targets[], system_targets[];

/* Called once, before the first input. */
void source_targets_prepare(void);
void system_targets_prepare(void);

_Noreturn void fuzz_fail(const char *file, int line, const char *condition);
/* A new descriptor of a file that holds the input. */
int fuzz_file(struct input input);
const char *fuzz_path(int fd);
/* These read every byte, so that a bad pointer in a result is noticed. NULL is accepted. */
void fuzz_read(const char *text);
void fuzz_read_all(strings texts);

#endif
