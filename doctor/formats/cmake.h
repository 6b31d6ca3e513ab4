/* The commands of a CMake script. Nothing is expanded, and the bodies of macros and functions are left out.
 */
#ifndef FORMATS_CMAKE_H
#define FORMATS_CMAKE_H

#include "base/list.h"

struct cmake_word {
    const char *text; /* escapes are kept; a nested parenthesis is a word of its own */
    bool quoted;
};

typedef LIST(struct cmake_word) cmake_words;

struct cmake_command {
    const char *name; /* in lower case */
    int line;
    cmake_words words;
};

typedef LIST(struct cmake_command) cmake_commands;

/* Stops at the first thing that is no command. */
cmake_commands cmake_read(const char *text);

#endif
