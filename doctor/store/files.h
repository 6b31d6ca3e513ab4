/* Writing to the real file system. */
#ifndef STORE_FILES_H
#define STORE_FILES_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* Never overwrites. False, with errno set, unless all of it has reached the disk. */
bool store_new_file(const char *path, const char *content, mode_t mode);
/* Puts off interruptions until the returned mask is restored, so that no temporary file is left. */
sigset_t store_hold_signals(void);
/* The absolute path without links, as far as it exists. */
const char *store_real_path(const char *path);

#endif
