/* An optimizer's step. The first pass adds the shards' gradients up and measures them, and the second moves the
 * weights. A device does both for the start of each array that it holds, and the CPU for the rest. */
#include "optim/groups.h"

#include "base/system/float_mode.h"
#include "base/workers.h"

#include <string.h>

#define CLIPPING_EPS 1e-6

/* Blocks that are worth handing to another thread, which most likely has them in its cache. */
enum { LEAST_SHARE = 4 };

bool rlc_has_any_gradient(const rlc_parameters *parameters)
{
    for (int32_t i = 0; i < parameters->count; i++)
        if (parameters->tensors[i].has_gradient) return true;
    return false;
}

void rlc_zero_unwritten_gradients(const rlc_parameters *parameters)
{
    for (const rlcore_tensor *each = parameters->tensors; each < parameters->tensors + parameters->count; each++)
        if (!each->has_gradient) memset(each->gradient, 0, (size_t)rlc_tensor_span(each) * sizeof(float));
    if (!parameters->tensors->has_gradient) rlc_resident_touch(parameters->resident_gradients);
}

static void forget_gradients(const rlc_parameters *first_shard)
{
    for (const rlc_parameters *shard = first_shard; shard; shard = shard->next_shard)
        for (int32_t i = 0; i < shard->count; i++) shard->tensors[i].has_gradient = false;
}

void rlc_optimizer_clear(rlcore_optimizer *optimizer)
{
    for (const rlc_group *each = optimizer->groups; each; each = each->next) forget_gradients(each->parameters);
    optimizer->steps += optimizer->moved > 0;
    optimizer->gathered = optimizer->moved = 0;
    optimizer->squares = 0;
}

/* ---- Passes ------------------------------------------------------------------------------------------------------ */

typedef struct pass pass;

/* Over some of the group's own blocks. */
typedef void block_run(const pass *p, const rlc_group *group, int64_t first, int64_t end);

/* Over some blocks of all the groups, taken end to end. */
struct pass {
    rlcore_optimizer *optimizer;
    block_run *run;
    int64_t first, count;
    int32_t parts;
    rlc_step step;
};

static void run_part(void *argument, int32_t index)
{
    const pass *p = argument;
    int64_t first = p->first + p->count * index / p->parts, end = p->first + p->count * (index + 1) / p->parts;
    for (const rlc_group *each = p->optimizer->groups; each && end > 0; each = each->next) {
        if (first < each->blocks) p->run(p, each, first > 0 ? first : 0, end < each->blocks ? end : each->blocks);
        first -= each->blocks;
        end -= each->blocks;
    }
}

static void run_alone(pass p, block_run *run)
{
    p.run = run;
    p.parts = 1;
    run_part(&p, 0);
}

/* Counts the blocks from `first` on that `allowed` pays for, and takes them off it. A device's are free. */
static int64_t pay_for_blocks(const rlcore_optimizer *optimizer, int64_t first, int64_t *allowed)
{
    int64_t reached = first, end = 0;
    for (const rlc_group *each = optimizer->groups; each && reached >= end; each = each->next) {
        const int64_t free_end =
            end + (rlc_resident_count(each->parameters->resident_values) + RLC_BLOCK - 1) / RLC_BLOCK;
        end += each->blocks;
        if (reached >= end) continue;
        if (reached < free_end) reached = free_end;
        const int64_t paid = end - reached < *allowed ? end - reached : *allowed;
        *allowed -= paid;
        reached += paid;
    }
    return reached - first;
}

/* Takes as many of the blocks from `first` on as the allowance covers. */
static void run_pass(pass *p, int64_t *allowance, int64_t work_per_block)
{
    rlc_workers *workers = p->optimizer->device ? NULL : rlc_context_workers(p->optimizer->context);
    const int64_t allowed = *allowance / work_per_block + (*allowance > 0);
    int64_t unspent = allowed;
    p->count = pay_for_blocks(p->optimizer, p->first, &unspent);
    *allowance = unspent ? *allowance - (allowed - unspent) * work_per_block : 0;
    p->parts = rlc_workers_parts(workers, p->count, LEAST_SHARE);
    if (p->count) rlc_workers_run(workers, p->parts, run_part, p);
}

typedef struct float_range {
    int64_t start, count;
} float_range;

