#include "commands/command.h"

const char *attach_build_dir(const char *directory, attachments *list)
{
    (void)list;
    return directory;
}

void scan_attachments(const struct subject *subject, attachments list, struct report *report)
{
    (void)subject;
    (void)list;
    (void)report;
}

static enum exit_status run_scan(const struct options *options)
{
    (void)options;
    return trouble("not written yet");
}

const struct command scan_command = {
    .name = "scan",
    .usages = USAGES("\tnot written yet"),
    .description = "",
    .run = run_scan,
};
