#include "report/junit.h"

#include "base/map.h"
#include "base/str.h"
#include "base/utf8.h"
#include "report/text.h"

enum outcome { PASSED, SKIPPED, FAILED, OUTCOME_COUNT };

struct test_case {
    const char *group;
    const char *name;
    enum outcome outcome;
    const char *message;
    const struct finding *finding; /* NULL for a check that raised none */
};

typedef LIST(struct test_case) test_cases;

/* XML cannot hold control characters even as references, so they are spelled as on a terminal. */
static const char *xml(const char *text)
{
    static const char *const entities[][2] = {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}};
    text = utf8_escape(text);
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        text = str_replace(text, entities[i][0], entities[i][1]);
    return text;
}

static struct test_case case_of_finding(const struct finding *finding, const char *name,
                                        enum severity failing)
{
    if (finding->waived)
        return (struct test_case){finding->check, name, SKIPPED, str_concat("waived: ", finding->waived),
                                  finding};
    const bool fails = finding->severity >= failing;
    return (struct test_case){finding->check, name, fails ? FAILED : PASSED, finding->message, finding};
}

/* Readers merge cases of one name, so repeats are numbered. */
static const char *unique_name(struct map *repeats, const char *name)
{
    size_t *count = map_get(repeats, name);
    if (!count) {
        count = NEW(size_t);
        map_put(repeats, name, count);
    }
    return ++*count == 1 ? name : str_format("%s (%zu)", name, *count);
}

static test_cases collect_cases(const struct report *report, enum severity failing)
{
    test_cases cases = {0};
    struct map repeats = {0};
    struct map raisers = {0};
    FOR_EACH (finding, report->findings) {
        LIST_PUSH(&cases, case_of_finding(*finding, unique_name(&repeats, (*finding)->id), failing));
        map_put(&raisers, (*finding)->check, *finding);
    }
    FOR_EACH (item, report->checks) {
        const struct check_result *check = *item;
        const bool skipped = check->status == CHECK_SKIPPED;
        const struct test_case test = {check->id, check->id, skipped ? SKIPPED : PASSED, check->reason, NULL};
        if (skipped || !map_get(&raisers, check->id))
            LIST_PUSH(&cases, test);
    }
    /* Some readers take a file without cases for a run that broke. */
    const struct test_case whole = {report->command, report->command, PASSED, NULL, NULL};
    if (!cases.count)
        LIST_PUSH(&cases, whole);
    return cases;
}

static void print_case(FILE *out, const struct test_case *test, const struct print_style *style)
{
    fprintf(out, "    <testcase classname=\"%s.%s\" name=\"%s\" time=\"0\">\n", PACKAGE_NAME,
            xml(test->group), xml(test->name));
    if (test->outcome == SKIPPED)
        fprintf(out, "      <skipped message=\"%s\"/>\n", xml(str_or(test->message, "")));
    if (test->finding) {
        const char *element = test->outcome == FAILED ? "failure" : "system-out";
        fprintf(out, "      <%s", element);
        if (test->outcome == FAILED)
            fprintf(out, " type=\"%s\" message=\"%s\"", severity_name(test->finding->severity),
                    xml(test->message));
        fputc('>', out);
        const strings lines =
            text_finding(test->finding, &(struct print_style){.verbosity = style->verbosity});
        FOR_EACH (line, lines)
            fprintf(out, "%s\n", xml(*line));
        fprintf(out, "</%s>\n", element);
    }
    fputs("    </testcase>\n", out);
}

static void print_junit(FILE *out, const struct report *report, const struct print_style *style)
{
    const test_cases cases = collect_cases(report, style->warnings_fail ? SEVERITY_WARNING : SEVERITY_ERROR);
    size_t counts[OUTCOME_COUNT] = {0};
    FOR_EACH (test, cases)
        counts[test->outcome]++;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", out);
    fprintf(
        out,
        "  <testsuite name=\"%s %s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\" time=\"0\">\n",
        PACKAGE_NAME, report->command, cases.count, counts[FAILED], counts[SKIPPED]);
    FOR_EACH (test, cases)
        print_case(out, test, style);
    fputs("  </testsuite>\n</testsuites>\n", out);
}

const struct report_format junit_format = {"junit", print_junit};
