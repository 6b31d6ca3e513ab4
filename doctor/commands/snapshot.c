#include "commands/command.h"

static enum exit_status run_snapshot(const struct options *options)
{
    (void)options;
    return trouble("not written yet");
}

const struct command snapshot_command = {
    .name = "snapshot",
    .usages = USAGES("\tnot written yet"),
    .description = "",
    .run = run_snapshot,
};
