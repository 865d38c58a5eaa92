#include "replay/rollout.h"

#include "base/maths.h"

rlcore_status rlc_rollout_init(rlc_rollout *rollout, const rlcore_context *context, int64_t rows, int32_t lanes,
                               int32_t longest, rlc_row_layout layout)
{
    *rollout = (rlc_rollout){.lanes = lanes, .longest = longest, .needs_returns = !longest};
    RLC_TRY(rlc_pool_init(&rollout->pool, context, rows, layout));
    RLC_NEW_BULK(context, rollout->open, lanes);
    RLC_NEW_BULK(context, rollout->closed, rows);
    return RLCORE_OK;
}

void rlc_rollout_free(rlc_rollout *rollout)
{
    rlc_free(rollout->pool.context, rollout->closed);
    rlc_free(rollout->pool.context, rollout->open);
    rlc_pool_free(&rollout->pool);
}

static rlc_segment *closed_at(const rlc_rollout *rollout, int32_t rank)
{
    return &rollout->closed[(rollout->oldest + rank) % rollout->pool.capacity];
}

static rlc_segment pop_oldest(rlc_rollout *rollout)
{
    const rlc_segment segment = *closed_at(rollout, 0);
    rollout->oldest = (rollout->oldest + 1) % rollout->pool.capacity;
    rollout->closed_count--;
    rollout->closed_steps -= segment.steps;
    return segment;
}

static rlc_segment pop_open(rlc_rollout *rollout, int32_t lane)
{
    const rlc_segment segment = rollout->open[lane];
    rollout->open[lane] = (rlc_segment){0};
    rollout->open_steps -= segment.steps;
    return segment;
}

static void close_lane(rlc_rollout *rollout, int32_t lane)
{
    rollout->closed_steps += rollout->open[lane].steps;
    *closed_at(rollout, rollout->closed_count++) = pop_open(rollout, lane);
}

static void drop(rlc_rollout *rollout, rlc_segment segment)
{
    rollout->dropped_steps += segment.steps;
    if (segment.rows) rlc_pool_release(&rollout->pool, segment.first, segment.last, segment.rows);
}

static bool make_room(rlc_rollout *rollout, int32_t rows)
{
    while (rollout->pool.room < rows && rollout->closed_count) drop(rollout, pop_oldest(rollout));
    return rollout->pool.room >= rows;
}

static void extend(rlc_pool *pool, rlc_segment *segment, int32_t end, const void *observation, const float *decision)
{
    segment->last = rlc_pool_append(pool, segment->rows ? segment->last : RLC_NO_ROW, end, observation, decision);
    if (segment->rows++ == 0) segment->first = segment->last;
}

void rlc_rollout_discard(rlc_rollout *rollout, int32_t lane)
{
    drop(rollout, pop_open(rollout, lane));
}

void rlc_rollout_clear(rlc_rollout *rollout)
{
    for (int32_t lane = 0; lane < rollout->lanes; lane++) rlc_rollout_discard(rollout, lane);
    while (rollout->closed_count) drop(rollout, pop_oldest(rollout));
}

static void close_before_open_step(rlc_rollout *rollout, int32_t lane)
{
    rlc_pool_truncate_before(&rollout->pool, rollout->open[lane].last);
    close_lane(rollout, lane);
}

static void abandon(rlc_rollout *rollout, int32_t lane)
{
    if (rollout->open[lane].steps && !rollout->needs_returns)
        close_before_open_step(rollout, lane);
    else
        rlc_rollout_discard(rollout, lane);
}

/* The open step goes on in a new segment, with copies of the frames under it. There must be room for a stack. */
static void cut(rlc_rollout *rollout, int32_t lane)
{
    rlc_pool *pool = &rollout->pool;
    const int32_t open = rollout->open[lane].last, newest = pool->layout.frame_stack - 1;
    const void *frames[RLC_MAX_FRAME_STACK];
    rlc_pool_frames(pool, open, frames);
    close_before_open_step(rollout, lane);
    for (int32_t frame = 0; frame < newest; frame++)
        extend(pool, &rollout->open[lane], RLC_ROW_HISTORY, frames[frame], NULL);
    extend(pool, &rollout->open[lane], RLCORE_END_NONE, frames[newest], rlc_pool_decision(pool, open));
}

void rlc_rollout_add(rlc_rollout *rollout, const rlc_event *event)
{
    rlc_pool *pool = &rollout->pool;
    rlc_segment *open = &rollout->open[event->lane];
    if (event->kind == RLC_OVERRIDE) {
        if (open->rows) rlc_pool_replace_decision(pool, open->last, event->decision);
        return;
    }
    if (event->kind == RLC_BEGIN || event->kind == RLC_ABANDON) abandon(rollout, event->lane);
    if (!open->rows && !event->decision) return;

    const bool fills = open->rows && event->kind == RLC_CONTINUE && open->steps + 1 == rollout->longest;
    if (!make_room(rollout, (event->observation != NULL) + (fills ? pool->layout.frame_stack : 0))) {
        rollout->dropped_steps++;
        rlc_rollout_discard(rollout, event->lane);
    }
    if (!open->rows) {
        if (event->decision && pool->room) extend(pool, open, RLCORE_END_NONE, event->observation, event->decision);
        return;
    }

    open->last = rlc_pool_complete(pool, open->last, event);
    open->rows += event->observation != NULL;
    open->steps++;
    rollout->open_steps++;
    if (event->kind != RLC_CONTINUE)
        close_lane(rollout, event->lane);
    else if (fills)
        cut(rollout, event->lane);
}

