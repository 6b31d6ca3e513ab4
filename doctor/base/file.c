#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/str.h"

int file_open(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd >= 0)
        fcntl(fd, F_SETFL, 0);
    return fd;
}

void file_close(const int *fd)
{
    if (*fd >= 0)
        close(*fd);
}

size_t file_read_at(int fd, void *buffer, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size && offset <= INT64_MAX - size) {
        const ssize_t count = pread(fd, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            break;
        done += (size_t)count;
    }
    return done;
}

const char *file_load(const char *path, size_t limit, size_t *length, const char **error)
{
    AUTO_CLOSE const int fd = file_open(path);
    if (fd < 0) {
        *error = str_format("%s: %s", path, strerror(errno));
        return NULL;
    }
    AUTO_FREE char *buffer = NULL;
    size_t capacity = 0;
    for (*length = 0; *length <= limit;) {
        if (*length == capacity) {
            capacity = capacity ? 2 * capacity : 65536;
            buffer = heap_resize(buffer, capacity = capacity > limit ? limit + 1 : capacity);
        }
        const ssize_t count = read(fd, buffer + *length, capacity - *length);
        if (count == 0)
            return str_slice(buffer, *length);
        if (count < 0 && errno != EINTR) {
            *error = str_format("%s: %s", path, strerror(errno));
            return NULL;
        }
        *length += count > 0 ? (size_t)count : 0;
    }
    *error = str_format("%s: larger than the limit of %zu MiB", path, limit >> 20);
    return NULL;
}
