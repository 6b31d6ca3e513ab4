#include "commands/command.h"

static enum exit_status run_check(const struct options *options)
{
    if (options->operands.count > 1)
        return trouble("check takes one PREFIX, and '%s' is a second; put a compile line after --",
                       options->operands.items[1]);
    if (options->has_separator && !options->after_separator.count)
        return trouble("no command follows --");
    struct selection selection;
    if (!open_selection(options, &selection))
        return EXIT_TROUBLE;
    const struct subject_request request = {.prefix = strings_first(options->operands),
                                            .command = options->after_separator};
    const struct subject *subject = open_subject(options, &request);
    if (!subject)
        return EXIT_TROUBLE;
    struct report *report = new_report("check", subject);
    judge(subject, &selection, report);
    return deliver(options, report);
}

const struct command check_command = {
    .name = "check",
    .usages = USAGES("[PREFIX]\tdiagnose the install in use, or the one at PREFIX",
                     "-- COMMAND...\tjudge one compile line, with its own flags"),
    .description =
        "Works out what hipcc and clang will do, from the files and the environment, and says what "
        "will fail, why, and how to fix it. On the running system it then builds a small program to "
        "confirm that. The word 'check' may be left out; PREFIX must then contain a '/'.",
    .options = SUBJECT_OPTIONS | SELECTION_OPTIONS | REPORT_OPTIONS,
    .takes_command = true,
    .run = run_check,
};
