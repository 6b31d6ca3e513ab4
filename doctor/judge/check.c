#include "judge/check.h"

#include "base/str.h"

/* Every raise function takes a format last, and differs only in the severity. */
#define RECORD(severity)                                                                                     \
    va_list values;                                                                                          \
    va_start(values, format);                                                                                \
    struct finding *finding = record(run, severity, id, str_vformat(format, values));                        \
    va_end(values);                                                                                          \
    return finding

static struct finding *record(struct check_run *run, enum severity severity, const char *id,
                              const char *message)
{
    const bool per_route = run->check->scope >= SCOPE_ROUTE;
    const unsigned routes = per_route ? ROUTE_BIT(run->build->request.route) : 0;
    struct finding *finding = NEW(struct finding);
    *finding = (struct finding){
        .id = id,
        .check = run->check->id,
        .severity = severity == SEVERITY_ERROR && !run->main_route && !run->build->request.promised
                        ? SEVERITY_WARNING
                        : severity,
        .install = run->install ? 0 : -1,
        .routes = routes,
        .message = message,
    };
    if (severity == SEVERITY_ERROR)
        finding->stops = per_route ? routes : ~0U;
    LIST_PUSH(&run->raised, finding);
    return finding;
}

struct finding *raise_error(struct check_run *run, const char *id, const char *format, ...)
{
    RECORD(SEVERITY_ERROR);
}

struct finding *raise_by_rule(struct check_run *run, const char *id, const char *format, ...)
{
    const struct clang *clang = run->build->clang;
    RECORD(clang_rule_version(clang).major == clang->major ? SEVERITY_ERROR : SEVERITY_WARNING);
}

struct finding *raise_warning(struct check_run *run, const char *id, const char *format, ...)
{
    RECORD(SEVERITY_WARNING);
}

struct finding *raise_note(struct check_run *run, const char *id, const char *format, ...)
{
    RECORD(SEVERITY_NOTE);
}

struct finding *raise_problem(struct check_run *run, bool breaks, const char *id, const char *format, ...)
{
    RECORD(breaks ? SEVERITY_ERROR : SEVERITY_WARNING);
}

void check_say(struct check_run *run, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (run->main_route)
        run->result->reason = str_vformat(format, values);
    va_end(values);
}

void check_detail(struct check_run *run, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (run->main_route)
        strings_add(&run->result->details, str_vformat(format, values));
    va_end(values);
}

void check_skip(struct check_run *run, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (run->main_route) {
        run->result->status = CHECK_SKIPPED;
        run->result->reason = str_vformat(format, values);
    }
    va_end(values);
}

void check_blocked(struct check_run *run, const char *blocker)
{
    check_skip(run, "needs %s", blocker);
    if (run->main_route)
        run->result->blocked_by = blocker;
}

bool check_has_failed(const struct check_run *run, const char *id)
{
    const unsigned routes = run->build ? ROUTE_BIT(run->build->request.route) : ~0U;
    FOR_EACH (finding, run->report->findings)
        if ((*finding)->stops & routes && str_equal((*finding)->check, id))
            return true;
    return false;
}
