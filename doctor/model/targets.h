/* GPU processors and target ids, such as gfx90a:xnack+. */
#ifndef MODEL_TARGETS_H
#define MODEL_TARGETS_H

#include "base/list.h"

struct processor {
    const char *name;
    int elf_machine; /* the low byte of a code object's e_flags, or 0 */
    int wavefront_size;
    const char *clangs;  /* the range of upstream versions that accept it */
    const char *generic; /* the generic target that covers it, or NULL */
    strings features;
};

/* NULL when gpus.ini does not have it. */
const struct processor *processor_find(const char *name);
strings processor_names(void);

const char *target_processor(const char *target);
/* Why the features of a known processor's target id are wrong, or NULL. */
const char *target_feature_problem(const char *target);
/* The device library that holds its constants, without ".bc". */
const char *target_isa_library(const char *target);

#endif
