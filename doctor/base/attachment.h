/* A log or build file that a snapshot carries. */
#ifndef BASE_ATTACHMENT_H
#define BASE_ATTACHMENT_H

#include "base/list.h"

struct attachment {
    const char *kind; /* "log", "build" or "binary" */
    const char *name; /* its path where the snapshot was taken */
    const char *text; /* NULL for a binary, of which the host's answers are kept instead */
};

typedef LIST(struct attachment) attachments;

#endif
