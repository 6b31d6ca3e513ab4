/* Puts a snapshot on the real file system. */
#ifndef STORE_SNAPSHOT_WRITER_H
#define STORE_SNAPSHOT_WRITER_H

/* Both return what is wrong, or NULL. Only an empty file or an earlier snapshot is replaced, and only by a
 * whole one. */
const char *snapshot_may_replace(const char *path);
const char *snapshot_write(const char *path, const char *text);

#endif
