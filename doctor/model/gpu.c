#include "model/gpu.h"

#include "base/str.h"
#include "host/content.h"

struct gpus gpus_find(struct host *host, const struct vars *env)
{
    (void)env;
    const size_t mark = host_doubt_mark(host);
    struct gpus gpus = {.known = host_exists(host, "/sys/class")};
    const strings nodes = host_glob(host, "/sys/class/kfd/kfd/topology/nodes/*/properties");
    FOR_EACH (node, nodes) {
        const int number = str_leading_int(host_text_after(host, *node, "gfx_target_version "));
        if (number)
            strings_add_new(&gpus.targets,
                            str_format("gfx%d%x%x", number / 10000 % 100, (unsigned)(number / 100 % 100),
                                       (unsigned)(number % 100)));
    }
    gpus.seen_as = gpus.targets;
    host_forget_doubts(host, mark);
    return gpus;
}
