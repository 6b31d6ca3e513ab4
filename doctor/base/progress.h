/* One line on standard error that shows how far long work has come: only on a terminal, and only once the
 * work has taken half a second. Not for use from several threads at once. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress {
    const char *activity;
    const char *unit;
    int64_t next_draw_ms;
    bool is_wanted;
    bool is_drawn;
};

/* For example ("Scanning", "files"). */
struct progress progress_start(const char *activity, const char *unit);
/* Cheap enough to call for every item. `total` is 0 when it is not known. */
void progress_update(struct progress *progress, uint64_t done, uint64_t total);
/* Erases the line. */
void progress_finish(struct progress *progress);

#endif
