#include "algos/off_policy/batch.h"

#include "learner/schedules.h"
#include "policy/encoder.h"
#include "replay/returns.h"

static char *stack_at(const rlc_learner *learner, int32_t row, bool next)
{
    return rlc_off_policy_of(learner)->batch.frames +
           (2 * (int64_t)row + next) * rlc_encoder_stack_bytes(&learner->encoder);
}

static float *noise_at(const rlc_learner *learner, int32_t set, int32_t row)
{
    const int64_t index = (int64_t)set * rlc_off_policy_settings_of(learner)->batch_size + row;
    return rlc_off_policy_of(learner)->batch.noise + index * learner->encoder.spaces.continuous;
}

int32_t rlc_batch_rows(const rlc_learner *learner)
{
    return rlc_off_policy_settings_of(learner)->batch_size;
}

static inline void copy_stack(const rlc_spaces *spaces, const rlc_pool *pool, int32_t row, char *stack)
{
    const int64_t bytes = pool->layout.observation_bytes;
    for (int32_t frame = pool->layout.frame_stack - 1; frame >= 0; frame--) {
        if (spaces->lists.count)
            rlc_spaces_copy_present(spaces, stack + frame * bytes, rlc_pool_observation(pool, row));
        else
            rlc_copy_words(stack + frame * bytes, rlc_pool_observation(pool, row), (int32_t)(bytes / 4));
        if (frame) row = rlc_pool_frame_before(pool, row);
    }
}

static void copy_transitions(const rlc_learner *learner, const rlc_replay *replay, int32_t first, int32_t count,
                             const rlc_transition *drawn)
{
    /* Copies, which the stores below cannot alias. */
    const rlc_pool pool = replay->pool;
    const rlc_batch batch = rlc_off_policy_of(learner)->batch;
    const int64_t stack_bytes = rlc_encoder_stack_bytes(&learner->encoder),
                  action_size = learner->encoder.spaces.action_size;
    char *stack = stack_at(learner, first, false);
    for (int32_t i = 0, row = first; i < count; i++, row++, drawn++, stack += 2 * stack_bytes) {
        copy_stack(&learner->encoder.spaces, &pool, drawn->row, stack);
        copy_stack(&learner->encoder.spaces, &pool, drawn->next_row, stack + stack_bytes);
        rlc_copy_words(batch.actions + row * action_size, rlc_pool_decision(&pool, drawn->row), (int32_t)action_size);
        batch.rewards[row] = drawn->reward;
        batch.discounts[row] = drawn->discount;
    }
}

/* Each stage runs over a whole group and fetches what the next one reads, so that the cache misses overlap. */
enum { GROUP = 64 };

static void draw_group(rlc_learner *learner, int32_t first, int32_t count)
{
    const rlc_off_policy_settings *settings = rlc_off_policy_settings_of(learner);
    const rlc_replay *replay = &rlc_off_policy_of(learner)->replay;
    int32_t places[GROUP];
    rlc_transition drawn[GROUP];
    const bool recent = settings->recent_replay && !settings->prioritised_replay;
    for (int32_t i = 0; i < count; i++) {
        places[i] = (recent ? rlc_replay_draw_recent : rlc_replay_draw)(replay, &learner->random);
        __builtin_prefetch(&replay->ring[places[i]]);
    }
    for (int32_t i = 0; i < count; i++) __builtin_prefetch(rlc_pool_row(&replay->pool, replay->ring[places[i]]));
    for (int32_t i = 0; i < count; i++) {
        drawn[i] = rlc_replay_transition(replay, places[i], settings->n_step, (float)learner->settings->gamma,
                                         &learner->scaling.shaping);
        __builtin_prefetch(rlc_pool_observation(&replay->pool, drawn[i].next_row));
    }
    copy_transitions(learner, replay, first, count, drawn);
    for (int32_t i = 0; i < count && settings->prioritised_replay; i++) {
        rlc_off_policy_of(learner)->batch.numbers[first + i] = rlc_replay_number(replay, places[i]);
        rlc_off_policy_of(learner)->batch.weights[first + i] = rlc_priorities_get(&replay->priorities, places[i]);
    }
}

static void draw_demonstration(rlc_learner *learner, int32_t row)
{
    const rlc_off_policy_settings *settings = rlc_off_policy_settings_of(learner);
    const rlc_off_policy *self = rlc_off_policy_of(learner);
    const rlc_demonstrations *store = &learner->cloning.store;
    const int64_t number = store->replay.added - 1 - rlc_random_below(&learner->random, rlc_real_demonstrations(store));
    const rlc_transition drawn =
        rlc_replay_transition(&store->replay, rlc_demonstration_place(store, number), settings->n_step,
                              (float)learner->settings->gamma, &learner->scaling.shaping);
    copy_transitions(learner, &store->replay, row, 1, &drawn);
    if (!settings->prioritised_replay) return;
    self->batch.numbers[row] = -1; /* it has no priority to set, and counts as a step with the mean one */
    self->batch.weights[row] = self->replay.priorities.tree[1] / (float)self->replay.size;
}

