/* What the dynamic loader reads in an ELF file, through libelf. */
#ifndef FORMATS_ELF_H
#define FORMATS_ELF_H

#include <stdint.h>

#include "base/list.h"

struct elf_summary {
    bool is_elf;
    const char *damage; /* why it cannot be loaded, or NULL */
    int bits;
    int machine;
    const char *soname;
    strings needed;
};

struct elf_summary elf_read(int fd, uint64_t size);

#endif