/* The floats in some blocks that are on the device, or those that are not. */
static float_range floats_in(const rlc_group *group, int64_t first, int64_t end, bool on_device)
{
    const int64_t border = rlc_resident_count(group->parameters->resident_values);
    const int64_t low = on_device ? 0 : border, high = on_device ? border : group->parameters->span;
    const int64_t start = first * RLC_BLOCK > low ? first * RLC_BLOCK : low;
    const int64_t stop = end * RLC_BLOCK < high ? end * RLC_BLOCK : high;
    return stop > start ? (float_range){start, stop - start} : (float_range){0};
}

/* ---- Gathering --------------------------------------------------------------------------------------------------- */

/* Lists the further shards that have gradients, and returns how many there are. */
static int32_t list_terms(const rlc_group *group, const float **terms)
{
    int32_t count = 0;
    for (const rlc_parameters *shard = group->parameters->next_shard; shard; shard = shard->next_shard)
        if (rlc_has_any_gradient(shard)) terms[count++] = shard->gradients;
    return count;
}

static void gather_blocks(const pass *p, const rlc_group *group, int64_t first, int64_t end)
{
    const float *terms[RLC_MAX_SHARDS];
    const int32_t count = list_terms(group, terms);
    float *total = group->parameters->gradients;
    for (int64_t block = first; block < end; block++) {
        const float_range own = floats_in(group, block, block + 1, false);
        if (!own.count) continue;
        if (count) p->optimizer->kernels->add_up(own.start, own.count, total, terms, count);
        group->squares[block] = p->optimizer->kernels->sum_of_squares(own.count, total + own.start);
    }
}

static void add_squares(const pass *p, const rlc_group *group, int64_t first, int64_t end)
{
    const float_range there = floats_in(group, first, end, true);
    if (there.count)
        p->optimizer->squares += RLC_QUEUE(p->optimizer->device, sum_of_squares, (int32_t)there.count,
                                           rlc_resident_to_read(group->parameters->resident_gradients) + there.start);
    for (int64_t block = first; block < end; block++) p->optimizer->squares += group->squares[block];
}

static void start_gathering(const rlc_group *group)
{
    const rlc_parameters *total = group->parameters;
    rlc_zero_unwritten_gradients(total);
    for (const rlc_parameters *shard = total->next_shard; shard; shard = shard->next_shard)
        if (rlc_has_any_gradient(shard)) rlc_zero_unwritten_gradients(shard);
    for (int32_t i = 0; i < total->count; i++) total->tensors[i].has_gradient = true;
}

static void merge_blocks(const pass *p, const rlc_group *group, int64_t first, int64_t end)
{
    const float *terms[RLC_MAX_SHARDS];
    const int32_t count = list_terms(group, terms);
    if (!count) return;
    const int64_t start = first * RLC_BLOCK, stop = end < group->blocks ? end * RLC_BLOCK : group->parameters->span;
    start_gathering(group);
    p->optimizer->kernels->add_up(start, stop - start, group->parameters->gradients, terms, count);
}

void rlc_merge_loaded_shards(rlcore_optimizer *optimizer)
{
    const int64_t left = optimizer->blocks - optimizer->gathered;
    if (left) run_alone((pass){optimizer, .first = optimizer->gathered, .count = left}, merge_blocks);
    for (const rlc_group *each = optimizer->groups; each; each = each->next)
        forget_gradients(each->parameters->next_shard);
}

bool rlc_optimizer_gather(rlcore_optimizer *optimizer, int64_t *allowance)
{
    const rlc_float_mode host_mode = rlc_float_enter();
    int64_t shards = 1;
    for (const rlc_parameters *shard = optimizer->groups->parameters; shard->next_shard; shard = shard->next_shard)
        shards++;
    for (const rlc_group *each = optimizer->groups; each && !optimizer->gathered; each = each->next)
        start_gathering(each);
    pass p = {optimizer, gather_blocks, .first = optimizer->gathered};
    run_pass(&p, allowance, shards * RLC_BLOCK);
    if (p.count) run_alone(p, add_squares);
    (void)rlc_device_wait(optimizer->device);
    optimizer->gathered += p.count;
    rlc_float_leave(host_mode);
    return optimizer->gathered == optimizer->blocks;
}

double rlc_optimizer_gradient_norm(const rlcore_optimizer *optimizer)
{
    const rlc_float_mode host_mode = rlc_float_enter();
    const double squares = optimizer->squares;
    /* Volatile, so that the root is taken before the host's rounding mode is back. */
    const volatile double norm = squares > (double)RLC_MAX_GRADIENT * RLC_MAX_GRADIENT ? INFINITY : sqrt(squares);
    rlc_float_leave(host_mode);
    return norm;
}

/* ---- Moving ------------------------------------------------------------------------------------------------------ */