/* Some of each batch stays the teacher's (Ball et al., 2023), but a few steps must not be all that the critic sees. */
static int32_t demonstrated_rows(const rlc_learner *learner)
{
    return rlc_min(rlc_batch_rows(learner) / 4, rlc_real_demonstrations(&learner->cloning.store) / 16);
}

static void draw(rlc_learner *learner, int32_t first, int32_t count)
{
    int32_t start = first;
    for (const int32_t end = rlc_min(demonstrated_rows(learner), first + count); start < end; start++)
        draw_demonstration(learner, start);
    for (; start < first + count; start += GROUP) draw_group(learner, start, rlc_min(GROUP, first + count - start));
    for (int32_t set = 0; set < rlc_noise_sets(learner); set++)
        rlc_random_normals(&learner->random, (int64_t)count * learner->encoder.spaces.continuous,
                           noise_at(learner, set, first));
}

/* Turns the priorities of the drawn rows into importance weights, (p / least p)^-beta, with beta rising to 1. */
static void weigh(rlc_learner *learner)
{
    const rlc_off_policy_settings *settings = rlc_off_policy_settings_of(learner);
    if (!settings->prioritised_replay) return;
    float *weights = rlc_off_policy_of(learner)->batch.weights, least = weights[0];
    const double beta = rlc_scheduled_value(learner, RLC_PRIORITY_BETA, 1);
    for (int32_t row = 1; row < settings->batch_size; row++) least = weights[row] < least ? weights[row] : least;
    for (int32_t row = 0; row < settings->batch_size; row++) weights[row] = (float)rlc_pow(least / weights[row], beta);
}

/* The cuts decide the order of the random numbers, so they are the same with a time budget and without. */
static int32_t align_draw(const rlc_learner *learner, int32_t first, int32_t count)
{
    enum { MOST_BYTES = 1 << 19 };
    (void)first;
    const int32_t fitting = (int32_t)(MOST_BYTES / rlc_encoder_stack_bytes(&learner->encoder)) + 1;
    return rlc_min(count, rlc_min(rlc_prepared_rows(learner), fitting));
}

const rlc_phase rlc_draw_phase = {
    .name = "draw", .rows = rlc_batch_rows, .align = align_draw, .prepare = draw, .finish = weigh};

static rlc_observations load_stacks(const rlc_learner *learner, rlcore_tape *tape, int32_t first, int32_t count,
                                    bool next)
{
    const rlc_encoder *encoder = &learner->encoder;
    const rlc_observations loaded = rlc_encoder_blank(encoder, tape, count, count, true);
    if (!rlc_tape_live(tape)) return loaded;
    const char *stack = stack_at(learner, first, next);
    const int64_t stack_bytes = rlc_encoder_stack_bytes(encoder);
    const int32_t frame_stack = encoder->settings->frame_stack;
    for (int32_t row = 0; row < count; row++, stack += 2 * stack_bytes) {
        const void *frames[RLC_MAX_FRAME_STACK];
        frames[0] = stack;
        for (int32_t frame = 1; frame < frame_stack; frame++)
            frames[frame] = stack + (int64_t)frame * encoder->spaces.row_bytes;
        rlc_encoder_write(encoder, &loaded, row, frames);
    }
    rlc_entries_pack(encoder, &loaded);
    return loaded;
}

rlc_observations rlc_batch_observations(const rlc_learner *learner, rlcore_tape *tape, int32_t first, int32_t count)
{
    return load_stacks(learner, tape, first, count, false);
}

rlc_observations rlc_batch_next_observations(const rlc_learner *learner, rlcore_tape *tape, int32_t first,
                                             int32_t count)
{
    return load_stacks(learner, tape, first, count, true);
}

rlcore_tensor *rlc_batch_actions(const rlc_learner *learner, rlcore_tape *tape, int32_t first, int32_t count)
{
    const int32_t size = learner->encoder.spaces.action_size;
    return rlc_op_load(tape, count, size, rlc_off_policy_of(learner)->batch.actions + (int64_t)first * size);
}

rlcore_tensor *rlc_batch_noise(const rlc_learner *learner, rlcore_tape *tape, int32_t set, int32_t first, int32_t count)
{
    return rlc_op_load(tape, count, learner->encoder.spaces.continuous, noise_at(learner, set, first));
}

rlcore_tensor *rlc_batch_target(const rlc_learner *learner, rlcore_tape *tape, int32_t first, int32_t count,
                                rlcore_tensor *next_value)
{
    const rlc_batch *batch = &rlc_off_policy_of(learner)->batch;
    rlcore_tensor *rewards = rlc_op_load(tape, count, 1, batch->rewards + first);
    rlcore_tensor *discounts = rlc_op_load(tape, count, 1, batch->discounts + first);
    return rlcore_op_add(tape, rewards, rlcore_op_multiply(tape, discounts, next_value));
}

rlcore_tensor *rlc_batch_mean(const rlc_learner *learner, rlcore_tape *tape, rlcore_tensor *per_row)
{
    return rlcore_op_affine(tape, rlcore_op_sum(tape, per_row), 1 / (float)rlc_batch_rows(learner), 0);
}

float *rlc_batch_errors(const rlc_learner *learner)
{
    return rlc_off_policy_settings_of(learner)->prioritised_replay ? rlc_off_policy_of(learner)->batch.errors : NULL;
}
