/* Searches for the fewest changes to the environment after which the tools use the judged install. */
#ifndef JUDGE_SETTINGS_H
#define JUDGE_SETTINGS_H

#include "judge/selection.h"

struct settings {
    fix_steps steps;
    findings left; /* the errors that no variable cures, and what keeps a route from working */
};

/* Runs nothing. */
struct settings settings_search(const struct subject *subject);

#endif
