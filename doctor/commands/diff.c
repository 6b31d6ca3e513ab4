#include "commands/command.h"

static enum exit_status run_diff(const struct options *options)
{
    (void)options;
    return trouble("not written yet");
}

const struct command diff_command = {
    .name = "diff",
    .usages = USAGES("\tnot written yet"),
    .description = "",
    .run = run_diff,
};
