/* Turns options into loaded checks. */
#ifndef COMMANDS_OPEN_MODULES_H
#define COMMANDS_OPEN_MODULES_H

#include "commands/options.h"

/* Says why on standard error when one is refused. */
bool open_modules(const struct options *options);

#endif
