/* The AMD GPUs that the kernel driver lists. */
#ifndef MODEL_GPU_H
#define MODEL_GPU_H

#include "host/host.h"

struct gpus {
    bool known;      /* false for an image, whose /sys is empty */
    strings targets; /* the processors of the GPUs present, to build for */
    strings seen_as; /* the target ids, with features, that the runtime looks for code for: overridden, and
                        filtered */
};

struct gpus gpus_find(struct host *host, const struct vars *env);

#endif
