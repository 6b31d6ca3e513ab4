#include "base/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

#define ERASE_TO_END "\033[K"

enum { QUIET_MS = 500, REDRAW_MS = 100 };

struct progress progress_start(const char *activity, const char *unit)
{
    const char *terminal = getenv("TERM");
    return (struct progress){
        .activity = activity,
        .unit = unit,
        .next_draw_ms = now_ms() + QUIET_MS,
        .is_wanted = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
    };
}

void progress_update(struct progress *progress, uint64_t done, uint64_t total)
{
    if (!progress->is_wanted || now_ms() < progress->next_draw_ms)
        return;
    progress->next_draw_ms = now_ms() + REDRAW_MS;
    progress->is_drawn = true;
    if (total > 0 && total >= done)
        fprintf(stderr, "\r%s: %" PRIu64 " of %" PRIu64 " %s" ERASE_TO_END, progress->activity, done, total,
                progress->unit);
    else
        fprintf(stderr, "\r%s: %" PRIu64 " %s" ERASE_TO_END, progress->activity, done, progress->unit);
}

void progress_finish(struct progress *progress)
{
    if (progress->is_drawn)
        fputs("\r" ERASE_TO_END, stderr);
    progress->is_drawn = false;
}
