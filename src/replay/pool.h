/* Preallocated rows of experience, linked in time order per lane. A step's next observation is the next row's, so
 * each observation is stored once however the lanes interleave. */
#ifndef RLC_REPLAY_POOL_H
#define RLC_REPLAY_POOL_H

#include "base/spaces.h"
#include "base/state.h"
#include "replay/event.h"
#include "replay/tracked.h"

#define RLC_NO_ROW (-1)
#define RLC_MAX_BUFFER_ROWS (1 << 30)

/* A step's `end` is an RLCORE_END_* value. These mark rows that hold an observation and no step. */
enum {
    RLC_ROW_FINAL = 3,  /* follows a truncated step; to the return functions it counts as terminated */
    RLC_ROW_HISTORY = 4 /* an earlier frame of a stack */
};

/* The decision's floats and then the observation follow it in memory. */
typedef struct rlc_row {
    int32_t next, previous, end;
    float reward;
} rlc_row;

typedef struct rlc_row_layout {
    int32_t observation_bytes, decision_size;
    int32_t frame_stack;
} rlc_row_layout;

typedef struct rlc_pool {
    const rlcore_context *context;
    rlc_row_layout layout;
    char *memory;
    rlc_tracked tracked;
    int64_t row_bytes;
    int32_t capacity;
    int32_t touched; /* rows from here on have never been used */
    int32_t spare;   /* the first of the released rows, linked by `next` */
    int32_t room;    /* released and untouched rows together */
} rlc_pool;

rlcore_status rlc_pool_init(rlc_pool *pool, const rlcore_context *context, int64_t capacity, rlc_row_layout layout);
void rlc_pool_free(rlc_pool *pool);

static inline const rlc_row *rlc_pool_row(const rlc_pool *pool, int32_t row)
{
    return (void *)(pool->memory + row * pool->row_bytes);
}

/* For its links, end and reward. */
static inline rlc_row *rlc_pool_row_to_change(rlc_pool *pool, int32_t row)
{
    rlc_row *links = (void *)(pool->memory + row * pool->row_bytes);
    rlc_note_write(&pool->tracked, links, sizeof *links);
    return links;
}

static inline const float *rlc_pool_decision(const rlc_pool *pool, int32_t row)
{
    return (const float *)(rlc_pool_row(pool, row) + 1);
}

static inline const void *rlc_pool_observation(const rlc_pool *pool, int32_t row)
{
    return rlc_pool_decision(pool, row) + pool->layout.decision_size;
}

/* Fills a free row, of which there must be one, and links it after `previous`. A NULL decision is zeros. */
int32_t rlc_pool_append(rlc_pool *pool, int32_t previous, int32_t end, const void *observation, const float *decision);

/* Gives an open step its outcome, which takes a free row unless it terminated. Returns the last row of its chain. */
int32_t rlc_pool_complete(rlc_pool *pool, int32_t open, const rlc_event *event);

void rlc_pool_replace_decision(rlc_pool *pool, int32_t row, const float *decision);

/* Makes an open step the final observation of the step before it. */
void rlc_pool_truncate_before(rlc_pool *pool, int32_t open);

/* Frees the `count` rows linked from `first` to `last`, in constant time. */
void rlc_pool_release(rlc_pool *pool, int32_t first, int32_t last, int32_t count);

/* The row under this one in a stack of frames. An episode's first is repeated to fill the stack. */
static inline int32_t rlc_pool_frame_before(const rlc_pool *pool, int32_t row)
{
    const int32_t previous = rlc_pool_row(pool, row)->previous;
    return previous == RLC_NO_ROW ? row : previous;
}

/* Points at the stacked observations that end with `row`, oldest first. */
static inline void rlc_pool_frames(const rlc_pool *pool, int32_t row, const void **frames)
{
    for (int32_t frame = pool->layout.frame_stack - 1; frame > 0; frame--) {
        frames[frame] = rlc_pool_observation(pool, row);
        row = rlc_pool_frame_before(pool, row);
    }
    frames[0] = rlc_pool_observation(pool, row);
}

void rlc_pool_visit(rlc_pool *pool, rlc_visitor *visitor);

/* Checks a loaded pool: its owner claims every row that it links to, and each row must be claimed exactly once. */
typedef struct rlc_pool_audit {
    const rlc_pool *pool;
    bool *claimed;
    int32_t count;
} rlc_pool_audit;
bool rlc_pool_claim(rlc_pool_audit *audit, int32_t row);
void rlc_pool_run_audit(const rlc_pool *pool, bool (*claim_rows)(const void *owner, rlc_pool_audit *audit),
                        const void *owner, rlc_visitor *visitor);

#endif
