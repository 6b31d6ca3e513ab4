#include "report/finding.h"

#include "base/str.h"

const char *severity_name(enum severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

void finding_add_evidence(struct finding *finding, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    strings_add(&finding->evidence, str_vformat(format, values));
    va_end(values);
}

void finding_add_tried(struct finding *finding, strings places)
{
    FOR_EACH (place, places)
        finding_add_evidence(finding, "tried %s", *place);
}

void finding_advise(struct finding *finding, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *advice = str_vformat(format, values);
    va_end(values);
    finding->fix_text = finding->fix_text ? str_format("%s; %s", finding->fix_text, advice) : advice;
}

void finding_set_variable(struct finding *finding, const char *name, const char *value)
{
    LIST_PUSH(&finding->steps, {.kind = value ? STEP_SET : STEP_UNSET, .name = name, .value = value});
}