/* The constants of step number `number`, from 1. */
static rlc_step plan_step(const rlc_optimizer_settings *settings, int64_t number, double gradient_norm, double rate)
{
    const double room = settings->max_gradient_norm / (gradient_norm + CLIPPING_EPS);
    rlc_step step = {.gradient_scale = room > 0 && room < 1 ? (float)room : 1, .keep = 1, .rate = (float)rate};
    const double decay = settings->weight_decay > 0 ? settings->weight_decay : 0;
    if (settings->optimizer == RLC_ADAMW)
        step.keep = rlc_clamp((float)(1 - rate * decay), 0, 1);
    else
        step.penalty = (float)decay;

    const double second_decay = rlc_is_adam(settings) ? settings->beta2 : settings->rmsprop_decay;
    step.second_decay = (float)second_decay;
    step.second_share = (float)(1 - second_decay);
    if (rlc_is_adam(settings)) {
        /* Both bias corrections are moved out of the loop, into the rate and eps (Kingma and Ba, 2015). */
        const double root_correction = sqrt(1 - rlc_pow(settings->beta2, (double)number));
        step.first_decay = (float)settings->beta1;
        step.first_share = (float)(1 - settings->beta1);
        step.rate = (float)(rate * root_correction / (1 - rlc_pow(settings->beta1, (double)number)));
        step.outer_eps = (float)(settings->optimizer_eps * root_correction);
    } else {
        step.first_decay = (float)settings->momentum;
        step.first_share = 1;
        *(settings->eps_inside_root ? &step.inner_eps : &step.outer_eps) = (float)settings->optimizer_eps;
    }
    return step;
}

void rlc_optimizer_slow_first(rlcore_optimizer *optimizer, double share)
{
    optimizer->groups->slowed = (float)(1 - share);
}

static rlc_step step_of(const pass *p, const rlc_group *group)
{
    rlc_step step = p->step;
    step.rate -= step.rate * group->slowed;
    step.keep += (1 - step.keep) * group->slowed;
    return step;
}

static void move_blocks(const pass *p, const rlc_group *group, int64_t first_block, int64_t end)
{
    const float_range own = floats_in(group, first_block, end, false);
    if (!own.count) return;
    const int64_t first = own.start;
    rlc_step step = step_of(p, group);
    float *target = group->target && step.tau > 0 ? rlc_network_parameters(group->target)->values + first : NULL;
    step.count = own.count;
    step.weights = group->parameters->values + first;
    step.gradients = group->parameters->gradients + first;
    step.first = group->first ? group->first + first : NULL;
    step.second = group->second ? group->second + first : NULL;
    step.target = step.tau < 1 ? target : NULL;
    p->optimizer->kernels->step(&step);
    if (target && step.tau == 1) memcpy(target, step.weights, (size_t)step.count * sizeof(float));
}

static float *changed_from(rlc_resident *resident, int64_t first)
{
    return resident ? rlc_resident_to_change(resident) + first : NULL;
}

static void move_on_device(const pass *p, const rlc_group *group, int64_t first_block, int64_t end)
{
    const float_range there = floats_in(group, first_block, end, true);
    if (!there.count) return;
    rlc_step step = step_of(p, group);
    step.count = there.count;
    step.weights = changed_from(group->parameters->resident_values, there.start);
    step.gradients = rlc_resident_to_read(group->parameters->resident_gradients) + there.start;
    step.first = changed_from(group->resident_first, there.start);
    step.second = changed_from(group->resident_second, there.start);
    if (group->target && step.tau > 0)
        step.target = changed_from(rlc_network_parameters(group->target)->resident_values, there.start);
    RLC_QUEUE(p->optimizer->device, step, &step);
}

bool rlc_optimizer_apply(rlcore_optimizer *optimizer, double rate, float tau, int64_t *allowance)
{
    enum { ARRAYS = 5 };
    const rlc_float_mode host_mode = rlc_float_enter();
    pass p = {optimizer, move_blocks, .first = optimizer->moved,
              .step =
                  plan_step(optimizer->settings, optimizer->steps + 1, rlc_optimizer_gradient_norm(optimizer), rate)};
    p.step.tau = tau;
    run_pass(&p, allowance, (int64_t)ARRAYS * RLC_BLOCK);
    if (optimizer->device && p.count) run_alone(p, move_on_device);
    (void)rlc_device_wait(optimizer->device);
    optimizer->moved += p.count;
    rlc_float_leave(host_mode);
    return optimizer->moved == optimizer->blocks;
}
