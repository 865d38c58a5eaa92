#include "replay/pool.h"

#include "base/copy.h"

#include <assert.h>
#include <string.h>

rlcore_status rlc_pool_init(rlc_pool *pool, const rlcore_context *context, int64_t capacity, rlc_row_layout layout)
{
    RLC_TRY(rlc_check_integer("the number of rows that the buffer needs", capacity, 1, RLC_MAX_BUFFER_ROWS));
    *pool = (rlc_pool){
        .context = context,
        .layout = layout,
        .row_bytes = (int64_t)sizeof(rlc_row) + 4 * (int64_t)layout.decision_size + layout.observation_bytes,
        .capacity = (int32_t)capacity,
        .spare = RLC_NO_ROW,
        .room = (int32_t)capacity,
    };
    pool->memory = rlc_alloc_bulk(context, capacity, pool->row_bytes);
    if (!pool->memory) return RLCORE_ERROR_MEMORY;
    return rlc_track(&pool->tracked, context, pool->memory, capacity * pool->row_bytes);
}

void rlc_pool_free(rlc_pool *pool)
{
    rlc_free(pool->context, pool->tracked.versions);
    rlc_free(pool->context, pool->memory);
}

int32_t rlc_pool_append(rlc_pool *pool, int32_t previous, int32_t end, const void *observation, const float *decision)
{
    assert(pool->room > 0);
    pool->room--;
    int32_t row = pool->spare;
    if (row == RLC_NO_ROW)
        row = pool->touched++;
    else
        pool->spare = rlc_pool_row(pool, row)->next;
    if (pool->spare != RLC_NO_ROW) __builtin_prefetch(rlc_pool_row(pool, pool->spare), 1);

    rlc_row *links = rlc_pool_row_to_change(pool, row);
    *links = (rlc_row){.next = RLC_NO_ROW, .previous = previous, .end = end};
    if (previous != RLC_NO_ROW) rlc_pool_row_to_change(pool, previous)->next = row;
    float *floats = (float *)(links + 1);
    rlc_note_write(&pool->tracked, links, pool->row_bytes);
    if (decision)
        rlc_copy_words(floats, decision, pool->layout.decision_size);
    else
        memset(floats, 0, sizeof(float) * (size_t)pool->layout.decision_size);
    rlc_copy_words(floats + pool->layout.decision_size, observation, pool->layout.observation_bytes / 4);
    return row;
}

int32_t rlc_pool_complete(rlc_pool *pool, int32_t open, const rlc_event *event)
{
    rlc_row *step = rlc_pool_row_to_change(pool, open);
    step->reward = event->reward;
    if (event->kind == RLC_CONTINUE)
        return rlc_pool_append(pool, open, RLCORE_END_NONE, event->observation, event->decision);
    step->end = event->kind == RLC_TERMINATE ? RLCORE_END_TERMINATED : RLCORE_END_TRUNCATED;
    return event->kind == RLC_TERMINATE ? open : rlc_pool_append(pool, open, RLC_ROW_FINAL, event->observation, NULL);
}

void rlc_pool_replace_decision(rlc_pool *pool, int32_t row, const float *decision)
{
    float *floats = (float *)(rlc_pool_row_to_change(pool, row) + 1);
    rlc_note_write(&pool->tracked, floats, (int64_t)sizeof(float) * pool->layout.decision_size);
    rlc_copy_words(floats, decision, pool->layout.decision_size);
}

void rlc_pool_truncate_before(rlc_pool *pool, int32_t open)
{
    rlc_row *row = rlc_pool_row_to_change(pool, open);
    row->end = RLC_ROW_FINAL;
    rlc_pool_row_to_change(pool, row->previous)->end = RLCORE_END_TRUNCATED;
}

void rlc_pool_release(rlc_pool *pool, int32_t first, int32_t last, int32_t count)
{
    rlc_pool_row_to_change(pool, last)->next = pool->spare;
    pool->spare = first;
    pool->room += count;
}

static void visit_columns(const rlc_pool *pool, rlc_visitor *visitor, const char *name, rlc_dtype type, size_t offset,
                          int32_t columns)
{
    const int64_t stride = pool->row_bytes / rlc_dtype_size(type);
    rlc_visit_array(visitor, name, &(rlc_array){type, pool->memory + offset, 2, {pool->touched, columns}, {stride, 1}});
}

void rlc_pool_visit(rlc_pool *pool, rlc_visitor *visitor)
{
    rlc_visit_index(visitor, "rows", &pool->touched, 0, pool->capacity);
    rlc_visit_index(visitor, "spare", &pool->spare, RLC_NO_ROW, pool->touched - 1);
    rlc_visit_index(visitor, "room", &pool->room, pool->capacity - pool->touched, pool->capacity);
    rlc_visit_tracked(&pool->tracked, pool->touched * pool->row_bytes, visitor);
    const size_t observation_offset = (size_t)(pool->row_bytes - pool->layout.observation_bytes);
    visit_columns(pool, visitor, "links", RLC_I32, 0, 3);
    visit_columns(pool, visitor, "rewards", RLC_F32, offsetof(rlc_row, reward), 1);
    visit_columns(pool, visitor, "decisions", RLC_F32, sizeof(rlc_row), pool->layout.decision_size);
    visit_columns(pool, visitor, "observations", RLC_U8, observation_offset, pool->layout.observation_bytes);
}

bool rlc_pool_claim(rlc_pool_audit *audit, int32_t row)
{
    if (row < 0 || row >= audit->pool->touched || audit->claimed[row]) return false;
    audit->claimed[row] = true;
    audit->count++;
    const rlc_row *links = rlc_pool_row(audit->pool, row);
    return links->previous >= RLC_NO_ROW && links->previous < audit->pool->touched;
}

static bool claim_spare_rows(rlc_pool_audit *audit)
{
    const rlc_pool *pool = audit->pool;
    if (audit->count != pool->capacity - pool->room) return false;
    for (int32_t row = pool->spare; row != RLC_NO_ROW; row = rlc_pool_row(pool, row)->next)
        if (!rlc_pool_claim(audit, row)) return false;
    return audit->count == pool->touched;
}

void rlc_pool_run_audit(const rlc_pool *pool, bool (*claim_rows)(const void *owner, rlc_pool_audit *audit),
                        const void *owner, rlc_visitor *visitor)
{
    if (!rlc_visit_loaded(visitor)) return;
    rlc_pool_audit audit = {.pool = pool, .claimed = rlc_alloc(pool->context, pool->touched, sizeof(bool))};
    if (!audit.claimed)
        visitor->status = RLCORE_ERROR_MEMORY;
    else if (!claim_rows(owner, &audit) || !claim_spare_rows(&audit))
        rlc_visit_refuse(visitor, "links");
    rlc_free(pool->context, audit.claimed);
}
