/* NAME=value lines: os-release, gcc-config files and shell start-up files. */
#ifndef FORMATS_ASSIGNMENTS_H
#define FORMATS_ASSIGNMENTS_H

#include <stdbool.h>

/* The last value given to the name, without its quotes, or NULL. Accepts NULL content. */
const char *assignment_value(const char *content, const char *name);
/* Whether a line of sh, csh, fish or pam_env sets the variable. */
bool assignment_sets(const char *line, const char *name);
/* The file that a line of a start-up file reads with "source" or ".", or NULL. */
const char *sourced_file(const char *line, const char *home);

#endif
