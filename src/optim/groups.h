/* An optimizer's insides. */
#ifndef RLC_OPTIM_GROUPS_H
#define RLC_OPTIM_GROUPS_H

#include "optim/optimizer.h"
#include "tensor/device/resident.h"
#include "tensor/kernels/kernels.h"

/* Floats. A step is two passes over the blocks of every group, which threads share and a time budget can cut. */
enum { RLC_BLOCK = 1024 };

/* A network or a lone tensor, and its moments. */
typedef struct rlc_group {
    const char *name;
    rlcore_network *network, *target;
    rlc_parameters *parameters;
    float *first, *second; /* NULL where the optimizer's kind has no use for one */
    rlc_resident *resident_first, *resident_second;
    int32_t blocks;
    float slowed;    /* the share of the rate that it goes without */
    double *squares; /* of the gradient in each block */
    struct rlc_group *next;
} rlc_group;

struct rlcore_optimizer {
    const rlcore_context *context;
    const rlc_optimizer_kernels *kernels;
    const rlc_optimizer_settings *settings;
    rlcore_config *config; /* holds the settings of an optimizer that the host created */
    rlc_group *groups;
    rlc_device *device; /* if any group is on one */
    int64_t blocks;     /* of all the groups */
    int64_t steps;

    /* Of the step under way. */
    int64_t gathered, moved; /* blocks */
    double squares;
};

static inline bool rlc_is_adam(const rlc_optimizer_settings *settings)
{
    return settings->optimizer == RLC_ADAM || settings->optimizer == RLC_ADAMW;
}

bool rlc_has_any_gradient(const rlc_parameters *parameters);
void rlc_zero_unwritten_gradients(const rlc_parameters *parameters);

/* A device has one shard. This adds to it what a file has put in the others, as far as the step has not done so. */
void rlc_merge_loaded_shards(rlcore_optimizer *optimizer);

#endif
