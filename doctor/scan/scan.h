/* Judging a project: its sources, its build files and what a build directory records. */
#ifndef SCAN_SCAN_H
#define SCAN_SCAN_H

#include "base/version.h"
#include "judge/subject.h"
#include "report/report.h"

struct scan {
    const struct subject *subject;
    struct version release; /* --rocm-version, or the install's; no parts when neither is known */
    struct version hip;
    int clang;                     /* the major version whose rules hold, or 0 */
    const struct install *install; /* NULL when there is none, or when a release was named */
    strings targets;
    strings components; /* such as hipcub or ck, seen in includes */
    struct report *report;
};

/* Against the subject's install, if it has one. */
struct scan scan_begin(const struct subject *subject, struct report *report);
/* Against that release instead. Returns what is wrong, or NULL. */
const char *scan_choose_release(struct scan *scan, const char *release);

/* These add the targets that they see, so they come before the sources. Each returns what is wrong, or NULL.
 */
const char *scan_compile_commands(struct scan *scan, const char *path);
const char *scan_cmake_cache(struct scan *scan, const char *path);
/* Judges all that is at these paths of the real system. Returns what is wrong, or NULL. */
const char *scan_paths(struct scan *scan, strings paths);
/* Comes last; scan_paths calls it. */
void scan_finish(struct scan *scan);

#endif
