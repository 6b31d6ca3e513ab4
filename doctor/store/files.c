#include "store/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/str.h"

bool store_new_file(const char *path, const char *content, mode_t mode)
{
    AUTO_CLOSE const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    for (size_t left = strlen(content); fd >= 0 && left;) {
        const ssize_t count = write(fd, content, left);
        if (count < 0)
            return false;
        content += count;
        left -= (size_t)count;
    }
    return fd >= 0 && (fsync(fd) == 0 || errno == EINVAL);
}

sigset_t store_hold_signals(void)
{
    sigset_t every;
    sigset_t before;
    sigfillset(&every);
    sigprocmask(SIG_BLOCK, &every, &before);
    return before;
}

const char *store_real_path(const char *path)
{
    AUTO_FREE char *real = realpath(*path ? path : ".", NULL);
    if (real)
        return str_copy(real);
    return *path ? path_tidy(path_join(store_real_path(path_parent(path)), path_name(path))) : "/";
}