void rlc_rollout_cut(rlc_rollout *rollout)
{
    for (int32_t lane = 0; lane < rollout->lanes; lane++) {
        if (!rollout->open[lane].steps) continue;
        if (make_room(rollout, rollout->pool.layout.frame_stack)) {
            cut(rollout, lane);
        } else {
            rollout->dropped_steps++;
            abandon(rollout, lane);
        }
    }
}

int32_t rlc_rollout_take(rlc_rollout *rollout, int32_t steps, int32_t segments)
{
    rlc_segment *taken = &rollout->taken;
    int32_t finals = 0;
    while (rollout->closed_count && taken->steps < steps && rollout->taken_count < segments) {
        const rlc_segment segment = pop_oldest(rollout);
        if (rollout->taken_count++)
            rlc_pool_row_to_change(&rollout->pool, taken->last)->next = segment.first;
        else
            taken->first = segment.first;
        taken->last = segment.last;
        taken->rows += segment.rows;
        taken->steps += segment.steps;
        finals += rlc_pool_row(&rollout->pool, segment.last)->end == RLC_ROW_FINAL;
    }
    return finals;
}

void rlc_rollout_release(rlc_rollout *rollout)
{
    const rlc_segment taken = rollout->taken;
    if (taken.rows) rlc_pool_release(&rollout->pool, taken.first, taken.last, taken.rows);
    rollout->taken = (rlc_segment){0};
    rollout->taken_count = 0;
}

/* Whether a row of kind `end` may follow one of kind `before`. Segments start as if after a history row. */
static bool may_follow(int32_t before, int32_t end)
{
    if (before == RLCORE_END_TRUNCATED) return end == RLC_ROW_FINAL;
    return (end >= RLCORE_END_NONE && end <= RLCORE_END_TRUNCATED) || (end == RLC_ROW_HISTORY && before == end);
}

/* Claims a chain that must consist of `closed` closed segments or, if that is 0, of one open segment. */
static bool claim_chain(const rlc_rollout *rollout, rlc_pool_audit *audit, rlc_segment chain, int32_t closed)
{
    if (!chain.rows) return !chain.steps && !closed;
    const int32_t longest = rollout->longest ? rollout->longest : INT32_MAX;
    int32_t row = chain.first, last = RLC_NO_ROW, previous = RLC_NO_ROW, before = RLC_ROW_HISTORY;
    int32_t steps = 0, length = 0, segments = 0;
    for (int32_t i = 0; i < chain.rows; i++) {
        if (!rlc_pool_claim(audit, row)) return false;
        const rlc_row *links = rlc_pool_row(&rollout->pool, row);
        if (links->previous != previous || !may_follow(before, links->end)) return false;
        steps += links->end < RLC_ROW_FINAL;
        length += links->end < RLC_ROW_FINAL;
        if (length > longest) return false;
        last = previous = row;
        before = links->end;
        row = links->next;
        if (before != RLCORE_END_TERMINATED && before != RLC_ROW_FINAL) continue;
        segments++;
        previous = RLC_NO_ROW, before = RLC_ROW_HISTORY, length = 0;
    }
    const bool ends_well = closed ? previous == RLC_NO_ROW : before == RLCORE_END_NONE;
    return last == chain.last && ends_well && segments == closed && steps - !closed == chain.steps;
}

static bool claim_rows(const void *owner, rlc_pool_audit *audit)
{
    const rlc_rollout *rollout = owner;
    int32_t open_steps = 0, closed_steps = 0;
    for (int32_t lane = 0; lane < rollout->lanes; lane++) {
        if (!claim_chain(rollout, audit, rollout->open[lane], 0)) return false;
        open_steps += rollout->open[lane].steps;
    }
    for (int32_t rank = 0; rank < rollout->closed_count; rank++) {
        if (!claim_chain(rollout, audit, *closed_at(rollout, rank), 1)) return false;
        closed_steps += closed_at(rollout, rank)->steps;
    }
    return open_steps == rollout->open_steps && closed_steps == rollout->closed_steps &&
           (rollout->taken_count || !rollout->taken.rows) &&
           claim_chain(rollout, audit, rollout->taken, rollout->taken_count);
}

void rlc_rollout_visit(rlc_rollout *rollout, rlc_visitor *visitor)
{
    const int32_t capacity = rollout->pool.capacity;
    rlc_visit_rows(visitor, "open", RLC_I32, rollout->open, rollout->lanes, 4);
    rlc_visit_index(visitor, "open_steps", &rollout->open_steps, 0, capacity);
    rlc_visit_index(visitor, "oldest", &rollout->oldest, 0, capacity - 1);
    rlc_visit_index(visitor, "closed_count", &rollout->closed_count, 0, capacity);
    rlc_visit_index(visitor, "closed_steps", &rollout->closed_steps, 0, capacity);
    const int32_t before_seam = rlc_min(rollout->closed_count, capacity - rollout->oldest);
    rlc_visit_rows(visitor, "closed", RLC_I32, closed_at(rollout, 0), before_seam, 4);
    rlc_visit_rows(visitor, "closed_wrapped", RLC_I32, rollout->closed, rollout->closed_count - before_seam, 4);
    rlc_visit(visitor, "taken", RLC_I32, &rollout->taken, 4);
    rlc_visit_index(visitor, "taken_count", &rollout->taken_count, 0, capacity);
    rlc_visit_counters(visitor, "dropped_steps", &rollout->dropped_steps, 1);
    rlc_pool_visit(&rollout->pool, visitor);
    rlc_pool_run_audit(&rollout->pool, claim_rows, rollout, visitor);
}
