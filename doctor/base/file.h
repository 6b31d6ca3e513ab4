/* Reading open files, and the files that the user names. The inspected system is opened by host/ alone. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define AUTO_CLOSE __attribute__((cleanup(file_close)))

enum { TEXT_FILE_LIMIT = 4 << 20 };

/* For reading, or -1 with errno set. A FIFO with no writer reads as empty, and does not block. */
int file_open(const char *path);
void file_close(const int *fd);
/* Returns how many bytes were read, which is fewer than asked only at the end or on an error. */
size_t file_read_at(int fd, void *buffer, size_t size, uint64_t offset);
/* The whole of a file or pipe, ending in an extra NUL. On failure NULL, and *error names the file. */
const char *file_load(const char *path, size_t limit, size_t *length, const char **error);

#endif
