/* The AMD GPUs that the kernel driver lists. */
#ifndef MODEL_GPU_H
#define MODEL_GPU_H

#include "host/host.h"

struct gpus {
    bool known; /* false for an image, whose /sys is empty */
    strings targets;
};

struct gpus gpus_find(struct host *host);

#endif
