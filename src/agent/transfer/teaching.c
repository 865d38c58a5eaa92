#include "agent/transfer/teaching.h"

#include "base/workers.h"

#include <string.h>

enum { MOST_EXAMPLES = 4096 };

/* How far a neighbour lies from an observation, as a share of the way between two others. */
#define STRAY 0.25F

static bool is_memoryless(const rlc_encoder *encoder)
{
    return encoder->settings->frame_stack == 1 && !rlc_encoder_memory_size(encoder);
}

/* A buffer's rows are not all in order, so they only serve where each stands alone. */
static int32_t count_buffered(const rlc_learner *source, const rlc_encoder *pupil)
{
    const bool alone = source->experience && is_memoryless(&source->encoder) && is_memoryless(pupil);
    return alone ? rlc_min(source->algorithm->source->pool(source)->touched, MOST_EXAMPLES) : 0;
}

int32_t rlc_count_examples(const rlc_learner *source, const rlc_encoder *pupil)
{
    return count_buffered(source, pupil) + source->cloning.store.replay.size;
}

rlcore_status rlc_teaching_init(rlc_teaching *self, rlc_learner *pupil, const rlcore_agent *source,
                                const rlc_space_maps *maps, bool by_example)
{
    *self = (rlc_teaching){pupil, source, maps, .row = rlc_alloc(pupil->context, pupil->encoder.spaces.row_bytes, 1)};
    self->neighbour = rlc_alloc(pupil->context, maps->from->spaces.row_bytes, 1);
    if (!self->row || !self->neighbour) return RLCORE_ERROR_MEMORY;
    return by_example ? rlcore_policy_create((rlcore_context *)pupil->context, source, &self->policy) : RLCORE_OK;
}

void rlc_teaching_free(const rlc_teaching *self)
{
    rlcore_policy_destroy(self->policy);
    if (!self->pupil) return;
    rlc_free(self->pupil->context, self->row);
    rlc_free(self->pupil->context, self->neighbour);
}

/* A new choice has no option that was allowed, so it gets the one that was drawn. A choice from an empty list meant
 * nothing, and stays 0. */
static void allow(const rlc_spaces *spaces, void *row, float *action)
{
    for (int32_t i = 0; i < spaces->choices; i++)
        if ((int32_t)action[i] >= rlc_spaces_options_present(spaces, row, i)) action[i] = 0;
    float *mask = (float *)row + spaces->mask_offset / 4;
    for (int32_t i = 0; spaces->settings->action_mask && i < spaces->choices;
         mask += spaces->settings->discrete_actions.at[i++])
        mask[(int32_t)action[i]] = 1;
}

typedef enum step_use { EXAMPLE, LABEL, REAL } step_use;

/* The source's best action, or NULL for a final observation that allows none. */
static const float *best_action(const rlc_teaching *self, const rlc_event *event, float *action)
{
    if (event->kind == RLC_BEGIN) (void)rlcore_policy_reset(self->policy, 1, NULL);
    if (rlcore_policy_act(self->policy, 1, NULL, event->observation, action)) return NULL;
    rlc_spaces_unscale_action(&self->maps->from->spaces, action, action);
    return action;
}

/* Takes an event in the source's rows. */
static void pass_on(const rlc_teaching *self, rlc_event event, step_use use)
{
    float best[RLC_MAX_ACTION_SIZE];
    if (use == EXAMPLE && rlc_kind_acts(event.kind)) event.decision = best_action(self, &event, best);
    rlc_learner *pupil = self->pupil;
    rlc_demonstrations *store = &pupil->cloning.store;
    float action[RLC_MAX_ACTION_SIZE];
    if (event.observation) rlc_map_observation(self->maps, event.observation, self->row);
    if (event.observation) event.observation = self->row;
    if (event.decision)
        event.decision = rlc_map_action(self->maps, event.decision, &pupil->random, action) ? action : NULL;
    if (event.decision) allow(&pupil->encoder.spaces, self->row, action);
    event.lane = rlc_recording_lane(store);
    if (use == REAL) rlc_scaling_record(&pupil->scaling, &event);
    rlc_cloning_record(&pupil->cloning, &event, event.decision);
    if (use != REAL) store->first_real = store->replay.added;
    if (use == EXAMPLE) store->first_taught = store->replay.added;
}

