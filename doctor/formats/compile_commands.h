/* Reads a compile_commands.json of any length, an entry at a time. */
#ifndef FORMATS_COMPILE_COMMANDS_H
#define FORMATS_COMPILE_COMMANDS_H

#include <stdio.h>

#include "base/list.h"

#define AUTO_DATABASE __attribute__((cleanup(compile_database_close)))

enum { COMPILE_ENTRY_LIMIT = 16 << 20 };

struct compile_entry {
    const char *directory; /* these two are "" when not given */
    const char *file;
    strings words;
    int line;
    size_t count; /* how many commands it stands for */
};

/* Set the first three members and leave the rest zero. */
struct compile_database {
    FILE *stream;
    const char *name;
    bool is_summary;   /* its entries carry their own "line" and "count" */
    const char *error; /* "NAME:LINE: cause" */
    int line;
    char *buffer;
    size_t capacity;
};

/* False at the end, or with the error set. Nothing else that it puts in the arena is used again. */
bool compile_database_next(struct compile_database *database, struct compile_entry *entry);
/* Closes the stream too. */
void compile_database_close(struct compile_database *database);

#endif
