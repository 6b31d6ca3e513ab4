/* Turns the steps of a fix into commands. */
#ifndef REPORT_FIX_H
#define REPORT_FIX_H

#include "report/finding.h"

/* For a POSIX shell. Each is one line, unless a value ends in a newline. */
strings fix_commands(fix_steps steps);

/* For fish; only the steps that change variables. */
strings fix_fish_commands(fix_steps steps);

#endif