static void pass_on_stretch(const rlc_teaching *self, const rlc_pool *pool, int32_t row, step_use use)
{
    rlc_event event = {.kind = RLC_BEGIN};
    for (;;) {
        const rlc_row *step = rlc_pool_row(pool, row);
        const bool final = step->end != RLCORE_END_TERMINATED && step->next == RLC_NO_ROW; /* or still open */
        if (final) event.kind = RLC_TRUNCATE;
        event.observation = rlc_pool_observation(pool, row);
        event.decision = final ? NULL : rlc_pool_decision(pool, row);
        pass_on(self, event, use);
        if (final) return;
        event = (rlc_event){step->end == RLCORE_END_TERMINATED ? RLC_TERMINATE : RLC_CONTINUE, .reward = step->reward};
        if (event.kind == RLC_TERMINATE) break;
        row = step->next;
    }
    pass_on(self, event, use);
}

/* Those that start at step number `first` or later. */
static void pass_on_stretches(const rlc_teaching *self, int64_t first, step_use use)
{
    const rlc_demonstrations *store = &self->source->learner->cloning.store;
    const rlc_pool *pool = &store->replay.pool;
    for (int64_t number = rlc_oldest_demonstration(store); number < store->replay.added; number++) {
        const int32_t row = store->replay.ring[rlc_demonstration_place(store, number)];
        const int32_t previous = rlc_pool_row(pool, row)->previous;
        if (number < first || (previous != RLC_NO_ROW && rlc_pool_row(pool, previous)->end != RLC_ROW_HISTORY))
            continue;
        pass_on_stretch(self, pool, row, use == REAL && number < store->first_real ? LABEL : use);
    }
}

/* A copy that only saw the source's own path would be lost as soon as it strayed from that. */
static void pass_on_neighbours(const rlc_teaching *self, const rlc_pool *pool)
{
    const rlc_spaces *spaces = &self->maps->from->spaces;
    if (spaces->bytes || !is_memoryless(self->maps->from) || !is_memoryless(self->maps->to)) return;
    const rlc_replay *kept = &self->pupil->cloning.store.replay;
    for (int32_t i = rlc_min(rlc_min(MOST_EXAMPLES, 4 * pool->touched), (kept->capacity - kept->size) / 2); i > 0;
         i--) {
        const float *rows[3];
        for (int32_t j = 0; j < 3; j++)
            rows[j] = rlc_pool_observation(pool, rlc_random_below(&self->pupil->random, pool->touched));
        memcpy(self->neighbour, rows[0], (size_t)spaces->row_bytes);
        for (int32_t j = 0; j < spaces->lists_offset / 4; j++)
            self->neighbour[j] += STRAY * rows[1][j] - STRAY * rows[2][j];
        pass_on(self, (rlc_event){RLC_BEGIN, .observation = self->neighbour}, EXAMPLE);
        pass_on(self, (rlc_event){.kind = RLC_TERMINATE}, EXAMPLE);
    }
}

void rlc_teach_by_example(const rlc_teaching *self)
{
    const rlc_learner *source = self->source->learner;
    pass_on_stretches(self, 0, EXAMPLE);
    for (int32_t i = 0, count = count_buffered(source, self->maps->to); i < count; i++) {
        const rlc_pool *pool = source->algorithm->source->pool(source);
        pass_on(
            self,
            (rlc_event){RLC_BEGIN, .observation = rlc_pool_observation(pool, rlc_part_start(pool->touched, i, count))},
            EXAMPLE);
        pass_on(self, (rlc_event){.kind = RLC_TERMINATE}, EXAMPLE);
    }
    pass_on_neighbours(self, &source->cloning.store.replay.pool);
}

void rlc_pass_on_demonstrations(const rlc_teaching *self)
{
    pass_on_stretches(self, self->source->learner->cloning.store.first_taught, self->maps->same_rows ? REAL : LABEL);
}
