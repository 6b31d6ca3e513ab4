/* Paths as text. Nothing here looks at a file system. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include <stdbool.h>

const char *path_join(const char *directory, const char *name);
/* Cuts the last component as LLVM does: the parent of "/x/hip/" is "/x/hip", and "/" has none (""). */
const char *path_parent(const char *path);
const char *path_name(const char *path);
/* Drops ".", ".." and repeated slashes. Wrong across a symlink, so for display and for real paths only. */
const char *path_tidy(const char *path);
const char *path_absolute(const char *base, const char *path);
/* The way from a directory to a path. Both must be absolute and tidy. */
const char *path_relative(const char *directory, const char *path);
/* Whether the path is the directory or lies below it. Both must be tidy; NULL is within nothing. */
bool path_within(const char *path, const char *directory);

#endif
