#include "replay/replay.h"

rlcore_status rlc_replay_init(rlc_replay *replay, const rlcore_context *context, int32_t capacity, int32_t lanes,
                              rlc_row_layout layout, bool prioritised)
{
    *replay = (rlc_replay){.capacity = capacity, .lanes = lanes};
    /* Each lane also holds its open step and the frames stacked under its oldest one. */
    RLC_TRY(rlc_pool_init(&replay->pool, context, capacity + (int64_t)lanes * layout.frame_stack, layout));
    RLC_NEW_BULK(context, replay->ring, capacity);
    RLC_TRY(rlc_track(&replay->tracked_ring, context, replay->ring, capacity * (int64_t)sizeof *replay->ring));
    RLC_NEW(context, replay->open, lanes);
    for (int32_t lane = 0; lane < lanes; lane++) replay->open[lane] = RLC_NO_ROW;
    return prioritised ? rlc_priorities_init(&replay->priorities, context, capacity) : RLCORE_OK;
}

void rlc_replay_free(rlc_replay *replay)
{
    rlc_priorities_free(&replay->priorities, replay->pool.context);
    rlc_free(replay->pool.context, replay->tracked_ring.versions);
    rlc_free(replay->pool.context, replay->open);
    rlc_free(replay->pool.context, replay->ring);
    rlc_pool_free(&replay->pool);
}

static int32_t place_of(const rlc_replay *replay, int64_t number)
{
    return (int32_t)(number % replay->capacity);
}

static void release_back_from(rlc_pool *pool, int32_t last)
{
    int32_t first = last, count = 1;
    for (; rlc_pool_row(pool, first)->previous != RLC_NO_ROW; count++) first = rlc_pool_row(pool, first)->previous;
    rlc_pool_release(pool, first, last, count);
}

/* The oldest step's observation stays for as long as a later step stacks it. */
static void evict_oldest(rlc_replay *replay)
{
    rlc_pool *pool = &replay->pool;
    const int32_t place = replay->oldest;
    replay->oldest = place + 1 < replay->capacity ? place + 1 : 0;
    replay->size--;
    if (replay->priorities.tree) rlc_priorities_set(&replay->priorities, place, 0);
    int32_t row = replay->ring[place];
    rlc_row *step = rlc_pool_row_to_change(pool, row);
    if (step->end != RLCORE_END_NONE) {
        release_back_from(pool, step->end == RLCORE_END_TRUNCATED ? step->next : row);
        return;
    }
    step->end = RLC_ROW_HISTORY;
    for (int32_t back = 1; back < pool->layout.frame_stack && row != RLC_NO_ROW; back++)
        row = rlc_pool_row(pool, row)->previous;
    if (row == RLC_NO_ROW) return;
    rlc_pool_row_to_change(pool, rlc_pool_row(pool, row)->next)->previous = RLC_NO_ROW;
    rlc_pool_release(pool, row, row, 1);
}

void rlc_replay_forget_before(rlc_replay *replay, int64_t number)
{
    while (replay->size && replay->added - replay->size < number) evict_oldest(replay);
}

static void abandon(rlc_replay *replay, int32_t lane)
{
    const int32_t open = replay->open[lane];
    if (open == RLC_NO_ROW) return;
    const int32_t previous = rlc_pool_row(&replay->pool, open)->previous;
    if (previous != RLC_NO_ROW && rlc_pool_row(&replay->pool, previous)->end == RLCORE_END_NONE)
        rlc_pool_truncate_before(&replay->pool, open);
    else
        release_back_from(&replay->pool, open);
    replay->open[lane] = RLC_NO_ROW;
}

void rlc_replay_open_after(rlc_replay *replay, const rlc_event *event, const char *frames, int32_t count)
{
    rlc_pool *pool = &replay->pool;
    while (pool->room <= count) evict_oldest(replay);
    int32_t last = RLC_NO_ROW;
    for (int64_t i = 0; i < count; i++)
        last = rlc_pool_append(pool, last, RLC_ROW_HISTORY, frames + i * pool->layout.observation_bytes, NULL);
    replay->open[event->lane] = rlc_pool_append(pool, last, RLCORE_END_NONE, event->observation, event->decision);
}

void rlc_replay_add(rlc_replay *replay, const rlc_event *event)
{
    int32_t *open = &replay->open[event->lane];
    if (event->kind == RLC_OVERRIDE) {
        if (*open != RLC_NO_ROW) rlc_pool_replace_decision(&replay->pool, *open, event->decision);
        return;
    }
    if (event->kind == RLC_BEGIN || event->kind == RLC_ABANDON) abandon(replay, event->lane);
    if (*open == RLC_NO_ROW && !event->decision) return;
    if (*open != RLC_NO_ROW && replay->size == replay->capacity) evict_oldest(replay);
    if (*open == RLC_NO_ROW) {
        rlc_replay_open_after(replay, event, NULL, 0);
        return;
    }
    while (event->observation && replay->pool.room == 0) evict_oldest(replay);

    const int32_t place = place_of(replay, replay->added++);
    replay->ring[place] = *open;
    rlc_note_write(&replay->tracked_ring, &replay->ring[place], sizeof *replay->ring);
    replay->size++;
    if (replay->priorities.tree) rlc_priorities_set(&replay->priorities, place, replay->priorities.highest);
    const int32_t last = rlc_pool_complete(&replay->pool, *open, event);
    *open = event->kind == RLC_CONTINUE ? last : RLC_NO_ROW;
}

