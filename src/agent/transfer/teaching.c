#include "agent/transfer/teaching.h"

#include "base/workers.h"

enum { MOST_EXAMPLES = 4096 };

static bool is_memoryless(const rlc_encoder *encoder)
{
    return encoder->settings->frame_stack == 1 && !rlc_encoder_memory_size(encoder);
}

bool rlc_has_examples(const rlcore_agent *source, const rlc_encoder *pupil)
{
    const rlc_learner *learner = source->learner;
    return learner->experience && learner->algorithm->source->pool(learner)->touched &&
           is_memoryless(&learner->encoder) && is_memoryless(pupil);
}

rlcore_status rlc_teaching_init(rlc_teaching *self, rlc_learner *pupil, const rlcore_agent *source,
                                const rlc_space_maps *maps, bool by_example)
{
    *self = (rlc_teaching){pupil, source, maps, NULL, rlc_alloc(pupil->context, pupil->encoder.spaces.row_bytes, 1)};
    if (!self->row) return RLCORE_ERROR_MEMORY;
    return by_example ? rlcore_policy_create((rlcore_context *)pupil->context, source, &self->policy) : RLCORE_OK;
}

void rlc_teaching_free(const rlc_teaching *self)
{
    rlcore_policy_destroy(self->policy);
    if (self->pupil) rlc_free(self->pupil->context, self->row);
}

/* A new choice has no option that was allowed, so it gets the one that was drawn. */
static void allow(const rlc_spaces *spaces, void *row, const float *action)
{
    float *mask = (float *)row + spaces->mask_offset / 4;
    for (int32_t i = 0; spaces->settings->action_mask && i < spaces->choices;
         mask += spaces->settings->discrete_actions.at[i++])
        mask[(int32_t)action[i]] = 1;
}

/* Takes an event in the source's rows. */
static void pass_on(const rlc_teaching *self, rlc_event event, bool real)
{
    rlc_learner *pupil = self->pupil;
    rlc_demonstrations *store = &pupil->cloning.store;
    float action[RLC_MAX_ACTION_SIZE];
    if (event.observation) rlc_map_observation(self->maps, event.observation, self->row);
    if (event.observation) event.observation = self->row;
    if (event.decision)
        event.decision = rlc_map_action(self->maps, event.decision, &pupil->random, action) ? action : NULL;
    if (event.decision) allow(&pupil->encoder.spaces, self->row, action);
    if (real) {
        rlc_learner_study(pupil, event);
        return;
    }
    event.lane = rlc_recording_lane(store);
    rlc_cloning_record(&pupil->cloning, &event, event.decision);
    store->first_real = store->replay.added;
}

void rlc_teach_by_example(const rlc_teaching *self)
{
    const rlc_learner *learner = self->source->learner;
    const rlc_pool *pool = learner->algorithm->source->pool(learner);
    const int32_t count = rlc_min(pool->touched, MOST_EXAMPLES);
    for (int32_t i = 0; i < count; i++) {
        const void *observation = rlc_pool_observation(pool, rlc_part_start(pool->touched, i, count));
        float action[RLC_MAX_ACTION_SIZE];
        /* A final observation can allow no action. */
        if (rlcore_policy_act(self->policy, 1, NULL, observation, action)) continue;
        rlc_spaces_unscale_action(&learner->encoder.spaces, action, action);
        pass_on(self, (rlc_event){RLC_BEGIN, .observation = observation, .decision = action}, false);
        pass_on(self, (rlc_event){.kind = RLC_TERMINATE}, false);
    }
}

static void pass_on_stretch(const rlc_teaching *self, const rlc_pool *pool, int32_t row, bool real)
{
    rlc_event event = {.kind = RLC_BEGIN};
    for (;;) {
        const rlc_row *step = rlc_pool_row(pool, row);
        const bool final = step->end != RLCORE_END_TERMINATED && step->next == RLC_NO_ROW; /* or still open */
        if (final) event.kind = RLC_TRUNCATE;
        event.observation = rlc_pool_observation(pool, row);
        event.decision = final ? NULL : rlc_pool_decision(pool, row);
        pass_on(self, event, real);
        if (final) return;
        event = (rlc_event){step->end == RLCORE_END_TERMINATED ? RLC_TERMINATE : RLC_CONTINUE, .reward = step->reward};
        if (event.kind == RLC_TERMINATE) break;
        row = step->next;
    }
    pass_on(self, event, real);
}

void rlc_pass_on_demonstrations(const rlc_teaching *self)
{
    const rlc_demonstrations *store = &self->source->learner->cloning.store;
    const rlc_pool *pool = &store->replay.pool;
    for (int64_t number = store->replay.added - rlc_real_demonstrations(store); number < store->replay.added;
         number++) {
        const int32_t row = store->replay.ring[rlc_demonstration_place(store, number)];
        const int32_t previous = rlc_pool_row(pool, row)->previous;
        if (previous == RLC_NO_ROW || rlc_pool_row(pool, previous)->end == RLC_ROW_HISTORY)
            pass_on_stretch(self, pool, row, self->maps->same_rows);
    }
}
