#include "commands/command.h"

const char *attach_log(const char *path, attachments *list)
{
    (void)list;
    return path;
}

void explain_attachments(const struct subject *subject, attachments list, struct report *report)
{
    (void)subject;
    (void)list;
    (void)report;
}

static enum exit_status run_explain(const struct options *options)
{
    (void)options;
    return trouble("not written yet");
}

const struct command explain_command = {
    .name = "explain",
    .usages = USAGES("\tnot written yet"),
    .description = "",
    .run = run_explain,
};