int32_t rlc_replay_draw(const rlc_replay *replay, rlc_random *random)
{
    if (replay->priorities.tree) return rlc_priorities_draw(&replay->priorities, random);
    const int32_t place = replay->oldest + rlc_random_below(random, replay->size);
    return place < replay->capacity ? place : place - replay->capacity;
}

int32_t rlc_replay_draw_recent(const rlc_replay *replay, rlc_random *random)
{
    const int32_t age = rlc_random_below(random, 1 + rlc_random_below(random, replay->size));
    const int32_t place = replay->oldest + (replay->size - 1 - age);
    return place < replay->capacity ? place : place - replay->capacity;
}

rlc_transition rlc_replay_transition(const rlc_replay *replay, int32_t place, int32_t n_step, float gamma,
                                     const rlc_reward_shaping *shaping)
{
    const rlc_pool *pool = &replay->pool;
    rlc_transition result = {.row = replay->ring[place], .next_row = replay->ring[place], .discount = 1};
    for (int32_t taken = 0; taken < n_step; taken++) {
        const rlc_row *step = rlc_pool_row(pool, result.next_row);
        if (step->next == RLC_NO_ROW && step->end != RLCORE_END_TERMINATED) break; /* still open, or a final row */
        result.reward += result.discount * rlc_shape_reward(shaping, step->reward, step->end == RLCORE_END_TERMINATED);
        if (step->end == RLCORE_END_TERMINATED) {
            result.discount = 0;
            break;
        }
        result.discount *= gamma;
        result.next_row = step->next;
    }
    return result;
}

int64_t rlc_replay_number(const rlc_replay *replay, int32_t place)
{
    const int32_t age_rank = place - replay->oldest + (place < replay->oldest ? replay->capacity : 0);
    return replay->added - replay->size + age_rank;
}

void rlc_replay_prioritise(rlc_replay *replay, int64_t number, float priority)
{
    if (number >= replay->added - replay->size && number < replay->added)
        rlc_priorities_set(&replay->priorities, place_of(replay, number), priority);
}

/* Claims a step, oldest first, with its history. `waiting` counts claimed steps whose successor is still to come. */
static bool claim_step(rlc_pool_audit *audit, int32_t row, int32_t *waiting)
{
    const rlc_pool *pool = audit->pool;
    if (!rlc_pool_claim(audit, row)) return false;
    for (int32_t history = 0, previous; (previous = rlc_pool_row(pool, row)->previous) != RLC_NO_ROW; row = previous) {
        const rlc_row *before = rlc_pool_row(pool, previous);
        if (before->next != row || previous == row) return false;
        if (before->end == RLCORE_END_NONE) return history == 0 && audit->claimed[previous] && (*waiting)-- > 0;
        if (before->end != RLC_ROW_HISTORY || ++history == pool->layout.frame_stack || !rlc_pool_claim(audit, previous))
            return false;
    }
    return true;
}

static bool claim_rows(const void *owner, rlc_pool_audit *audit)
{
    const rlc_replay *replay = owner;
    const rlc_pool *pool = &replay->pool;
    int32_t waiting = 0;
    for (int64_t number = replay->added - replay->size; number < replay->added; number++) {
        const int32_t row = replay->ring[place_of(replay, number)];
        if (!claim_step(audit, row, &waiting)) return false;
        const rlc_row *step = rlc_pool_row(pool, row);
        waiting += step->end == RLCORE_END_NONE;
        if (step->end == RLCORE_END_NONE || step->end == RLCORE_END_TERMINATED) continue;
        if (step->end != RLCORE_END_TRUNCATED || !rlc_pool_claim(audit, step->next)) return false;
        const rlc_row *final = rlc_pool_row(pool, step->next);
        if (final->end != RLC_ROW_FINAL || final->previous != row || final->next != RLC_NO_ROW) return false;
    }
    for (int32_t lane = 0; lane < replay->lanes; lane++) {
        if (replay->open[lane] == RLC_NO_ROW) continue;
        if (!claim_step(audit, replay->open[lane], &waiting)) return false;
        const rlc_row *open = rlc_pool_row(pool, replay->open[lane]);
        if (open->end != RLCORE_END_NONE || open->next != RLC_NO_ROW) return false;
    }
    return waiting == 0;
}

static void visit_priorities(rlc_replay *replay, int32_t used, rlc_visitor *visitor)
{
    rlc_priorities_visit(&replay->priorities, used, visitor);
    for (int32_t place = 0; place < used && rlc_visit_loaded(visitor); place++) {
        const float priority = rlc_priorities_get(&replay->priorities, place);
        const bool held = rlc_replay_number(replay, place) < replay->added;
        if (held ? !(priority >= RLC_LEAST_PRIORITY && priority <= replay->priorities.highest) : priority != 0)
            rlc_visit_refuse(visitor, "priorities");
    }
}

void rlc_replay_visit(rlc_replay *replay, rlc_visitor *visitor)
{
    rlc_visit_counters(visitor, "added", &replay->added, 1);
    if (visitor->status) return;
    const int32_t used = replay->added < replay->capacity ? (int32_t)replay->added : replay->capacity;
    rlc_visit_index(visitor, "size", &replay->size, 0, used);
    if (visitor->loading) replay->oldest = place_of(replay, replay->added - replay->size);
    rlc_visit_tracked(&replay->tracked_ring, used * (int64_t)sizeof *replay->ring, visitor);
    rlc_visit(visitor, "ring", RLC_I32, replay->ring, used);
    rlc_visit(visitor, "open", RLC_I32, replay->open, replay->lanes);
    rlc_pool_visit(&replay->pool, visitor);
    rlc_pool_run_audit(&replay->pool, claim_rows, replay, visitor);
    if (replay->priorities.tree) visit_priorities(replay, used, visitor);
}
