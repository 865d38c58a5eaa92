#include "replay/story.h"

void start_story(story *self, uint64_t seed)
{
    *self = (story){.random = rlc_random_seeded(seed, 0)};
    self->lanes = 1 + rlc_random_below(&self->random, STORY_LANES);
    self->mean_length = 1 << rlc_random_below(&self->random, 7);
    self->interrupted = rlc_random_below(&self->random, 4) > 0;
    for (int32_t lane = 0; lane < STORY_LANES; lane++) self->open[lane] = NO_MOMENT;
}

static rlc_event_kind draw_kind(story *self, int32_t lane)
{
    static const rlc_event_kind endings[] = {RLC_TERMINATE, RLC_TRUNCATE, RLC_ABANDON, RLC_BEGIN};
    if (self->open[lane] == NO_MOMENT) return RLC_BEGIN;
    if (rlc_random_below(&self->random, self->mean_length)) return RLC_CONTINUE;
    return endings[rlc_random_below(&self->random, self->interrupted ? 4 : 1)];
}

rlc_event next_event(story *self)
{
    const int32_t lane = rlc_random_below(&self->random, 1 + rlc_random_below(&self->random, self->lanes));
    rlc_event event = {.kind = draw_kind(self, lane), .lane = lane};
    const bool completes = event.kind != RLC_BEGIN && event.kind != RLC_ABANDON;
    const int32_t open = self->open[lane];
    int32_t added = NO_MOMENT;
    if (event.kind != RLC_TERMINATE && event.kind != RLC_ABANDON) {
        added = self->moment_count++;
        self->moments[added] = (moment){.previous = completes ? open : NO_MOMENT, .next = NO_MOMENT};
        self->payload = (float)added;
        event.observation = &self->payload;
        event.decision = event.kind == RLC_TRUNCATE ? NULL : &self->payload;
    }
    if (completes) {
        event.reward = (float)(rlc_random_below(&self->random, 17) - 8);
        self->moments[open] =
            (moment){self->moments[open].previous, added, true, event.kind == RLC_TERMINATE, event.reward};
        self->completed[self->completed_count++] = open;
    }
    self->open[lane] = event.decision ? added : NO_MOMENT;
    return event;
}

int32_t moment_in(const rlc_pool *pool, int32_t row)
{
    return (int32_t)((const float *)rlc_pool_observation(pool, row))[0];
}

void check_frames(const story *self, const rlc_pool *pool, int32_t row, bool may_restart)
{
    const void *frames[RLC_MAX_FRAME_STACK];
    rlc_pool_frames(pool, row, frames);
    int32_t want = moment_in(pool, row);
    for (int32_t frame = pool->layout.frame_stack - 1; frame >= 0; frame--) {
        assert_near(*(const float *)frames[frame], want, 0);
        const bool restarted = may_restart && *(const float *)frames[0] == (float)want;
        if (self->moments[want].previous != NO_MOMENT && !restarted) want = self->moments[want].previous;
    }
}

static rlcore_status leave_as_it_is(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    (void)visitor, (void)name, (void)array;
    return RLCORE_OK;
}

rlc_visitor auditor(void)
{
    return (rlc_visitor){.visit = leave_as_it_is, .loading = true};
}
